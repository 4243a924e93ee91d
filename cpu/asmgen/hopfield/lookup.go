package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// A table is stored as planes, each with one byte of every entry: the 16 entries of its first quarter, then those of
// the second, and so on. A narrow table has two planes, and a wide one three.
const (
	quarters     = 4
	planeBytes   = 64
	tableBytes   = 256
	codesBytes   = 256
	blockOutputs = 64

	narrowPlanes, widePlanes = 2, 3
	// Under AVX2, the first plane of a narrow table has only so many bits, so that four of its entries sum to a byte.
	lowPlaneBits = 6

	encodeSignature = "(dst [][256]byte, rows []uint64, stride int)"
	scanSignature   = "(sums []int32, matrix [][256]byte, stride int, tables [][256]byte)"
)

func byteConstant(name string, element func(i int) int) operand.Mem {
	return constant(name, 1, element)
}

// tabulate builds the 16 entries of a quarter within one 128-bit lane of four vectors.
func tabulate(name string, planes int) {
	// An entry's place within its vector is the code of the quarter's last two inputs.
	whereSet := func(name string, input, bit int) operand.Mem {
		const zero = 0x80
		return byteConstant(name, func(i int) int {
			if i/4&bit == 0 {
				return zero
			}
			return 4*input + i%4
		})
	}
	function(name, "(dst [][256]byte, x []int32)", func() {
		dst := emit.Base("dst")
		inputs := emit.Base("x")
		third := load(whereSet("thirdInput", 2, 2))
		fourth := load(whereSet("fourthInput", 3, 1))
		byPlane := load(byteConstant("bytePlanes", func(i int) int { return i%4*4 + i%16/4 }))
		zero := zeros(1)[0]
		repeat(emit.Length("dst"), 1, func() {
			eachPart(func(at int) {
				x := load(emit.At(inputs, at))
				negative := apply(asm.VPMINSD, zero, x)
				for _, order := range []operand.U8{0x4E, 0xB1} {
					asm.VPADDD(apply(asm.VPSHUFD, order, negative), negative, negative)
				}
				lastTwo := apply(asm.VPADDD, apply(asm.VPSHUFB, third, x), apply(asm.VPSHUFB, fourth, x))
				entries := bundle{apply(asm.VPSUBD, negative, lastTwo)}
				for _, input := range []operand.U8{0x55, 0x00} {
					entries = append(entries, entries.with(asm.VPADDD, apply(asm.VPSHUFD, input, x))...)
				}
				for k, plane := range splitPlanes(entries.with(asm.VPSHUFB, byPlane), planes) {
					asm.VMOVUPS(plane, emit.At(dst, k*planeBytes+at))
				}
			})
			advance(4*4*quarters, inputs)
			advance(tableBytes, dst)
		})
	})
}

// splitPlanes takes four vectors whose 32-bit elements each hold one plane's bytes of four entries.
func splitPlanes(entries bundle, planes int) bundle {
	pairs := func(half func(...operand.Op)) (first, second reg.VecVirtual) {
		return apply(half, entries[1], entries[0]), apply(half, entries[3], entries[2])
	}
	first, second := pairs(asm.VPUNPCKLDQ)
	low := apply(asm.VPUNPCKLQDQ, second, first)
	high := apply(asm.VPUNPCKHQDQ, second, first)
	switch {
	case planes == widePlanes:
		first, second = pairs(asm.VPUNPCKHDQ)
		return bundle{low, high, apply(asm.VPUNPCKLQDQ, second, first)}
	case avx512:
		return bundle{low, high}
	}
	kept := apply(asm.VANDPS, byteConstant("lowPlane", func(int) int { return 1<<lowPlaneBits - 1 }), low)
	moved := apply(asm.VPSRLW, operand.U8(lowPlaneBits), apply(asm.VXORPS, kept, low))
	return bundle{kept, apply(asm.VORPS, moved, apply(asm.VPSLLW, operand.U8(8-lowPlaneBits), high))}
}

// A scanner points to the next block's sums and codes.
type scanner struct {
	planes              int
	sums, codes, stride reg.Register
}

func newScanner(planes int) scanner {
	s := scanner{planes: planes, sums: emit.Base("sums"), codes: emit.Base("matrix"), stride: integer("stride")}
	asm.IMUL3Q(emit.Imm(codesBytes), s.stride, s.stride)
	return s
}

// eachTable emits a loop over the tables, which steps through the codes of that many blocks.
func (s scanner) eachTable(blocks int, body func(table reg.Register, codes []reg.Register)) {
	var codes []reg.Register
	for range blocks {
		codes = append(codes, emit.Load(s.codes))
		asm.ADDQ(s.stride, s.codes)
	}
	table := emit.Base("tables")
	repeat(emit.Length("tables"), 1, func() {
		body(table, codes)
		advance(tableBytes, table)
		advance(codesBytes, codes...)
	})
}
