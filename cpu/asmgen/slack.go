package main

import "github.com/mmcloughlin/avo/operand"

const (
	blockBytes = 32
	// counterBytes is the size of one block's counters: maxPlanes in package cpu, times blockBytes.
	counterBytes = 18 * blockBytes
)

// countSlacks is the loop of walker.flip, on 256 patterns at a time.
func (k walkKernel) countSlacks() {
	sign, oddIsLoose, ones := asm.YMM(), asm.YMM(), asm.YMM()
	asm.VPBROADCASTQ(k.field("chosenSign"), sign)
	asm.VPBROADCASTQ(k.field("oddIsLoose"), oddIsLoose)
	asm.VPCMPEQD(sign, sign, ones)
	column := load(k.field("columns"))
	asm.ADDQ(k.field("chosenColumn"), column)
	counter, ignored, tight := load(k.field("slack")), load(k.field("ignored")), load(k.field("tight"))
	blocks, planes := load(k.field("blocks")), load(k.field("planes"))

	block, counted := here("block"), newLabel("counted")
	down, carry, loose := asm.YMM(), asm.YMM(), asm.YMM()
	asm.VPXOR(at(column, 0), sign, down)
	asm.VPXOR(at(counter, 0), down, carry)
	asm.VPXOR(at(counter, 0), ones, loose)
	asm.VMOVDQU(loose, at(counter, 0))
	asm.VPAND(oddIsLoose, loose, loose)
	asm.VPOR(at(ignored, 0), loose, loose)
	for p := 1; p < k.mostPlanes; p++ {
		if p >= k.leastPlanes {
			asm.CMPL(planes.As32(), imm(p))
			asm.JEQ(counted)
		}
		old, changed := asm.YMM(), asm.YMM()
		asm.VMOVDQU(at(counter, p*blockBytes), old)
		asm.VPXOR(old, carry, changed)
		asm.VMOVDQU(changed, at(counter, p*blockBytes))
		asm.VPOR(changed, loose, loose)
		if k.avx512 {
			asm.VPTERNLOGQ(operand.U8(output&(first^second)), old, down, carry)
		} else {
			asm.VPXOR(old, down, old)
			asm.VPAND(old, carry, carry)
		}
	}
	place(counted)
	asm.VPXOR(loose, ones, loose)
	asm.VMOVDQU(loose, at(tight, 0))

	done := newLabel("done")
	asm.DECQ(blocks)
	asm.JZ(done)
	stride := load(k.field("n"))
	asm.SHLQ(operand.U8(5), stride)
	asm.ADDQ(stride, column)
	asm.ADDQ(imm(counterBytes), counter)
	asm.ADDQ(imm(blockBytes), ignored)
	asm.ADDQ(imm(blockBytes), tight)
	asm.JMP(block)
	place(done)
}
