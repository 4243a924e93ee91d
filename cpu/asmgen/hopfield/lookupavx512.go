package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// Under AVX-512, a vector has the codes of 16 outputs. The four of an output lie side by side, each as a place in a
// plane. One byte permutation so looks up a whole table, and one dot product adds what each output has found.
const (
	vectorOutputs = 16
	blockVectors  = blockOutputs / vectorOutputs
)

func encodeAVX512() {
	function("encode", encodeSignature, func() {
		var values bundle
		for _, value := range []int{8, 4, 2, 1} {
			values = append(values, repeatedByte(value))
		}
		var firstPlaces bundle
		for quarter := range quarters {
			firstPlaces = append(firstPlaces, repeatedByte(16*quarter))
		}
		// Interleaving works within 128-bit lanes, and this order makes up for that.
		order := load(constant("interleavedOutputs", 4, func(i int) int { return i%4*4 + i/4 }))
		dst := emit.Base("dst")
		row := emit.Base("rows")
		stride := integer("stride")
		repeat(emit.Length("dst"), 1, func() {
			codes := firstPlaces.each(func(_ int, first reg.VecVirtual) reg.VecVirtual {
				code := load(first)
				for _, value := range values {
					set := asm.K()
					asm.KMOVQ(emit.At(row, 0), set)
					asm.VPADDB(value, code, set, code)
					asm.LEAQ(emit.Indexed(row, stride, 8, 0), row)
				}
				return apply(asm.VPERMD, code, order)
			})
			for half, interleave := range []func(...operand.Op){asm.VPUNPCKLBW, asm.VPUNPCKHBW} {
				first := apply(interleave, codes[1], codes[0])
				second := apply(interleave, codes[3], codes[2])
				asm.VMOVUPS(apply(asm.VPUNPCKLWD, second, first), emit.At(dst, 128*half))
				asm.VMOVUPS(apply(asm.VPUNPCKHWD, second, first), emit.At(dst, 128*half+64))
			}
			advance(codesBytes, dst)
		})
	})
}

func repeatedByte(value int) reg.VecVirtual {
	v := vector()
	asm.VPBROADCASTB(emit.Load(emit.Imm(value)).As32(), v)
	return v
}

// scanAVX512 takes two blocks at a time, whose sums fill the registers, and then the vectors that are left.
func scanAVX512(name string, planes int) {
	const mostVectors = 2 * blockVectors
	function(name, scanSignature, func() {
		s := newScanner(planes)
		ones := repeatedByte(1)
		left := emit.Length("sums")
		for vectors := mostVectors; vectors > 0; vectors-- {
			whileEnough(left, vectors*vectorOutputs, func() { s.scanVectors(vectors, ones) })
		}
	})
}

func (s scanner) scanVectors(vectors int, ones reg.VecVirtual) {
	sums := make([]bundle, vectors)
	for k := range sums {
		sums[k] = append(bundle{load(emit.At(s.sums, 64*k))}, zeros(s.planes-1)...)
	}
	s.eachTable((vectors+blockVectors-1)/blockVectors, func(table reg.Register, codes []reg.Register) {
		var planes bundle
		for plane := range s.planes {
			planes = append(planes, load(emit.At(table, planeBytes*plane)))
		}
		for k := range sums {
			places := load(emit.At(codes[k/blockVectors], 64*(k%blockVectors)))
			for plane, entries := range planes {
				asm.VPDPBUSD(ones, apply(asm.VPERMB, entries, places), sums[k][plane])
			}
		}
	})
	for k, planes := range sums {
		for plane := 1; plane < s.planes; plane++ {
			asm.VPADDD(apply(asm.VPSLLD, operand.U8(8*plane), planes[plane]), planes[0], planes[0])
		}
		asm.VMOVUPS(planes[0], emit.At(s.sums, 64*k))
	}
	advance(64*vectors, s.sums)
}
