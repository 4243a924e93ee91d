// Random writes the amd64 kernel that draws long vectors from Philox.
package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

var asm = emit.Asm

// A counter has four words for each of four blocks. A word is the low half of a 64-bit lane, whose high half may hold
// anything.
type counter [4]reg.VecVirtual

func apply(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	v := asm.YMM()
	instruction(a, b, v)
	return v
}

func broadcast(from operand.Op) reg.VecVirtual {
	v := asm.YMM()
	asm.VBROADCASTSS(from, v)
	return v
}

func constant(name string, lane func(i int) int) operand.Mem { return emit.Constant(name, 32, 8, lane) }

func repeated(name string, word int) operand.Mem {
	return constant(name, func(int) int { return word })
}

func (c counter) round(factors [2]operand.Mem, keys [2]reg.VecVirtual) counter {
	p0 := apply(asm.VPMULUDQ, factors[0], c[0])
	p1 := apply(asm.VPMULUDQ, factors[1], c[2])
	mix := func(product, word, key reg.VecVirtual) reg.VecVirtual {
		return apply(asm.VXORPS, apply(asm.VPSRLQ, operand.U8(32), product), apply(asm.VXORPS, key, word))
	}
	return counter{mix(p1, c[1], keys[0]), p1, mix(p0, c[3], keys[1]), p0}
}

// store writes the four words of each block one after another.
func (c counter) store(dst operand.Mem) {
	const highHalves = operand.U8(0b10101010)
	join := func(low, high reg.VecVirtual) reg.VecVirtual {
		both := apply(asm.VPSLLQ, operand.U8(32), high)
		asm.VPBLENDD(highHalves, both, low, both)
		return both
	}
	first, second := join(c[0], c[1]), join(c[2], c[3])
	asm.VMOVDQU(apply(asm.VPUNPCKLQDQ, second, first), dst)
	asm.VMOVDQU(apply(asm.VPUNPCKHQDQ, second, first), dst.Offset(32))
}

func main() {
	factors := [2]operand.Mem{repeated("factor0", 0xD2511F53), repeated("factor1", 0xCD9E8D57)}
	steps := [2]operand.Mem{repeated("step0", 0x9E3779B9), repeated("step1", 0xBB67AE85)}
	// The blocks lie in the order that store undoes.
	firstBlocks := constant("firstBlocks", func(i int) int { return i/2 + i%2*2 })
	four := repeated("four", 4)

	emit.Function("drawBlocksAVX2", "func(dst []uint64, k0, k1, c1, c2, c3 uint32)")
	dst, left := emit.Base("dst"), emit.Length("dst")
	blocks := asm.YMM()
	asm.VMOVDQU(firstBlocks, blocks)
	again := emit.Here("again")
	// Two sets of blocks hide each other's latency.
	var counters [2]counter
	for k := range counters {
		counters[k][0] = apply(asm.VORPS, blocks, blocks)
		for word, name := range []string{"c1", "c2", "c3"} {
			counters[k][1+word] = broadcast(emit.Param(name))
		}
		asm.VPADDD(four, blocks, blocks)
	}
	keys := [2]reg.VecVirtual{broadcast(emit.Param("k0")), broadcast(emit.Param("k1"))}
	for range 10 {
		for k := range counters {
			counters[k] = counters[k].round(factors, keys)
		}
		for k, key := range keys {
			asm.VPADDD(steps[k], key, key)
		}
	}
	for k, c := range counters {
		c.store(emit.At(dst, 64*k))
	}
	asm.ADDQ(emit.Imm(128), dst)
	asm.SUBQ(emit.Imm(16), left)
	asm.JGT(again)
	asm.VZEROUPPER()
	asm.RET()
	emit.Main()
}
