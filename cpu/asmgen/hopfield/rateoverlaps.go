package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

func moveSums() {
	function("moveSums", "(totals []int64, sums []int32, factor int64)", func() {
		totals, sums := emit.Base("totals"), emit.Base("sums")
		factor := broadcastDouble(emit.Param("factor"))
		zero := zeros(1)[0]
		repeat(emit.Length("totals"), 4, func() {
			wide := vector()
			asm.VPMOVZXDQ(emit.At(sums, 0), wide)
			asm.VMOVUPS(zero.AsX(), emit.At(sums, 0))
			asm.VMOVUPS(apply(asm.VPADDQ, emit.At(totals, 0), apply(asm.VPMULUDQ, factor, wide)), emit.At(totals, 0))
			advance(32, totals)
			advance(16, sums)
		})
	})
}

// sizesAndSigns subtracts an origin from four values. It returns the differences, with the bits of the negative ones
// inverted, and a mask of those.
func sizesAndSigns(values operand.Mem, origin reg.VecVirtual) (sizes, negative reg.VecVirtual) {
	v := load(values)
	negative = apply(asm.VPCMPGTQ, v, origin)
	return apply(asm.VXORPS, negative, apply(asm.VPSUBQ, origin, v)), negative
}

func measureSizes() {
	function("measureSizes", "(values []int64, mean int64) (digits, all uint64)", func() {
		values := emit.Base("values")
		mean := broadcastDouble(emit.Param("mean"))
		digits, all := zeros(1)[0], zeros(1)[0]
		repeat(emit.Length("values"), 4, func() {
			sizes, _ := sizesAndSigns(emit.At(values, 0), mean)
			asm.VORPS(sizes, digits, digits)
			asm.VPADDQ(apply(asm.VPSRLQ, operand.U8(8), sizes), all, all)
			advance(32, values)
		})
		returnCombined := func(v reg.VecVirtual, combine func(...operand.Op), name string) {
			combine(apply(asm.VPERMQ, operand.U8(0x4E), v), v, v)
			combine(apply(asm.VPSHUFD, operand.U8(0x4E), v), v, v)
			word := asm.GP64()
			asm.VMOVQ(v.AsX(), word)
			asm.Store(word, asm.Return(name))
		}
		returnCombined(digits, asm.VORPS, "digits")
		returnCombined(all, asm.VPADDQ, "all")
	})
}

// shiftDown inverts negative values for the shift, since AVX2 cannot shift 64 bits with their sign.
func shiftDown() {
	function("shiftDown", "(dst []int32, values []int64, origin int64, shift int)", func() {
		dst, values := emit.Base("dst"), emit.Base("values")
		origin := broadcastDouble(emit.Param("origin"))
		shift := broadcastDouble(emit.Param("shift"))
		lowHalves := load(constant("lowHalves", 4, func(i int) int { return 2 * i % 8 }))
		repeat(emit.Length("dst"), 4, func() {
			sizes, negative := sizesAndSigns(emit.At(values, 0), origin)
			shifted := apply(asm.VXORPS, negative, apply(asm.VPSRLVQ, shift, sizes))
			asm.VMOVUPS(apply(asm.VPERMD, shifted, lowHalves).AsX(), emit.At(dst, 0))
			advance(16, dst)
			advance(32, values)
		})
	})
}
