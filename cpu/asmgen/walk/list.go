package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// A tightList writes the row number of each tight pattern to tightRows, and pads the list with row 0.
type tightList struct {
	walkKernel
	out, count reg.GPVirtual
	// firstRow has the row of the present word's first pattern: in a vector under AVX-512, and otherwise in a word.
	firstRow reg.Register
}

func (k walkKernel) beginList() tightList {
	l := tightList{walkKernel: k, out: emit.Load(k.field("tightRows")), count: emit.Zero(), firstRow: asm.GP32()}
	if k.avx512 {
		l.firstRow = asm.ZMM()
	}
	return l
}

// startAtWord must come before the first addMask or addWord.
func (l tightList) startAtWord(word int) {
	row := operand.U32(1 + 64*word)
	if !l.avx512 {
		asm.MOVL(row, l.firstRow)
		return
	}
	first := asm.GP32()
	asm.MOVL(row, first)
	asm.VPBROADCASTD(first, l.firstRow)
}

// addMask lists the patterns of the next word.
func (l tightList) addMask(tight reg.Register) {
	l.addMarked(tight, l.vectors.byteIndices, func(rows reg.Register) { asm.VPADDD(l.firstRow, rows, rows) })
	asm.VPADDD(l.vectors.rowsPerWord, l.firstRow, l.firstRow)
}

// addEarlyMask lists the patterns of one of the earlyWords, whose rows need no offset.
func (l tightList) addEarlyMask(word int, tight reg.Register) {
	l.addMarked(tight, l.vectors.earlyRows[word], func(reg.Register) {})
}

// addMarked lists the marked bytes of a vector, several at a time, once toRows has turned them into rows.
func (l tightList) addMarked(tight, bytes reg.Register, toRows func(reg.Register)) {
	found := asm.GP64()
	asm.KMOVQ(tight, found)
	asm.POPCNTQ(found, found)
	marked := asm.ZMM()
	asm.VPCOMPRESSB_Z(bytes, tight, marked)
	// A short store seldom straddles two cache lines, which would keep it from being forwarded to the loads.
	atOnce := 8 * max(1, l.flips)
	listNext := func() {
		wide := asm.ZMM()
		asm.VPMOVZXBD(marked.AsX(), wide)
		toRows(wide)
		var rows reg.Register = wide
		if atOnce == 8 {
			rows = wide.AsY()
		}
		asm.VMOVDQU32(rows, emit.Indexed(l.out, l.count, 4, 0))
	}
	more := emit.NewLabel("more")
	listNext()
	test := emit.Here("test")
	asm.CMPL(found.As32(), emit.Imm(atOnce))
	asm.JHI(more)
	asm.ADDL(found.As32(), l.count.As32())
	*l.rare = append(*l.rare, func() {
		emit.Place(more)
		asm.ADDL(emit.Imm(atOnce), l.count.As32())
		asm.SUBL(emit.Imm(atOnce), found.As32())
		asm.VALIGND(operand.U8(atOnce/4), marked, marked, marked)
		listNext()
		asm.JMP(test)
	})
}

// addWord lists the patterns of a word, the first few without a test.
func (l tightList) addWord(word reg.GPVirtual) {
	found := asm.GP64()
	asm.POPCNTQ(word, found)
	listOne := func(to operand.Mem) {
		position := asm.GP64()
		asm.TZCNTQ(word, position)
		asm.ADDL(l.firstRow, position.As32())
		asm.MOVL(position.As32(), to)
		asm.BLSRQ(word, word)
	}
	for i := range l.listAhead {
		listOne(emit.Indexed(l.out, l.count, 4, 4*i))
	}
	listed := emit.NewLabel("listed")
	asm.JZ(listed)
	rest := asm.GP64()
	asm.LEAQ(emit.Indexed(l.out, l.count, 4, 4*l.listAhead), rest)
	more := emit.Here("more")
	listOne(emit.At(rest, 0))
	listOne(emit.At(rest, 4))
	asm.LEAQ(emit.At(rest, 8), rest)
	asm.JNZ(more)
	emit.Place(listed)
	asm.ADDL(found.As32(), l.count.As32())
	asm.ADDL(emit.Imm(64), l.firstRow)
}

func (l tightList) end() {
	end := emit.Indexed(l.out, l.count, 4, 0)
	if l.avx512 {
		asm.VMOVDQU32(l.vectors.zero.AsY(), end)
	} else {
		padding := asm.YMM()
		asm.VPXOR(padding, padding, padding)
		asm.VMOVDQU(padding, end)
	}
	asm.MOVQ(l.count, l.field("tightCount"))
}

// listTight lists the patterns that are marked in tight.
func (k walkKernel) listTight() {
	tight := emit.Load(k.field("tight"))
	words := emit.Load(k.field("tightWords"))
	list := k.beginList()
	list.startAtWord(0)
	nextWord := emit.Here("word")
	if k.avx512 {
		mask := asm.K()
		asm.KMOVQ(emit.At(tight, 0), mask)
		list.addMask(mask)
	} else {
		list.addWord(emit.Load(emit.At(tight, 0)))
	}
	asm.ADDQ(emit.Imm(8), tight)
	asm.DECQ(words)
	asm.JNZ(nextWord)
	list.end()
}
