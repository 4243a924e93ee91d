package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

func addColumns() {
	function("addColumns", "(sums []int32, panel [][64]int32, added, removed []int32)", func() {
		sums, panel := base("sums"), base("panel")
		var held [8]reg.VecVirtual
		for k := range held {
			held[k] = load(emit.At(sums, 32*k))
		}
		each := func(list string, combine func(...operand.Op)) {
			next := base(list)
			repeat(length(list), 1, func() {
				column := asm.GP64()
				asm.MOVL(emit.At(next, 0), column.As32())
				asm.SHLQ(operand.U8(8), column)
				asm.ADDQ(panel, column)
				for k, sum := range held {
					combine(emit.At(column, 32*k), sum, sum)
				}
				advance(4, next)
			})
		}
		each("added", asm.VPADDD)
		each("removed", asm.VPSUBD)
		for k, sum := range held {
			asm.VMOVDQU(sum, emit.At(sums, 32*k))
		}
	})
}

// multiply keeps a tile of 16 neurons by 6 probes in twelve registers.
func multiply() {
	const probes, unrolled, sliceBytes = 6, 4, 24
	function("multiply", "(fields, rates *[6][]float32, first int, panel [][16]float32)", func() {
		var rates [probes]reg.Register
		list, panel, sums := integer("rates"), base("panel"), zeros(2*probes)
		for k := range rates {
			rates[k] = emit.Load(emit.At(list, sliceBytes*k))
		}
		input := emit.Zero()
		repeat(length("panel"), unrolled, func() {
			for j := range unrolled {
				asm.PREFETCHT0(emit.At(panel, 64*j+1024))
				low, high := load(emit.At(panel, 64*j)), load(emit.At(panel, 64*j+32))
				for k := range probes {
					rate := broadcast(emit.Indexed(rates[k], input, 1, 4*j))
					asm.VFMADD231PS(low, rate, sums[2*k])
					asm.VFMADD231PS(high, rate, sums[2*k+1])
				}
			}
			advance(64*unrolled, panel)
			advance(4*unrolled, input)
		})
		list, first := integer("fields"), integer("first")
		for k := range probes {
			fields := emit.Load(emit.At(list, sliceBytes*k))
			asm.VMOVUPS(sums[2*k], emit.Indexed(fields, first, 4, 0))
			asm.VMOVUPS(sums[2*k+1], emit.Indexed(fields, first, 4, 32))
		}
	})
}
