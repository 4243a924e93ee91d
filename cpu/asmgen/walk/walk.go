package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spinwalk/spinwalk/cpu/asmgen/emit"
)

// A walkShape is a row length with its tuning. A mispredicted branch costs more than a few needless
// rows, so loops over tight patterns run a fixed number of times first, on a list that is padded.
type walkShape struct {
	words int  // in a row, or in one pass over a wide row
	wide  bool // the row is any number of passes long

	leastPlanes, mostPlanes int
	listAhead               int // tight patterns that are listed from each word without a test
	rowsAhead, rowsPerLoop  int // rows that are read before the first test, and between tests
}

var walkShapes = []walkShape{
	{words: 2, leastPlanes: 6, mostPlanes: 8, listAhead: 6, rowsAhead: 6, rowsPerLoop: 4},
	{words: 4, leastPlanes: 7, mostPlanes: 9, listAhead: 5, rowsAhead: 6, rowsPerLoop: 4},
	{words: 8, leastPlanes: 8, mostPlanes: 10, listAhead: 4, rowsAhead: 6, rowsPerLoop: 4},
	{words: 16, leastPlanes: 9, mostPlanes: 11, listAhead: 3, rowsAhead: 5, rowsPerLoop: 3},
	{words: 24, leastPlanes: 10, mostPlanes: 11, listAhead: 3, rowsAhead: 5, rowsPerLoop: 3},
	{words: 16, wide: true, leastPlanes: 10, mostPlanes: 18, listAhead: 2, rowsAhead: 4, rowsPerLoop: 2},
}

// A walkKernel is the twin of moveWalkers for one shape and tier.
//
// A move is one long chain of dependent instructions. It is cut into phases, and each phase runs for
// all walkers before the next begins, so that the processor always sees independent work.
type walkKernel struct {
	walkShape
	avx512 bool
	flips  int // in each move of the loop that is being written

	w    reg.Register     // the walker in hand
	halt operand.LabelRef // returns that walker

	moves   reg.Register // made so far
	vectors byteVectors
	// rare has the code that seldom runs. It follows the loops, whose usual path so takes few jumps.
	rare *[]func()
}

func (k walkKernel) name() string {
	size := fmt.Sprint(64 * k.words)
	tier := "AVX2"
	if k.wide {
		size = "Wide"
	}
	if k.avx512 {
		tier = "AVX512"
	}
	return "move" + size + tier
}

func (k walkKernel) field(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "walker_" + name}, Base: k.w}
}

func (k walkKernel) emit() {
	emit.Function(k.name(), "func(first *byte, limit, flipsPerMove int64) (moves int64, halted *byte)")
	k.w = asm.GP64()
	k.halt = emit.NewLabel("halt")
	k.moves = emit.Zero()
	k.rare = new([]func())
	if k.avx512 {
		k.vectors = newByteVectors()
	}

	if k.avx512 {
		k.phase("List the tight patterns.", k.listTight)
	}
	// Each number of flips has a loop of its own, so that single flips pay nothing for double ones.
	double := emit.NewLabel("double")
	asm.CMPQ(emit.Param("flipsPerMove"), emit.Imm(1))
	asm.JNE(double)
	k.moveLoop(1)
	asm.JMP(k.halt)
	emit.Place(double)
	k.moveLoop(2)

	asm.Comment("Here the walker is the nil that ends the list.")
	emit.Place(k.halt)
	asm.Store(k.moves, asm.Return("moves"))
	asm.Store(k.w, asm.Return("halted"))
	asm.VZEROUPPER()
	asm.RET()
	for _, code := range *k.rare {
		code()
	}
}

func (k walkKernel) moveLoop(flips int) {
	k.flips = flips
	round := emit.Here("round")
	if !k.avx512 {
		k.phase("List the tight patterns.", k.listTight)
	}
	k.phase("Mark and count the flippable weights, unless the walker has arrived.", func() {
		k.haltOnArrival()
		k.findFlippable()
	})
	if k.avx512 {
		k.drawAhead()
	}
	k.phase("Draw the weights and flip them.", k.drawAndFlip)
	if k.avx512 {
		k.phase("Count the slacks up or down, and list the tight patterns.", k.countBytesAndList)
	} else {
		for flip := range flips {
			k.phase("Count the slacks up or down.", func() { k.countPlanes(flip) })
		}
	}
	asm.INCQ(k.moves)
	asm.CMPQ(k.moves, emit.Param("limit"))
	asm.JLT(round)
}

func (k walkKernel) haltOnArrival() {
	asm.TESTQ(emit.Load(k.field("watchedBit")), emit.At(emit.Load(k.field("watched")), 0))
	asm.JNZ(k.halt)
	asm.CMPQ(emit.Load(k.field("tightCount")), k.field("fewest"))
	asm.JLT(k.halt)
}

// chosen addresses a field of one of the move's flips.
func (k walkKernel) chosen(flip int, name string) operand.Mem {
	const chosenFlipBytes = 16
	return k.field("chosen+chosenFlip_" + name).Offset(flip * chosenFlipBytes)
}

// phase runs body for each walker.
func (k walkKernel) phase(purpose string, body func()) {
	asm.Comment(purpose)
	asm.Load(asm.Param("first"), k.w)
	next := emit.Here("walker")
	body()
	asm.MOVQ(k.field("next"), k.w)
	asm.TESTQ(k.w, k.w)
	asm.JNZ(next)
}
