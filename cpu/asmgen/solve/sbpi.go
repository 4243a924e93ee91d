package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// sbpiChance is as in package internal/solve.
const sbpiChance = 3 << 32 / 10

// An sbpiKernel writes the functions that take an sbpiState.
//
// Patterns are not padded. So a vector may reach into the next one, and the state's mask "inside" removes that part.
type sbpiKernel struct {
	tier
	nibbleCounts    operand.Mem
	state           reg.Register
	counts, fifteen reg.VecVirtual
}

func (t tier) sbpi() {
	k := sbpiKernel{tier: t}
	if t == avx2 {
		k.nibbleCounts = constant("sbpiNibbleCounts", func(i int) int { return bits.OnesCount(uint(i % 16)) })
	}
	k.present()
	k.countErrors()
}

func (k *sbpiKernel) field(name string) operand.Mem { return emit.Field(k.state, "sbpiState_"+name) }

func (k *sbpiKernel) begin(name, signature string) {
	emit.Function(name+k.name, signature)
	k.state = emit.Load(emit.Param("s"))
}

// prepareCounting loads the constants of longDistance.
func (k *sbpiKernel) prepareCounting() {
	if k.tier == avx2 {
		k.counts, k.fifteen = asm.YMM(), k.repeat(15)
		asm.VMOVDQU(k.nibbleCounts, k.counts)
	}
}

// pattern returns a pointer to pattern mu.
func (k *sbpiKernel) pattern(mu operand.Op) reg.GPVirtual {
	pointer := emit.Load(mu)
	asm.IMULQ(k.field("words"), pointer)
	asm.SHLQ(operand.U8(3), pointer)
	asm.ADDQ(k.field("patterns"), pointer)
	return pointer
}

// eachVector writes a loop over the vectors of a pattern, whose body gets the number of the first word.
func (k *sbpiKernel) eachVector(body func(word reg.Register)) {
	word := emit.Zero()
	loop := emit.Here("vector")
	body(word)
	asm.ADDQ(emit.Imm(k.bytes/8), word)
	asm.CMPQ(word, k.field("words"))
	asm.JLT(loop)
}

// A measure returns the distance of pattern mu from the weights.
type measure func(mu reg.Register) reg.GPVirtual

// forEachLength writes the rest of a function twice. Two words are counted sooner than the lanes of a vector are added
// up, and so have a version of their own. A measure lasts until the weights change.
func (k *sbpiKernel) forEachLength(body func(prepare func() measure)) {
	long := emit.NewLabel("long")
	asm.CMPQ(k.field("words"), emit.Imm(2))
	asm.JGT(long)
	body(k.shortDistance)
	asm.VZEROUPPER()
	asm.RET()

	emit.Place(long)
	k.prepareCounting()
	body(func() measure { return k.longDistance })
	asm.VZEROUPPER()
	asm.RET()
}

// shortDistance keeps the two words of the weights in registers.
func (k *sbpiKernel) shortDistance() measure {
	patterns := emit.Load(k.field("patterns"))
	both := emit.Load(k.field("weights"))
	weights := []reg.Register{emit.Load(emit.At(both, 0)), emit.Load(emit.At(both, 8))}
	return func(mu reg.Register) reg.GPVirtual {
		first := asm.GP64()
		asm.LEAQ(emit.Indexed(mu, mu, 1, 0), first)
		var counts [2]reg.GPVirtual
		for word := range counts {
			counts[word] = emit.Load(emit.Indexed(patterns, first, 8, 8*word))
			asm.XORQ(weights[word], counts[word])
			asm.POPCNTQ(counts[word], counts[word])
		}
		asm.ADDQ(counts[1], counts[0])
		return counts[0]
	}
}

func (k *sbpiKernel) longDistance(mu reg.Register) reg.GPVirtual {
	pattern := k.pattern(mu)
	weights, inside := emit.Load(k.field("weights")), emit.Load(k.field("inside"))
	sums := k.zero()
	k.eachVector(func(word reg.Register) {
		differ := k.vector()
		asm.VMOVUPS(emit.Indexed(pattern, word, 8, 0), differ)
		asm.VXORPS(emit.Indexed(weights, word, 8, 0), differ, differ)
		asm.VANDPS(emit.Indexed(inside, word, 8, 0), differ, differ)
		if k.tier == avx512 {
			asm.VPOPCNTQ(differ, differ)
		} else {
			low, high := k.nibbles(differ, k.fifteen)
			asm.VPSHUFB(low, k.counts, low)
			asm.VPSHUFB(high, k.counts, high)
			asm.VPADDB(low, high, differ)
			asm.VPSADBW(k.zero(), differ, differ)
		}
		asm.VPADDQ(differ, sums, sums)
	})
	return emit.Load(k.longSum(sums))
}

func (k *sbpiKernel) present() {
	k.begin("present", "func(s *byte, most int) (left int, overflows bool)")
	k.forEachLength(func(prepare func() measure) {
		counter, left := emit.Load(k.field("generator")), emit.Load(emit.Param("most"))
		overflows := asm.Return("overflows")
		asm.Store(emit.Zero().As8(), overflows)
		done := emit.NewLabel("done")
		changed := emit.Here("changed")
		distanceOf, mixers := prepare(), emit.Mixers()

		presentation := emit.Here("presentation")
		asm.TESTQ(left, left)
		asm.JZ(done)
		asm.DECQ(left)
		asm.ADDQ(emit.Load(operand.U64(emit.SplitMixStep)), counter)
		asm.MOVQ(counter, reg.RDX)
		emit.Mix(reg.RDX, mixers)
		mu, rest := asm.GP64(), asm.GP64()
		asm.MULXQ(k.field("count"), rest, mu)

		// A lucky draw lowers the farthest distance by 1, so one branch finds both kinds of change.
		asm.SHRQ(operand.U8(32), rest)
		asm.CMPQ(rest, emit.Imm(sbpiChance))
		farthest := emit.Load(k.field("farthest"))
		asm.SBBQ(emit.Imm(0), farthest)
		distance := distanceOf(mu)
		asm.CMPQ(distance, farthest)
		asm.JLE(presentation)

		// This leaves all ones if the pattern is barely learned, and otherwise 0.
		asm.SUBQ(k.field("farthest"), distance)
		asm.DECQ(distance)
		asm.SARQ(operand.U8(63), distance)
		k.strengthen(mu, distance)
		asm.JZ(changed)
		asm.Store(emit.Load(emit.Imm(1)).As8(), overflows)

		emit.Place(done)
		asm.MOVQ(counter, k.field("generator"))
		asm.Store(left, asm.Return("left"))
	})
}

func (k *sbpiKernel) countErrors() {
	k.begin("countErrors", "func(s *byte, from, to int) (errors int)")
	k.forEachLength(func(prepare func() measure) {
		distanceOf := prepare()
		mu, errors := emit.Load(emit.Param("from")), emit.Zero()
		pattern := emit.Here("pattern")
		asm.CMPQ(k.field("farthest"), distanceOf(mu))
		asm.ADCQ(emit.Imm(0), errors)
		asm.INCQ(mu)
		asm.CMPQ(mu, emit.Param("to"))
		asm.JLT(pattern)
		asm.Store(errors, asm.Return("errors"))
	})
}

// strengthen takes each vector through all planes, with its carry in a register. It sets the zero flag unless a state
// overflows.
func (k *sbpiKernel) strengthen(mu, sparedWord reg.Register) {
	spared := k.vector()
	asm.VMOVQ(sparedWord, spared.AsX())
	asm.VPBROADCASTQ(spared.AsX(), spared)
	pattern, overflowed := k.pattern(mu), emit.Load(k.field("overflowed"))
	weights, inside := emit.Load(k.field("weights")), emit.Load(k.field("inside"))
	planes, planesEnd := emit.Load(k.field("planes")), emit.Load(k.field("planes").Offset(8))
	asm.LEAQ(emit.Indexed(planes, planesEnd, 8, 0), planesEnd)
	stride := emit.Load(k.field("weights").Offset(8))
	anyOverflow := k.zero()

	k.eachVector(func(word reg.Register) {
		up, differ, carry := k.vector(), k.vector(), k.vector()
		asm.VMOVUPS(emit.Indexed(pattern, word, 8, 0), up)
		asm.VXORPS(emit.Indexed(weights, word, 8, 0), up, differ)
		asm.VANDPS(spared, differ, carry)
		asm.VANDNPS(emit.Indexed(inside, word, 8, 0), carry, carry)

		plane, carried := emit.Load(planes), emit.NewLabel("carried")
		next := emit.Here("plane")
		asm.CMPQ(plane, planesEnd)
		asm.JCC(carried)
		old, changed := k.vector(), k.vector()
		asm.VMOVUPS(emit.Indexed(plane, word, 8, 0), old)
		asm.VXORPS(old, carry, changed)
		asm.VMOVUPS(changed, emit.Indexed(plane, word, 8, 0))
		asm.VXORPS(up, old, old)
		asm.VANDNPS(carry, old, carry)
		asm.LEAQ(emit.Indexed(plane, stride, 8, 0), plane)
		asm.JMP(next)

		emit.Place(carried)
		crossing, overflow := k.vector(), k.vector()
		asm.VANDPS(carry, differ, crossing)
		asm.VANDNPS(carry, differ, overflow)
		asm.VXORPS(emit.Indexed(weights, word, 8, 0), crossing, crossing)
		asm.VMOVUPS(crossing, emit.Indexed(weights, word, 8, 0))
		asm.VMOVUPS(overflow, emit.Indexed(overflowed, word, 8, 0))
		asm.VORPS(overflow, anyOverflow, anyOverflow)
	})
	folded := k.fold(anyOverflow, asm.VORPS)
	asm.VPTEST(folded, folded)
}
