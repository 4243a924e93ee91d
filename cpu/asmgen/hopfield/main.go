// Hopfield writes the AVX2 kernels of the Hopfield and rate networks. Each has a twin of the same
// name in package hopfield, which says what it does.
package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

var asm = emit.Asm

func main() {
	distances()
	atLeast()
	maskedSum()
	maskedAdd()
	encode()
	tabulate()
	scan("scanNarrow", 2)
	scan("scanWide", 3)
	addColumns()
	multiply()
	quantise()
	hebbianFields()
	relax()
	emit.Main()
}

func function(name, signature string, body func()) {
	asm.Function(name + "AVX2")
	asm.Attributes(attr.NOSPLIT)
	asm.SignatureExpr("func" + signature)
	body()
	asm.VZEROUPPER()
	asm.RET()
}

func base(slice string) reg.Register   { return asm.Load(asm.Param(slice).Base(), asm.GP64()) }
func length(slice string) reg.Register { return asm.Load(asm.Param(slice).Len(), asm.GP64()) }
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

func advance(bytes int, pointers ...reg.Register) {
	for _, pointer := range pointers {
		asm.ADDQ(emit.Imm(bytes), pointer)
	}
}

func zeros(count int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, count)
	for i := range vectors {
		vectors[i] = asm.YMM()
		asm.VPXOR(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func load(from operand.Op) reg.VecVirtual {
	v := asm.YMM()
	asm.VMOVDQU(from, v)
	return v
}

func broadcast(from operand.Op) reg.VecVirtual {
	v := asm.YMM()
	asm.VBROADCASTSS(from, v)
	return v
}

// apply emits an instruction with two inputs, in Go's operand order, and returns its output.
func apply(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	v := asm.YMM()
	instruction(a, b, v)
	return v
}

// constant declares a vector whose elements have the given size in bytes.
func constant(name string, size int, element func(i int) int) operand.Mem {
	address := asm.StaticGlobal(name)
	asm.DataAttributes(attr.RODATA | attr.NOPTR)
	for word := range 4 {
		var value uint64
		for k := range 8 / size {
			value |= uint64(element(word*8/size+k)) & (1<<(8*size) - 1) << (8 * size * k)
		}
		asm.AddDatum(8*word, operand.U64(value))
	}
	return address
}

// reduce combines the eight elements of a vector into the first of the result.
func reduce(v reg.VecVirtual, combine func(...operand.Op)) reg.Register {
	x, other := v.AsX(), asm.XMM()
	asm.VEXTRACTI128(operand.U8(1), v, other)
	combine(other, x, x)
	for _, order := range []operand.U8{0x4E, 0xB1} {
		asm.VPSHUFD(order, x, other)
		combine(other, x, x)
	}
	return x
}
