package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// realLanes is as in package linear. So many float64 fill four vectors of AVX2.
const realLanes = 16

// widened loads vector k of some float32 as float64.
func widened(values reg.Register, k int) reg.VecVirtual {
	v := vector()
	asm.VCVTPS2PD(emit.At(values, 16*k), v)
	return v
}

func squaredDistance() {
	function("squaredDistance", "(a, b []float32) float64", func() {
		a, b := emit.Base("a"), emit.Base("b")
		sums := zeros(4)
		repeat(emit.Length("a"), realLanes, func() {
			for k, sum := range sums {
				difference := apply(asm.VSUBPD, widened(b, k), widened(a, k))
				asm.VADDPD(apply(asm.VMULPD, difference, difference), sum, sum)
			}
			advance(4*realLanes, a, b)
		})
		four := apply(asm.VADDPD, apply(asm.VADDPD, sums[0], sums[2]), apply(asm.VADDPD, sums[1], sums[3]))
		sum := asm.XMM()
		asm.VEXTRACTF128(operand.U8(1), four, sum)
		asm.VADDPD(four.AsX(), sum, sum)
		asm.VHADDPD(sum, sum, sum)
		asm.Store(sum, asm.ReturnIndex(0))
	})
}

func addScaled() {
	function("addScaled", "(sums []float64, values []float32, factor float64)", func() {
		sums, values := emit.Base("sums"), emit.Base("values")
		factor := broadcastDouble(emit.Param("factor"))
		repeat(emit.Length("sums"), realLanes, func() {
			for k := range 4 {
				at := emit.At(sums, 32*k)
				asm.VMOVUPS(apply(asm.VADDPD, at, apply(asm.VMULPD, factor, widened(values, k))), at)
			}
			advance(8*realLanes, sums)
			advance(4*realLanes, values)
		})
	})
}
