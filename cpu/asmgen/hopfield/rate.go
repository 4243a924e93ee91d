package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

func float(x float32) operand.Mem {
	bits := math.Float32bits(x)
	return constant(fmt.Sprintf("float%08x", bits), 4, func(int) int { return int(bits) })
}

func quantise() {
	function("quantise", "(dst []int32, rates []float32, scale float32)", func() {
		dst := emit.Base("dst")
		rates := emit.Base("rates")
		scale := broadcast(emit.Param("scale"))
		repeat(emit.Length("dst"), width()/4, func() {
			v := apply(asm.VMULPS, emit.At(rates, 0), scale)
			asm.VCVTPS2DQ(v, v)
			asm.VMOVUPS(v, emit.At(dst, 0))
			advance(width(), dst, rates)
		})
	})
}

func hebbianFields() {
	function(
		"hebbianFields",
		"(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32)",
		func() {
			fields := emit.Base("fields")
			sums := emit.Base("sums")
			diagonal := emit.Base("diagonal")
			rates := emit.Base("rates")
			scale := broadcast(emit.Param("scale"))
			shift := broadcast(emit.Param("shift"))
			repeat(emit.Length("fields"), width()/4, func() {
				v := vector()
				asm.VCVTDQ2PS(emit.At(sums, 0), v)
				asm.VADDPS(shift, apply(asm.VMULPS, scale, v), v)
				asm.VSUBPS(apply(asm.VMULPS, emit.At(diagonal, 0), load(emit.At(rates, 0))), v, v)
				asm.VMOVUPS(v, emit.At(fields, 0))
				advance(width(), fields, sums, diagonal, rates)
			})
		},
	)
}

// A bundle is several vectors that go through the same steps side by side. The gain is a long chain
// of dependent instructions, more than the processor overlaps by itself.
type bundle []reg.VecVirtual

func (b bundle) each(step func(k int, x reg.VecVirtual) reg.VecVirtual) (out bundle) {
	for k, x := range b {
		out = append(out, step(k, x))
	}
	return out
}

// with applies an instruction to each vector and one operand, which it loads only once.
func (b bundle) with(instruction func(...operand.Op), other operand.Op) bundle {
	if operand.IsMem(other) {
		other = load(other)
	}
	return b.each(func(_ int, x reg.VecVirtual) reg.VecVirtual { return apply(instruction, other, x) })
}

// zip applies an instruction to each vector and its like in another bundle.
func (b bundle) zip(instruction func(...operand.Op), others bundle) bundle {
	return b.each(func(k int, x reg.VecVirtual) reg.VecVirtual { return apply(instruction, others[k], x) })
}

func clamp(x bundle, low, high float32) bundle {
	return x.with(asm.VMAXPS, float(low)).with(asm.VMINPS, float(high))
}

// zeroBelow returns the value where x is at least the bound, and 0 elsewhere.
func zeroBelow(x reg.VecVirtual, bound float32, value operand.Op) reg.VecVirtual {
	const greaterOrEqual = operand.U8(13)
	result := vector()
	if avx512 {
		reaches := asm.K()
		asm.VCMPPS(greaterOrEqual, float(bound), x, reaches)
		asm.VMOVUPS_Z(value, reaches, result)
	} else {
		asm.VCMPPS(greaterOrEqual, float(bound), x, result)
		asm.VANDPS(value, result, result)
	}
	return result
}

// A gain may keep a bundle in the memory at spare.
type gain func(x bundle, spare reg.Register) bundle

func sigmoid(x bundle, spare reg.Register) bundle {
	y := clamp(x.with(asm.VMULPS, float(-2*math.Log2E)), -40, 40)
	// This sum has the whole part of y in its low bits. That waits in memory, to join the exponent.
	rounder := load(float(3 << 22))
	y = y.each(func(k int, y reg.VecVirtual) reg.VecVirtual {
		shifted := apply(asm.VADDPS, rounder, y)
		asm.VMOVUPS(apply(asm.VPSLLD, operand.U8(23), shifted), emit.At(spare, k*width()))
		return apply(asm.VSUBPS, apply(asm.VSUBPS, rounder, shifted), y)
	})
	// Taylor's series gives 2^y for the rest.
	coefficient := func(k int) operand.Mem {
		return float(float32(math.Pow(math.Ln2, float64(k)) / math.Gamma(float64(k+1))))
	}
	power := y.with(asm.VMULPS, coefficient(6)).with(asm.VADDPS, coefficient(5))
	for k := 4; k >= 0; k-- {
		power = power.zip(asm.VMULPS, y).with(asm.VADDPS, coefficient(k))
	}
	one := load(float(1))
	return power.each(func(k int, power reg.VecVirtual) reg.VecVirtual {
		power = apply(asm.VPADDD, emit.At(spare, k*width()), power)
		return apply(asm.VDIVPS, apply(asm.VADDPS, one, power), one)
	})
}

func linearGain(x bundle, _ reg.Register) bundle { return clamp(x, 0, 1) }

func stepGain(x bundle, _ reg.Register) bundle {
	return x.each(func(_ int, x reg.VecVirtual) reg.VecVirtual { return zeroBelow(x, 0, float(1)) })
}

func loadBundle(from operand.Mem, count int) (b bundle) {
	for k := range count {
		b = append(b, load(from.Offset(k*width())))
	}
	return b
}

// widen raises a gap to the size of a change.
func widen(gap, change reg.VecVirtual) {
	const largerSize = operand.U8(0b1011)
	if avx512 {
		asm.VRANGEPS(largerSize, change, gap, gap)
		return
	}
	asm.VMAXPS(magnitude(change), gap, gap)
}

func relax(name string, gainOf gain) {
	function(name, "(gaps *[16]float32, rates, fields []float32, beta, threshold, step float32)", func() {
		rates := emit.Base("rates")
		fields := emit.Base("fields")
		list := integer("gaps")
		gaps := loadBundle(emit.At(list, 0), laneBytes/width())
		beta := broadcast(emit.Param("beta"))
		threshold := broadcast(emit.Param("threshold"))
		step := broadcast(emit.Param("step"))
		keep := apply(asm.VSUBPS, step, load(float(1)))
		relaxBundle := func(count int) {
			x := loadBundle(emit.At(fields, 0), count).with(asm.VSUBPS, threshold).with(asm.VMULPS, beta)
			goals := gainOf(x, fields)
			for k, goal := range goals {
				at := emit.At(rates, k*width())
				old := load(at)
				widen(gaps[k%len(gaps)], apply(asm.VSUBPS, old, goal))
				rate := apply(asm.VADDPS, apply(asm.VMULPS, step, goal), apply(asm.VMULPS, keep, old))
				asm.VMOVUPS(zeroBelow(rate, 0x1p-60, rate), at)
			}
			advance(count*width(), rates, fields)
		}
		left := emit.Length("rates")
		// AVX2 has registers for four vectors at once, and AVX-512 for more.
		if avx512 {
			whileEnough(left, 12*16, func() { relaxBundle(12) })
			whileEnough(left, 8*16, func() { relaxBundle(8) })
		}
		repeat(left, width(), func() { relaxBundle(4) })
		for k, gap := range gaps {
			asm.VMOVUPS(gap, emit.At(list, k*width()))
		}
	})
}
