package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// vectorBytes returns the size of the vectors that a row is read in.
func (k walkKernel) vectorBytes() int {
	if k.avx512 {
		return min(64, 8*k.words)
	}
	return min(32, 8*k.words)
}

// countsByVector reports whether the flippable weights are counted and searched in vectors.
func (k walkKernel) countsByVector() bool { return k.vectorBytes() == 64 }

// countsByPass reports whether before has a count for each pass in place of each word. Only the pass that holds the
// chosen weight is then counted word by word.
func (k walkKernel) countsByPass() bool { return k.wide && k.avx512 }

func (k walkKernel) countsPerPass() int {
	if k.countsByPass() {
		return 1
	}
	return k.words
}

func (k walkKernel) vector() reg.VecVirtual {
	switch k.vectorBytes() {
	case 16:
		return asm.XMM()
	case 32:
		return asm.YMM()
	}
	return asm.ZMM()
}

func (k walkKernel) moveVector(from, to operand.Op) {
	if k.avx512 {
		asm.VMOVDQU64(from, to)
	} else {
		asm.VMOVDQU(from, to)
	}
}

// findFlippable fills in flippable, before and choices, and halts if there are too few choices.
func (k walkKernel) findFlippable() {
	rows := emit.Load(k.field("rows"))
	inside := emit.Load(k.field("inside"))
	flippable := emit.Load(k.field("flippable"))
	before := emit.Load(k.field("before"))
	total := emit.Zero()
	var wordsLeft reg.Register
	var pass operand.LabelRef
	firstRows := k.firstRowOffsets()
	if k.wide {
		wordsLeft = emit.Load(k.field("rowWords"))
		pass = emit.Here("pass")
	}

	free := k.forbid(rows, firstRows)
	for v, forbidden := range free {
		offset := v * k.vectorBytes()
		if k.avx512 {
			asm.VPANDNQ(emit.At(inside, offset), forbidden, forbidden)
		} else {
			asm.VPANDN(emit.At(inside, offset), forbidden, forbidden)
		}
		k.moveVector(forbidden, emit.At(flippable, offset))
	}
	if k.countsByPass() {
		k.countPass(free, before, total)
	} else if k.countsByVector() {
		k.countVectors(free, before, total)
	} else {
		for word := range k.words {
			count := asm.GP64()
			asm.POPCNTQ(emit.At(flippable, 8*word), count)
			asm.ADDL(count.As32(), total.As32())
			asm.MOVL(total.As32(), emit.At(before, 4*word+4))
		}
	}

	if k.wide {
		for _, pointer := range []reg.Register{rows, inside, flippable} {
			asm.ADDQ(emit.Imm(8*k.words), pointer)
		}
		asm.ADDQ(emit.Imm(4*k.countsPerPass()), before)
		asm.SUBQ(emit.Imm(k.words), wordsLeft)
		asm.JNZ(pass)
	}
	asm.MOVQ(total, k.field("choices"))
	asm.CMPQ(total, emit.Imm(k.flips))
	asm.JLT(k.halt)
}

// forbid returns vectors that mark where any tight row differs from the weights, over one pass.
func (k walkKernel) forbid(rows reg.Register, firstRows []reg.Register) []reg.VecVirtual {
	count := 8 * k.words / k.vectorBytes()
	weights := make([]reg.VecVirtual, count)
	forbidden := make([]reg.VecVirtual, count)
	for v := range count {
		weights[v] = k.vector()
		forbidden[v] = k.vector()
		k.moveVector(emit.At(rows, v*k.vectorBytes()), weights[v])
	}
	list := emit.Load(k.field("tightRows"))
	left := emit.Load(k.field("tightCount"))
	add := func(offset reg.Register, isFirst bool) {
		row := emit.Indexed(rows, offset, 8, 0)
		for v := range count {
			part := row.Offset(v * k.vectorBytes())
			switch {
			case isFirst && k.avx512:
				asm.VPXORQ(part, weights[v], forbidden[v])
			case isFirst:
				asm.VPXOR(part, weights[v], forbidden[v])
			case k.avx512:
				asm.VPTERNLOGQ(operand.U8(emit.Output|(emit.First^emit.Second)), part, weights[v], forbidden[v])
			default:
				differ := k.vector()
				asm.VPXOR(part, weights[v], differ)
				asm.VPOR(differ, forbidden[v], forbidden[v])
			}
		}
	}

	for entry := range k.rowsAhead {
		if k.wide {
			add(firstRows[entry], entry == 0)
		} else {
			add(k.rowOffset(emit.At(list, 4*entry)), entry == 0)
		}
	}
	done := emit.NewLabel("forbidden")
	asm.SUBQ(emit.Imm(k.rowsAhead), left)
	asm.JLE(done)
	more := emit.Here("rows")
	for entry := range k.rowsPerLoop {
		add(k.rowOffset(emit.At(list, 4*(k.rowsAhead+entry))), false)
	}
	asm.ADDQ(emit.Imm(4*k.rowsPerLoop), list)
	asm.SUBQ(emit.Imm(k.rowsPerLoop), left)
	asm.JGT(more)
	emit.Place(done)
	return forbidden
}

// firstRowOffsets returns the offsets of the rows that each pass of a wide kernel reads before its first test.
func (k walkKernel) firstRowOffsets() (offsets []reg.Register) {
	if !k.wide {
		return nil
	}
	list := emit.Load(k.field("tightRows"))
	for entry := range k.rowsAhead {
		offsets = append(offsets, k.rowOffset(emit.At(list, 4*entry)))
	}
	return offsets
}

// rowOffset returns the offset, in words, of the row whose number is in memory.
func (k walkKernel) rowOffset(number operand.Mem) reg.Register {
	offset := asm.GP64()
	asm.MOVL(number, offset.As32())
	switch {
	case k.wide:
		asm.IMULQ(k.field("rowWords"), offset)
	case bits.OnesCount(uint(k.words)) == 1:
		asm.SHLL(operand.U8(bits.TrailingZeros(uint(k.words))), offset.As32())
	default:
		asm.IMUL3L(emit.Imm(k.words), offset.As32(), offset.As32())
	}
	return offset
}

// countPass adds the set bits of a pass's two vectors to total, and stores that.
func (k walkKernel) countPass(vectors []reg.VecVirtual, before reg.Register, total reg.GPVirtual) {
	for _, vector := range vectors {
		asm.VPOPCNTQ(vector, vector)
	}
	asm.VPADDQ(vectors[1], vectors[0], vectors[0])
	bytes := asm.XMM()
	asm.VPMOVQB(vectors[0], bytes)
	asm.VPSADBW(k.vectors.zero.AsX(), bytes, bytes)
	count := asm.GP32()
	asm.VMOVD(bytes, count)
	asm.ADDL(count, total.As32())
	asm.MOVL(total.As32(), emit.At(before, 4))
}

// runningCounts returns, for each word of up to three vectors, the number of set bits up to and in that word. Each
// word's lane gathers the counts that it sums as bytes, which is a shorter chain than adding shifted copies. It also
// returns those bytes for the count of all words.
func (k walkKernel) runningCounts(vectors []reg.VecVirtual) (running []reg.VecVirtual, all reg.VecVirtual) {
	gather := func(places, counts reg.VecVirtual) reg.VecVirtual {
		bytes := asm.ZMM()
		asm.VPERMB(counts, places, bytes)
		if all != nil {
			asm.VPADDB(all, bytes, bytes)
		}
		return bytes
	}
	for _, vector := range vectors {
		asm.VPOPCNTQ(vector, vector)
		sums := gather(k.vectors.countsUpToWord, vector)
		asm.VPSADBW(k.vectors.zero, sums, sums)
		running = append(running, sums)
		all = gather(k.vectors.allCounts, vector)
	}
	return running, all
}

// packCounts turns the 64-bit counts of one or two vectors into 32-bit ones.
func (k walkKernel) packCounts(counts []reg.VecVirtual) reg.VecVirtual {
	if len(counts) == 2 {
		asm.VPERMT2D(counts[1], k.vectors.evenPlaces, counts[0])
	} else {
		asm.VPERMD(counts[0], k.vectors.evenPlaces, counts[0])
	}
	return counts[0]
}

// countVectors adds up the set bits of the 512-bit vectors word by word. The draw waits only for their total.
func (k walkKernel) countVectors(vectors []reg.VecVirtual, before reg.Register, total reg.GPVirtual) {
	running, all := k.runningCounts(vectors)
	asm.VPSADBW(k.vectors.zero.AsX(), all.AsX(), all.AsX())
	asm.VMOVD(all.AsX(), total.As32())
	for v := 0; v < len(running); v += 2 {
		both := running[v:min(v+2, len(running))]
		if len(both) == 2 {
			asm.VMOVDQU32(k.packCounts(both), emit.At(before, 32*v+4))
		} else {
			asm.VMOVDQU32(k.packCounts(both).AsY(), emit.At(before, 32*v+4))
		}
	}
}
