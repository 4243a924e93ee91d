package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

func distances() {
	// The difference of these two tables adds the counts of two nibbles inside VPSADBW.
	above := constant("countAbove", 1, func(i int) int { return 4 + bits.OnesCount(uint(i%16)) })
	below := constant("countBelow", 1, func(i int) int { return 4 - bits.OnesCount(uint(i%16)) })
	nibbles := constant("nibbles", 1, func(int) int { return 15 })
	function("distances", "(dst []int32, rows, state []uint64)", func() {
		above, below, nibbles := load(above), load(below), load(nibbles)
		dst, row, stride, third := base("dst"), base("rows"), length("state"), asm.GP64()
		asm.SHLQ(operand.U8(3), stride)
		asm.LEAQ(emit.Indexed(stride, stride, 2, 0), third)
		repeat(length("dst"), 4, func() {
			sums, state := zeros(4), base("state")
			repeat(emit.Load(stride), 32, func() {
				s := load(emit.At(state, 0))
				for k, at := range []operand.Mem{
					emit.At(row, 0), emit.Indexed(row, stride, 1, 0), emit.Indexed(row, stride, 2, 0), emit.Indexed(row, third, 1, 0),
				} {
					low := asm.YMM()
					asm.VPXOR(at, s, low)
					high := apply(asm.VPSRLW, operand.U8(4), low)
					asm.VPAND(nibbles, low, low)
					asm.VPAND(nibbles, high, high)
					asm.VPSHUFB(low, above, low)
					asm.VPSHUFB(high, below, high)
					asm.VPSADBW(low, high, low)
					asm.VPADDD(low, sums[k], sums[k])
				}
				advance(32, row, state)
			})
			asm.VPHADDD(sums[1], sums[0], sums[0])
			asm.VPHADDD(sums[3], sums[2], sums[2])
			asm.VPHADDD(sums[2], sums[0], sums[0])
			asm.VEXTRACTI128(operand.U8(1), sums[0], sums[1].AsX())
			asm.VPADDD(sums[1].AsX(), sums[0].AsX(), sums[0].AsX())
			asm.VMOVDQU(sums[0].AsX(), emit.At(dst, 0))
			asm.ADDQ(third, row)
			advance(16, dst)
		})
	})
}

func atLeast() {
	order := constant("unpackOrder", 4, func(i int) int { return i/2 + i%2*4 })
	function("atLeast", "(dst []uint64, x []int32, least int32)", func() {
		dst, x, least, order := base("dst"), base("x"), broadcast(emit.Param("least")), load(order)
		repeat(length("x"), 32, func() {
			var less [4]reg.VecVirtual
			for k := range less {
				less[k] = apply(asm.VPCMPGTD, emit.At(x, 32*k), least)
			}
			bytes := apply(asm.VPACKSSWB, apply(asm.VPACKSSDW, less[3], less[2]), apply(asm.VPACKSSDW, less[1], less[0]))
			mask := asm.GP32()
			asm.VPMOVMSKB(apply(asm.VPERMD, bytes, order), mask)
			asm.NOTL(mask)
			asm.MOVL(mask, emit.At(dst, 0))
			advance(128, x)
			advance(4, dst)
		})
	})
}

// eachMasked loops over x, and gives body each vector's address with its bits of mask as 0 or 1.
func eachMasked(name string, body func(k int, at operand.Mem, marked reg.VecVirtual)) {
	shifts := load(constant(name+"Shifts", 4, func(i int) int { return i }))
	ones := load(constant(name+"Ones", 4, func(int) int { return 1 }))
	x, mask := base("x"), base("mask")
	repeat(length("x"), 32, func() {
		word := apply(asm.VPSRLVD, shifts, broadcast(emit.At(mask, 0)))
		for k := range 4 {
			marked := asm.YMM()
			asm.VPAND(ones, word, marked)
			body(k, emit.At(x, 32*k), marked)
			asm.VPSRLD(operand.U8(8), word, word)
		}
		advance(128, x)
		advance(4, mask)
	})
}

func maskedSum() {
	function("maskedSum", "(x []int32, mask []uint64) (sum int32)", func() {
		sums := zeros(2)
		eachMasked("sum", func(k int, at operand.Mem, marked reg.VecVirtual) {
			asm.VPSIGND(marked, load(at), marked)
			asm.VPADDD(marked, sums[k%2], sums[k%2])
		})
		sum := asm.GP32()
		asm.VMOVD(reduce(apply(asm.VPADDD, sums[0], sums[1]), asm.VPADDD), sum)
		asm.Store(sum, asm.Return("sum"))
	})
}

func maskedAdd() {
	function("maskedAdd", "(x []int32, mask []uint64, marked, all int32)", func() {
		change, all := broadcast(emit.Param("marked")), broadcast(emit.Param("all"))
		eachMasked("add", func(_ int, at operand.Mem, marked reg.VecVirtual) {
			asm.VPSIGND(marked, change, marked)
			asm.VPADDD(all, marked, marked)
			asm.VMOVDQU(apply(asm.VPADDD, at, marked), at)
		})
	})
}
