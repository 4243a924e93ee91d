package walk

import (
	"slices"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

// A kernel makes the same number of moves, at most limit, with each walker of a linked list. It
// ends early at the first walker that has arrived or has no move, and returns that walker.
type kernel func(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker)

// A shape is a way of laying out and moving walkers. Walkers of one shape can share a kernel call.
type shape struct {
	move     walk.Move
	rowWords int // the padded length of a row of weights
}

// A row longer than the last of fixedRows is read in passes of passWords.
var fixedRows = []int{2, 4, 8, 16, 24}

const passWords = 16

func shapeOf(job model.Walk) shape {
	words := packed.Words(job.N)
	if i, _ := slices.BinarySearch(fixedRows, words); i < len(fixedRows) {
		return shape{walk.MoveOf(job.Strategy), fixedRows[i]}
	}
	return shape{walk.MoveOf(job.Strategy), (words + passWords - 1) / passWords * passWords}
}

// kernelFor returns the tier's kernel for a shape, and how many walkers it should move at once: as
// many as hide latency, and no more than the caches hold.
func kernelFor(t isa.Tier, s shape) (k kernel, width int) {
	switch {
	case s.move == walk.PairFlip:
		return movePairs, 1
	case t == isa.Portable:
		return moveWalkers, 1
	}
	switch words := s.rowWords; {
	case words <= 8, words <= 16 && t == isa.AVX512:
		width = 6
	case words <= 80:
		width = 4
	case words <= 160:
		width = 3
	case words <= 256:
		width = 2
	default:
		width = 1
	}
	if countsInBytes(t, s) {
		return byteKernel(vectorKernel(t, s)).move, width
	}
	return vectorKernel(t, s), width
}

// countsInBytes reports whether the tier's kernel for a shape wants the slacks in bytes, and not in planes.
func countsInBytes(t isa.Tier, s shape) bool { return t == isa.AVX512 && s.move != walk.PairFlip }

// movesPerMillisecond returns a number of moves that takes a walker of this shape about a millisecond.
func (s shape) movesPerMillisecond() int64 {
	words := int64(s.rowWords)
	if s.move == walk.PairFlip {
		return max(1, 1<<15/(words*words))
	}
	return 1 << 20 / (words + 16)
}
