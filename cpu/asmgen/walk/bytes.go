package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

var (
	byteIndices = emit.Constant("byteIndices", 64, 1, func(i int) int { return i })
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
	zero, byteOnes, byteIndices       reg.VecVirtual
	firstRow, rowsPerWord, evenPlaces reg.VecVirtual
	allCounts, countsUpToWord         reg.VecVirtual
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
	return byteVectors{
		zero:           repeated(0),
		byteOnes:       repeated(0x01010101),
		byteIndices:    loaded(byteIndices),
		firstRow:       repeated(1),
		rowsPerWord:    repeated(64),
		evenPlaces:     loaded(evenPlaces),
		allCounts:      loaded(allCounts),
		countsUpToWord: loaded(countsUpToWord),
	}
}

// A byteFlip is a chosen weight's column, with the change of a slack whose bit there is clear, and of one where it is
// set.
type byteFlip struct {
	column         reg.GPVirtual
	ifClear, ifSet reg.VecVirtual
}

func (k walkKernel) byteFlip(flip int) byteFlip {
	f := byteFlip{column: emit.Load(k.chosen(flip, "column")), ifClear: asm.ZMM(), ifSet: asm.ZMM()}
	asm.VPORQ_BCST(k.chosen(flip, "sign"), k.vectors.byteOnes, f.ifClear)
	asm.VPSUBB(f.ifClear, k.vectors.zero, f.ifSet)
	return f
}

// countBytesAndList is the loop of walker.flip for slacks in bytes, for all flips of a move, on 64 patterns at a time.
func (k walkKernel) countBytesAndList() {
	var flips []byteFlip
	for flip := range k.flips {
		flips = append(flips, k.byteFlip(flip))
	}
	slacks := emit.Load(k.field("slack"))
	ignored := emit.Load(k.field("ignored"))
	tight := emit.Load(k.field("tight"))
	words := emit.Load(k.field("tightWords"))
	list := k.beginList()

	counted := emit.NewLabel("counted")
	block := emit.Here("block")
	for word := range blockBytes / 8 {
		var sum operand.Op = emit.At(slacks, 64*word)
		for _, flip := range flips {
			set, change := asm.K(), asm.ZMM()
			asm.KMOVQ(emit.At(flip.column, 8*word), set)
			asm.VPBLENDMB(flip.ifSet, flip.ifClear, set, change)
			asm.VPADDB(sum, change, change)
			sum = change
		}
		asm.VMOVDQU64(sum, emit.At(slacks, 64*word))

		// A slack is tight if it is below the number of flips.
		const less, atMost = operand.U8(1), operand.U8(2)
		isTight, isIgnored := asm.K(), asm.K()
		asm.VPCMPUB([]operand.U8{less, atMost}[k.flips-1], k.vectors.byteOnes, sum, isTight)
		asm.KMOVQ(emit.At(ignored, 8*word), isIgnored)
		asm.KANDNQ(isTight, isIgnored, isTight)
		asm.KMOVQ(isTight, emit.At(tight, 8*word))
		list.addMask(isTight)
		asm.DECQ(words)
		asm.JZ(counted)
	}
	stride := emit.Load(k.field("n"))
	asm.SHLQ(operand.U8(5), stride)
	for _, flip := range flips {
		asm.ADDQ(stride, flip.column)
	}
	asm.ADDQ(emit.Imm(8*blockBytes), slacks)
	asm.ADDQ(emit.Imm(blockBytes), ignored)
	asm.ADDQ(emit.Imm(blockBytes), tight)
	asm.JMP(block)
	emit.Place(counted)
	list.end()
}
