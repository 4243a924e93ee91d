package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// Under AVX2, a vector has one quarter's codes for 32 outputs. outputAt gives the output whose code is at a place in
// it. This order lets 16-bit lanes sum the even and the odd places into runs of outputs.
func outputAt(place int) int { return place/2 + place%2*16 }

func encodeAVX2() {
	function("encode", encodeSignature, func() {
		spread := load(byteConstant("spreadBytes", func(i int) int { return outputAt(i) / 8 }))
		choose := load(byteConstant("chooseBits", func(i int) int { return 1 << (outputAt(i) % 8) }))
		dst := emit.Base("dst")
		row := emit.Base("rows")
		stride := integer("stride")
		allQuarters := emit.Length("dst")
		asm.IMUL3Q(emit.Imm(quarters), allQuarters, allQuarters)
		repeat(allQuarters, 1, func() {
			codes := zeros(2)
			for k := range 4 {
				for half, code := range codes {
					set := apply(asm.VPSHUFB, spread, broadcast(emit.At(row, 4*half)))
					asm.VPAND(choose, set, set)
					asm.VPCMPEQB(choose, set, set)
					if k > 0 {
						asm.VPADDB(code, code, code)
					}
					asm.VPSUBB(set, code, code)
				}
				asm.LEAQ(emit.Indexed(row, stride, 8, 0), row)
			}
			asm.VMOVDQU(codes[0], emit.At(dst, 0))
			asm.VMOVDQU(codes[1], emit.At(dst, 32))
			advance(blockOutputs, dst)
		})
	})
}

// wordSums sum bytes in 16-bit lanes twice: whole, and the odd bytes alone. Their difference gives the even bytes.
type wordSums struct{ whole, odd reg.VecVirtual }

func newWordSums() wordSums { return wordSums{zeros(1)[0], zeros(1)[0]} }

// add overwrites the bytes.
func (w wordSums) add(bytes reg.VecVirtual) {
	asm.VPADDW(bytes, w.whole, w.whole)
	asm.VPSRLW(operand.U8(8), bytes, bytes)
	asm.VPADDW(bytes, w.odd, w.odd)
}

func (w wordSums) evenAndOdd() (even, odd reg.VecVirtual) {
	return apply(asm.VPSUBW, apply(asm.VPSLLW, operand.U8(8), w.odd), w.whole), w.odd
}

// eachQuarter calls body with what each half of a block finds in each plane of each quarter of a table.
func (s scanner) eachQuarter(table, codes reg.Register, body func(quarter, half, plane int, found reg.VecVirtual)) {
	for quarter := range quarters {
		halves := bundle{load(emit.At(codes, blockOutputs*quarter)), load(emit.At(codes, blockOutputs*quarter+32))}
		for plane := range s.planes {
			entries := vector()
			asm.VBROADCASTI128(emit.At(table, planeBytes*plane+16*quarter), entries)
			for half, code := range halves {
				body(quarter, half, plane, apply(asm.VPSHUFB, code, entries))
			}
		}
	}
}

// scanNarrowAVX2 sums bytes as far as it can: the first plane over a table, and the second over the whole scan.
func scanNarrowAVX2() {
	function("scanNarrow", scanSignature, func() {
		s := newScanner(narrowPlanes)
		repeat(emit.Length("sums"), blockOutputs, func() {
			lows := [2]wordSums{newWordSums(), newWordSums()}
			highs := zeros(2)
			s.eachTable(1, func(table reg.Register, codes []reg.Register) {
				var ofTable [2][narrowPlanes]reg.VecVirtual
				s.eachQuarter(table, codes[0], func(quarter, half, plane int, found reg.VecVirtual) {
					if quarter > 0 {
						asm.VPADDB(ofTable[half][plane], found, found)
					}
					ofTable[half][plane] = found
				})
				for half, planes := range ofTable {
					lows[half].add(planes[0])
					asm.VPADDB(planes[1], highs[half], highs[half])
				}
			})
			for half, high := range highs {
				even, odd := lows[half].evenAndOdd()
				evenHigh := apply(asm.VPSRLW, operand.U8(8-lowPlaneBits), apply(asm.VPSLLW, operand.U8(8), high))
				oddHigh := apply(asm.VPSLLW, operand.U8(lowPlaneBits), apply(asm.VPSRLW, operand.U8(8), high))
				s.addWords(half, apply(asm.VPADDW, evenHigh, even), apply(asm.VPADDW, oddHigh, odd), 0)
			}
			advance(4*blockOutputs, s.sums)
		})
	})
}

func scanWideAVX2() {
	function("scanWide", scanSignature, func() {
		s := newScanner(widePlanes)
		repeat(emit.Length("sums"), blockOutputs, func() {
			var sums [2][widePlanes]wordSums
			for half := range sums {
				for plane := range widePlanes {
					sums[half][plane] = newWordSums()
				}
			}
			s.eachTable(1, func(table reg.Register, codes []reg.Register) {
				s.eachQuarter(table, codes[0], func(_, half, plane int, found reg.VecVirtual) {
					sums[half][plane].add(found)
				})
			})
			for half := range sums {
				for plane, words := range sums[half] {
					even, odd := words.evenAndOdd()
					s.addWords(half, even, odd, plane)
				}
			}
			advance(4*blockOutputs, s.sums)
		})
	})
}

// addWords adds the 16-bit sums of a plane to the 32-bit sums of half a block.
func (s scanner) addWords(half int, even, odd reg.VecVirtual, plane int) {
	to := emit.At(s.sums, 4*blockOutputs/2*half)
	for _, words := range []reg.VecVirtual{even, odd} {
		for k := range 2 {
			if k == 1 {
				asm.VEXTRACTI128(operand.U8(1), words, words.AsX())
			}
			wide := vector()
			asm.VPMOVZXWD(words.AsX(), wide)
			if plane > 0 {
				asm.VPSLLD(operand.U8(8*plane), wide, wide)
			}
			asm.VMOVUPS(apply(asm.VPADDD, to, wide), to)
			to = to.Offset(32)
		}
	}
}
