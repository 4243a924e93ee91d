package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

const notLess = operand.U8(5)

func (k walkKernel) drawAndFlip() {
	before := emit.Load(k.field("before"))
	k.flipWeight(0, before, k.drawRank(before))
	if k.flips == 2 {
		k.flipWeight(1, before, k.otherRank())
	}
}

// Under AVX-512, a vector of draws lies in the cache line before that of the first count.
const (
	drawsAtOnce = 8
	drawsOffset = -64 - 60
)

// drawAhead makes the draws of the next moves, if those of the last are used up. It leaves the walkers' generators
// where they were at the start of the call.
func (k walkKernel) drawAhead() {
	drawn := emit.NewLabel("drawn")
	asm.TESTQ(emit.Imm(drawsAtOnce-1), k.moves)
	asm.JNZ(drawn)
	steps := asm.ZMM()
	asm.VPBROADCASTQ(k.moves, steps)
	asm.VPADDQ(oneToEight, steps, steps)
	asm.VPMULLQ_BCST(splitMixConstants, steps, steps)
	k.phase("Draw for the next moves.", func() {
		z, shifted := asm.ZMM(), asm.ZMM()
		asm.VPADDQ_BCST(k.field("random"), steps, z)
		for stage, by := range []operand.U8{30, 27, 31} {
			asm.VPSRLQ(by, z, shifted)
			asm.VPXORQ(shifted, z, z)
			if stage < 2 {
				asm.VPMULLQ_BCST(splitMixConstants.Offset(8+8*stage), z, z)
			}
		}
		asm.VMOVDQU64(z, emit.At(emit.Load(k.field("before")), drawsOffset))
	})
	emit.Place(drawn)
}

var (
	oneToEight        = emit.Constant("oneToEight", 64, 8, func(i int) int { return i + 1 })
	splitMixConstants = emit.Constant("splitMixConstants", 24, 8, func(i int) int {
		return int([]uint64{emit.SplitMixStep, emit.SplitMixFactor1, emit.SplitMixFactor2}[i])
	})
)

// drawRank is bits.Mul64(random.Next(), choices). For a double flip, it keeps both halves for otherRank.
func (k walkKernel) drawRank(before reg.Register) reg.GPVirtual {
	z := reg.RDX
	if k.avx512 {
		place := emit.Load(k.moves)
		asm.ANDL(emit.Imm(drawsAtOnce-1), place.As32())
		asm.MOVQ(emit.Indexed(before, place, 8, drawsOffset), z)
	} else {
		asm.MOVQ(splitMixStep, z)
		asm.ADDQ(k.field("random"), z)
		asm.MOVQ(z, k.field("random"))
		emit.Mix(z, emit.Mixers())
	}

	rank, fraction := asm.GP64(), asm.GP64()
	asm.MULXQ(k.field("choices"), fraction, rank)
	if k.flips == 2 {
		asm.MOVQ(fraction, k.field("fraction"))
		asm.MOVQ(rank, k.field("chosenRank"))
	}
	return rank
}

// otherRank returns a rank other than the one that drawRank chose, from the rest of its draw.
func (k walkKernel) otherRank() reg.GPVirtual {
	others := emit.Load(k.field("choices"))
	rank := asm.GP64()
	asm.DECQ(others)
	asm.MOVQ(k.field("fraction"), reg.RDX)
	asm.MULXQ(others, others, rank)
	asm.CMPQ(rank, k.field("chosenRank"))
	asm.SBBQ(emit.Imm(-1), rank)
	return rank
}

// flipWeight flips the flippable weight of that rank, and notes its column and its old sign.
func (k walkKernel) flipWeight(flip int, before reg.Register, rank reg.GPVirtual) {
	word := k.findWord(before, rank)
	asm.SUBL(emit.Indexed(before, word, 4, 0), rank.As32())
	if k.countsByPass() {
		k.findWordInPass(word, rank)
	}
	bit := emit.Load(emit.Imm(1))
	asm.SHLXQ(rank, bit, bit)
	asm.PDEPQ(emit.Indexed(emit.Load(k.field("flippable")), word, 8, 0), bit, bit)

	rows := emit.Load(k.field("rows"))
	weights := emit.Load(emit.Indexed(rows, word, 8, 0))
	sign := emit.Load(weights)
	asm.XORQ(bit, weights)
	asm.MOVQ(weights, emit.Indexed(rows, word, 8, 0))
	asm.ANDQ(bit, sign)
	asm.NEGQ(sign)
	asm.SBBQ(sign, sign)
	asm.MOVQ(sign, k.chosen(flip, "sign"))

	asm.TZCNTQ(bit, bit)
	asm.SHLL(operand.U8(6), word.As32())
	asm.ADDL(word.As32(), bit.As32())
	asm.SHLL(operand.U8(5), bit.As32())
	asm.ADDQ(k.field("columns"), bit)
	asm.MOVQ(bit, k.chosen(flip, "column"))
	if k.words > 8 {
		// The columns of such rows do not fit the level 1 cache.
		asm.PREFETCHT0(emit.At(bit, 0))
	}
}

// findWordInPass turns the number of a pass and a rank within it into a word and a rank within that.
func (k walkKernel) findWordInPass(place, rank reg.GPVirtual) {
	asm.SHLL(operand.U8(4), place.As32())
	flippable := emit.Load(k.field("flippable"))
	both := []reg.VecVirtual{asm.ZMM(), asm.ZMM()}
	for v, vector := range both {
		asm.VMOVDQU64(emit.Indexed(flippable, place, 8, 64*v), vector)
	}
	running, _ := k.runningCounts(both)
	sums := k.packCounts(running)
	ranks := asm.ZMM()
	asm.VPBROADCASTD(rank.As32(), ranks)
	passed, word := asm.K(), asm.GP32()
	asm.VPCMPUD(notLess, sums, ranks, passed)
	asm.KMOVW(passed, word)
	asm.POPCNTL(word, word)
	asm.ADDL(word, place.As32())

	// Shifted by one place, the running counts are those before each word.
	index, earlier := asm.ZMM(), asm.GP32()
	asm.VPBROADCASTD(word, index)
	asm.VALIGND(operand.U8(15), k.vectors.zero, sums, sums)
	asm.VPERMD(sums, index, sums)
	asm.VMOVD(sums.AsX(), earlier)
	asm.SUBL(earlier, rank.As32())
}

// findWord returns the last word, or pass, with at most rank flippable weights before it.
func (k walkKernel) findWord(before reg.Register, rank reg.GPVirtual) reg.GPVirtual {
	if k.countsByVector() && !k.wide {
		word := asm.GP64()
		ranks := asm.ZMM()
		asm.VPBROADCASTD(rank.As32(), ranks)
		for from := 0; from < k.words; from += 16 {
			passed, count := asm.K(), asm.GP32()
			if k.words-from == 8 {
				asm.VPCMPUD(notLess, emit.At(before, 4*from+4), ranks.AsY(), passed)
			} else {
				asm.VPCMPUD(notLess, emit.At(before, 4*from+4), ranks, passed)
			}
			asm.KMOVW(passed, count)
			if from == 0 {
				asm.POPCNTL(count, word.As32())
				continue
			}
			asm.POPCNTL(count, count)
			asm.ADDL(count, word.As32())
		}
		return word
	}

	word := emit.Zero()
	bisect := func(middle operand.Mem) {
		probe := asm.GP64()
		asm.LEAL(middle, probe.As32())
		asm.CMPL(rank.As32(), emit.Indexed(before, probe, 4, 0))
		asm.CMOVLCC(probe.As32(), word.As32())
	}
	if !k.wide {
		for span := k.words; span > 1; span -= span / 2 {
			bisect(emit.At(word, span/2))
		}
		return word
	}
	span := emit.Load(k.field("rowWords"))
	if k.countsByPass() {
		asm.SHRL(operand.U8(4), span.As32())
	}
	again := emit.Here("bisect")
	half := emit.Load(span)
	asm.SHRL(operand.U8(1), half.As32())
	bisect(emit.Indexed(word, half, 1, 0))
	asm.SUBL(half.As32(), span.As32())
	asm.CMPL(span.As32(), emit.Imm(1))
	asm.JHI(again)
	return word
}
