package walk

import (
	"math"
	"math/bits"
	"slices"
)

// AVX-512 counts 64 slacks in one instruction if each is a byte. A byte holds its slack modulo 256, which tells every
// slack from a tight one up to about N=500. Beyond that, a slack further from 0 than farSlack is stored as ±farSlack
// and noted in a list, which is brought up to date before the byte can wrap round to 0 or 1.
const (
	farSlack            = 127
	flipsBetweenUpdates = 125
)

// A farRow is a row whose byte does not show its slack, since that is negative or above farSlack.
type farRow struct {
	row int32
	// slack is that at the last update.
	slack int32
}

func (f farRow) byteAtUpdate() uint8 { return uint8(min(max(f.slack, -farSlack), farSlack)) }

func (w *walker) bytesOf(word int) *[64]uint8 { return (*[64]uint8)(bytesOf(w.slack)[64*word:]) }

func (w *walker) byteOf(row int32) *uint8 { return &bytesOf(w.slack)[row] }

func (w *walker) forgetFarRows() {
	w.farRows = w.farRows[:0]
	w.flipsUntilUpdate = math.MaxInt64
	if w.bytesCanWrap() {
		w.flipsUntilUpdate = flipsBetweenUpdates
	}
}

func (w *walker) bytesCanWrap() bool { return w.inBytes && w.planes > 8 }

func (w *walker) setSlackInByte(row, slack int) {
	*w.byteOf(int32(row)) = uint8(slack)
	if w.bytesCanWrap() && (slack < 0 || slack > farSlack) {
		far := farRow{int32(row), int32(slack)}
		*w.byteOf(far.row) = far.byteAtUpdate()
		w.farRows = append(w.farRows, far)
	}
}

func (w *walker) dropFarRow(row int) {
	w.farRows = slices.DeleteFunc(w.farRows, func(far farRow) bool { return int(far.row) == row })
}

// updateFarRows makes the bytes good for flipsBetweenUpdates more flips.
func (w *walker) updateFarRows() {
	w.flipsUntilUpdate = flipsBetweenUpdates
	// Only the row that the walker is learning can have a negative slack.
	unmet := -1
	listed := w.farRows
	w.farRows = w.farRows[:0]
	for _, far := range listed {
		change := int8(*w.byteOf(far.row) - far.byteAtUpdate())
		slack := int(far.slack) + int(change)
		w.setSlackInByte(int(far.row), slack)
		if slack < 0 {
			unmet = int(far.row)
		}
	}
	for word, ignored := range w.ignored[:w.tightWords] {
		for above := aboveFarSlack(w.slack[8*word:]) &^ ignored; above != 0; above &= above - 1 {
			if row := 64*word + bits.TrailingZeros64(above); row != unmet {
				w.setSlackInByte(row, int(*w.byteOf(int32(row))))
			}
		}
	}
}

// aboveFarSlack marks those of the first 64 bytes whose highest bit is set.
func aboveFarSlack(bytes []uint64) (above uint64) {
	const highBits, gather = 0x8080808080808080, 0x0002040810204081
	for k, eight := range (*[8]uint64)(bytes) {
		above |= eight & highBits * gather >> 56 << (8 * k)
	}
	return above
}

// countInBytes is the twin of countInPlanes.
func (w *walker) countInBytes(word int, down uint64) uint64 {
	slacks := w.bytesOf(word)
	for k := range slacks {
		slacks[k] += 1 - 2*uint8(down>>k&1)
	}
	return w.belowInBytes(word, w.shape.move.Flips())
}

// belowInBytes is the twin of belowInPlanes.
func (w *walker) belowInBytes(word, limit int) (below uint64) {
	for k, slack := range w.bytesOf(word) {
		below |= uint64(int(slack)-limit) >> 63 << k
	}
	return below
}

// A byteKernel is a kernel in assembly that counts slacks in bytes. It leaves its caller to advance the generators.
type byteKernel kernel

// move ends the kernel's call before any walker's far rows are due.
func (k byteKernel) move(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker) {
	for w := first; w != nil; w = w.next {
		if w.flipsUntilUpdate < flipsBetweenUpdates/4 {
			w.updateFarRows()
		}
		limit = min(limit, w.flipsUntilUpdate>>(flipsPerMove-1))
	}
	moves, halted = k(first, limit, flipsPerMove)
	for w := first; w != nil; w = w.next {
		w.flipsUntilUpdate -= moves * flipsPerMove
		w.random.Skip(moves)
	}
	return moves, halted
}
