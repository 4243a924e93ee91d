package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// The rows of the first words of patterns have numbers that fit a byte.
const earlyWords = 3

var (
	byteIndices = emit.Constant("byteIndices", 64, 1, func(i int) int { return i })
	earlyRows   = emit.Constant("earlyRows", 64*earlyWords, 1, func(i int) int { return i + 1 })
	evenPlaces  = emit.Constant("evenPlaces", 64, 4, func(i int) int { return 2 * i })
	// These gather the population counts of words into the bytes of each word. Byte 1 of a count is always zero.
	allCounts      = emit.Constant("allCounts", 64, 1, func(i int) int { return i % 8 * 8 })
	countsUpToWord = emit.Constant("countsUpToWord", 64, 1, func(i int) int {
		if i%8 > i/8 {
			return 1
		}
		return i % 8 * 8
	})
)

// byteVectors are the constants that an AVX-512 kernel keeps in registers.
type byteVectors struct {
	zero, byteOnes, byteIndices reg.VecVirtual
	rowsPerWord, evenPlaces     reg.VecVirtual
	earlyRows                   [earlyWords]reg.VecVirtual
	allCounts, countsUpToWord   reg.VecVirtual
}

func newByteVectors() byteVectors {
	repeated := func(word int) reg.VecVirtual {
		v := asm.ZMM()
		asm.VPBROADCASTD(emit.Load(emit.Imm(word)).As32(), v)
		return v
	}
	loaded := func(from operand.Mem) reg.VecVirtual {
		v := asm.ZMM()
		asm.VMOVDQU64(from, v)
		return v
	}
	vectors := byteVectors{
		zero:           repeated(0),
		byteOnes:       repeated(0x01010101),
		byteIndices:    loaded(byteIndices),
		rowsPerWord:    repeated(64),
		evenPlaces:     loaded(evenPlaces),
		allCounts:      loaded(allCounts),
		countsUpToWord: loaded(countsUpToWord),
	}
	for word := range earlyWords {
		vectors.earlyRows[word] = loaded(earlyRows.Offset(64 * word))
	}
	return vectors
}

// A byteFlip is a chosen weight's column, with the change of a slack whose bit there is clear. Where it is set, the
// change is the opposite.
type byteFlip struct {
	column                reg.GPVirtual
	ifClear, twiceIfClear reg.VecVirtual
}

func (k walkKernel) byteFlip(flip int) byteFlip {
	f := byteFlip{column: emit.Load(k.chosen(flip, "column")), ifClear: asm.ZMM(), twiceIfClear: asm.ZMM()}
	asm.VPORQ_BCST(k.chosen(flip, "sign"), k.vectors.byteOnes, f.ifClear)
	asm.VPADDB(f.ifClear, f.ifClear, f.twiceIfClear)
	return f
}

// countBytesAndList is the loop of walker.flip for slacks in bytes, for all flips of a move, on 64 patterns at a time.
func (k walkKernel) countBytesAndList() {
	var flips []byteFlip
	for flip := range k.flips {
		flips = append(flips, k.byteFlip(flip))
	}
	slacks := emit.Load(k.field("slack"))
	limits := emit.Load(k.field("tightLimits"))
	tight := emit.Load(k.field("tight"))
	words := emit.Load(k.field("tightWords"))
	list := k.beginList()

	counted := emit.NewLabel("counted")
	countWord := func(word int, add func(isTight reg.Register)) {
		var sum operand.Op = emit.At(slacks, 64*word)
		for _, flip := range flips {
			set, changed := asm.K(), asm.ZMM()
			asm.KMOVQ(emit.At(flip.column, 8*word), set)
			asm.VPADDB(sum, flip.ifClear, changed)
			asm.VPSUBB(flip.twiceIfClear, changed, set, changed)
			sum = changed
		}
		asm.VMOVDQU64(sum, emit.At(slacks, 64*word))

		const less = operand.U8(1)
		isTight := asm.K()
		asm.VPCMPUB(less, emit.At(limits, 64*word), sum, isTight)
		asm.KMOVQ(isTight, emit.At(tight, 8*word))
		add(isTight)
		asm.DECQ(words)
		asm.JZ(counted)
	}
	for word := range earlyWords {
		countWord(word, func(isTight reg.Register) { list.addEarlyMask(word, isTight) })
	}
	list.startAtWord(earlyWords)
	lastOfBlock := emit.Here("lastOfBlock")
	countWord(earlyWords, list.addMask)
	stride := emit.Load(k.field("n"))
	asm.SHLQ(operand.U8(5), stride)
	for _, flip := range flips {
		asm.ADDQ(stride, flip.column)
	}
	asm.ADDQ(emit.Imm(8*blockBytes), slacks)
	asm.ADDQ(emit.Imm(8*blockBytes), limits)
	asm.ADDQ(emit.Imm(blockBytes), tight)
	for word := range earlyWords {
		countWord(word, list.addMask)
	}
	asm.JMP(lastOfBlock)
	emit.Place(counted)
	list.end()
}
