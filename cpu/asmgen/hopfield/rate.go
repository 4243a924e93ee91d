package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

var floatConstants = map[float32]operand.Mem{}

func float(x float32) operand.Mem {
	if _, known := floatConstants[x]; !known {
		bits := math.Float32bits(x)
		floatConstants[x] = constant(fmt.Sprintf("float%08x", bits), 4, func(int) int { return int(bits) })
	}
	return floatConstants[x]
}

func quantise() {
	function("quantise", "(dst []int32, rates []float32, scale float32)", func() {
		dst, rates, scale := base("dst"), base("rates"), broadcast(emit.Param("scale"))
		repeat(length("dst"), 8, func() {
			v := apply(asm.VMULPS, emit.At(rates, 0), scale)
			asm.VCVTPS2DQ(v, v)
			asm.VMOVDQU(v, emit.At(dst, 0))
			advance(32, dst, rates)
		})
	})
}

func hebbianFields() {
	function("hebbianFields", "(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32)", func() {
		fields, sums, diagonal, rates := base("fields"), base("sums"), base("diagonal"), base("rates")
		scale, shift := broadcast(emit.Param("scale")), broadcast(emit.Param("shift"))
		repeat(length("fields"), 8, func() {
			v := asm.YMM()
			asm.VCVTDQ2PS(emit.At(sums, 0), v)
			asm.VADDPS(shift, apply(asm.VMULPS, scale, v), v)
			asm.VSUBPS(apply(asm.VMULPS, emit.At(diagonal, 0), load(emit.At(rates, 0))), v, v)
			asm.VMOVUPS(v, emit.At(fields, 0))
			advance(32, fields, sums, diagonal, rates)
		})
	})
}

func clamp(x reg.VecVirtual, low, high float32) reg.VecVirtual {
	return apply(asm.VMINPS, float(high), apply(asm.VMAXPS, float(low), x))
}

// reaches returns a mask of the elements that are at least the bound.
func reaches(x reg.VecVirtual, bound float32) reg.VecVirtual {
	const greaterOrEqual = operand.U8(13)
	mask := vector()
	if avx512 {
		k := asm.K()
		asm.VCMPPS(greaterOrEqual, float(bound), x, k)
		asm.VPMOVM2D(k, mask)
	} else {
		asm.VCMPPS(greaterOrEqual, float(bound), x, mask)
	}
	return mask
}

func sigmoid(x reg.VecVirtual) reg.VecVirtual {
	y := clamp(apply(asm.VMULPS, float(-2*math.Log2E), x), -40, 40)
	shifted := apply(asm.VADDPS, float(3<<22), y)
	asm.VSUBPS(apply(asm.VSUBPS, float(3<<22), shifted), y, y)
	// Taylor's series of 2^y. The whole part, in the low bits of shifted, then joins the exponent.
	coefficient := func(k int) operand.Mem {
		return float(float32(math.Pow(math.Ln2, float64(k)) / math.Gamma(float64(k+1))))
	}
	power := load(coefficient(6))
	for k := 5; k >= 0; k-- {
		asm.VADDPS(coefficient(k), apply(asm.VMULPS, y, power), power)
	}
	asm.VPADDD(apply(asm.VPSLLD, operand.U8(23), shifted), power, power)
	return apply(asm.VDIVPS, apply(asm.VADDPS, float(1), power), load(float(1)))
}

func relax() {
	for _, gain := range []struct {
		name string
		at   func(x reg.VecVirtual) reg.VecVirtual
	}{
		{"Sigmoid", sigmoid},
		{"Linear", func(x reg.VecVirtual) reg.VecVirtual { return clamp(x, 0, 1) }},
		{"Step", func(x reg.VecVirtual) reg.VecVirtual { return apply(asm.VANDPS, float(1), reaches(x, 0)) }},
	} {
		function("relax"+gain.name, "(rates, fields []float32, beta, threshold, step float32) (gap float32)", func() {
			rates, fields, gap := base("rates"), base("fields"), zeros(1)[0]
			beta, threshold, step := broadcast(emit.Param("beta")), broadcast(emit.Param("threshold")), broadcast(emit.Param("step"))
			keep, sign := apply(asm.VSUBPS, step, load(float(1))), apply(asm.VXORPS, float(1), load(float(-1)))
			repeat(length("rates"), width()/4, func() {
				goal := gain.at(apply(asm.VMULPS, beta, apply(asm.VSUBPS, threshold, load(emit.At(fields, 0)))))
				old := load(emit.At(rates, 0))
				asm.VMAXPS(apply(asm.VANDNPS, apply(asm.VSUBPS, old, goal), sign), gap, gap)
				rate := apply(asm.VADDPS, apply(asm.VMULPS, keep, old), apply(asm.VMULPS, step, goal))
				asm.VMOVUPS(apply(asm.VANDPS, reaches(rate, 1.0/(1<<60)), rate), emit.At(rates, 0))
				advance(width(), rates, fields)
			})
			asm.Store(reduce(gap, asm.VMAXPS), asm.Return("gap"))
		})
	}
}
