// Hopfield writes the AVX2 and AVX-512 kernels of the Hopfield and rate networks. Its first argument chooses
// those of the CPU backend's networks, or those of package linear. Each has a twin of the same name there, which says
// what it does.
package main

import (
	"os"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

var asm = emit.Asm

// avx512 selects the tier of the kernels that are being written.
var avx512 bool

// width returns the bytes of a vector.
func width() int {
	if avx512 {
		return 64
	}
	return 32
}

func vector() reg.VecVirtual {
	if avx512 {
		return asm.ZMM()
	}
	return asm.YMM()
}

func main() {
	map[string]func(){"networks": networkKernels, "linear": linearKernels}[os.Args[1]]()
	os.Args = slices.Delete(os.Args, 1, 2)
	emit.Main()
}

func networkKernels() {
	atLeast()
	sumSigns()
	maskedSum()
	maskedAdd()
	encodeAVX2()
	scanNarrowAVX2()
	scanWideAVX2()
	moveSums()
	measureSizes()
	shiftDown()
	for _, avx512 = range []bool{false, true} {
		tabulate("tabulateNarrow", narrowPlanes)
		tabulate("tabulateWide", widePlanes)
		quantise()
		hebbianFields()
		tabulateLanes()
		addPicks()
		scaleLanes()
		addColumns()
		multiply()
		relax("relaxSigmoid", sigmoid)
		relax("relaxLinear", linearGain)
		relax("relaxStep", stepGain)
	}
	avx512 = true
	encodeAVX512()
	scanAVX512("scanNarrow", narrowPlanes)
	scanAVX512("scanWide", widePlanes)
}

func linearKernels() {
	narrow()
	magnitudes()
	transposeTile()
	symmetriseTiles()
	squaredDistance()
	addScaled()
	for _, avx512 = range []bool{false, true} {
		overlaps()
		addProducts("addProducts", 1)
		addProducts("addProducts4", 4)
		solveFour("solveByMultiplying", asm.VMULPD)
		solveFour("solveByDividing", asm.VDIVPD)
		tabulateSigns()
		addEntries()
		scaleStrip()
		roundBlocks()
	}
}

func function(name, signature string, body func()) {
	tier := "AVX2"
	if avx512 {
		tier = "AVX512"
	}
	emit.Function(name+tier, "func"+signature)
	body()
	asm.VZEROUPPER()
	asm.RET()
}

func integer(name string) reg.Register { return emit.Load(emit.Param(name)) }

// repeat emits a loop that uses up count in steps, which may be none.
func repeat(count reg.Register, step int, body func()) {
	done := emit.NewLabel("done")
	asm.TESTQ(count, count)
	asm.JLE(done)
	again := emit.Here("again")
	body()
	asm.SUBQ(emit.Imm(step), count)
	asm.JG(again)
	emit.Place(done)
}

// whileEnough emits a loop that takes whole steps from left, and leaves the rest in it.
func whileEnough(left reg.Register, step int, body func()) {
	done := emit.NewLabel("done")
	again := emit.Here("again")
	asm.CMPQ(left, emit.Imm(step))
	asm.JLT(done)
	body()
	asm.SUBQ(emit.Imm(step), left)
	asm.JMP(again)
	emit.Place(done)
}

func advance(bytes int, pointers ...reg.Register) {
	for _, pointer := range pointers {
		asm.ADDQ(emit.Imm(bytes), pointer)
	}
}

func zeros(count int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, count)
	for i := range vectors {
		vectors[i] = vector()
		asm.VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func load(from operand.Op) reg.VecVirtual {
	v := vector()
	asm.VMOVUPS(from, v)
	return v
}

func broadcast(from operand.Op) reg.VecVirtual {
	v := vector()
	asm.VBROADCASTSS(from, v)
	return v
}

// apply emits an instruction with two inputs, in Go's operand order, and returns its output.
func apply(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	v := vector()
	instruction(a, b, v)
	return v
}

var constants = map[string]operand.Mem{}

// constant declares a vector, of either width, whose elements have the given size in bytes. Both tiers share it.
func constant(name string, size int, element func(i int) int) operand.Mem {
	if _, known := constants[name]; !known {
		constants[name] = emit.Constant(name, 64, size, element)
	}
	return constants[name]
}

// fold combines the upper half of an AVX-512 vector into the lower.
func fold(v reg.VecVirtual, combine func(...operand.Op)) {
	if avx512 {
		upper := asm.YMM()
		asm.VEXTRACTI64X4(operand.U8(1), v, upper)
		combine(upper, v.AsY(), v.AsY())
	}
}

// reduce combines the elements of a vector into the first of the result.
func reduce(v reg.VecVirtual, combine func(...operand.Op)) reg.Register {
	fold(v, combine)
	x, other := v.AsX(), asm.XMM()
	asm.VEXTRACTI128(operand.U8(1), v.AsY(), other)
	combine(other, x, x)
	for _, order := range []operand.U8{0x4E, 0xB1} {
		asm.VPSHUFD(order, x, other)
		combine(other, x, x)
	}
	return x
}
