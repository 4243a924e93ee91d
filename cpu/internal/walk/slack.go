package walk

import (
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// allMet stands for no row.
const allMet = -1

// present starts to track pattern mu, and returns the row of the edge that it lies beyond, or allMet.
func (w *walker) present(mu int) (unmet int) {
	unmet = allMet
	for row := mu << w.edgeShift; row < (mu+1)<<w.edgeShift; row++ {
		if !w.track(row) {
			unmet = row
		}
	}
	return unmet
}

// track starts to count the slack of one row, and reports whether its constraint is met.
func (w *walker) track(row int) bool {
	for w.drawn <= row {
		w.drawPatterns()
	}
	w.blocks = max(w.blocks, int64(row/blockPatterns+1))
	w.tightWords = max(w.tightWords, int64(row/64+1))

	stability := 2*w.weights.Distance(w.row(1+row)) - int(w.n)
	slack := (stability - w.job.Margin) >> 1
	word, bit := row/64, uint64(1)<<(row%64)
	if w.inBytes {
		w.setSlackInByte(row, slack)
	} else {
		w.setSlackInPlanes(row, slack)
	}
	w.ignored[word] &^= bit
	bytesOf(w.tightLimits)[row] = uint8(w.shape.move.Flips())
	if uint(slack) < uint(w.shape.move.Flips()) {
		w.tight[word] |= bit
	}
	return slack >= 0
}

// ignore stops tracking pattern mu.
func (w *walker) ignore(mu int) {
	for row := mu << w.edgeShift; row < (mu+1)<<w.edgeShift; row++ {
		w.ignored[row/64] |= 1 << (row % 64)
		w.tight[row/64] &^= 1 << (row % 64)
		bytesOf(w.tightLimits)[row] = 0
		w.dropFarRow(row)
	}
}

// flip flips weight i, and counts each slack up or down by one.
func (w *walker) flip(i int) {
	if w.flipsUntilUpdate == 0 {
		w.updateFarRows()
	}
	w.flipsUntilUpdate--
	sign := -(w.weights[i>>6] >> (i & 63) & 1)
	w.weights.Flip(i)
	for word := range int(w.tightWords) {
		down := w.columns[(word/blockWords*int(w.n)+i)*blockWords+word%blockWords] ^ sign
		if w.inBytes {
			w.tight[word] = w.countInBytes(word, down) &^ w.ignored[word]
		} else {
			w.tight[word] = w.countInPlanes(word, down) &^ w.ignored[word]
		}
	}
}

// goTo flips the weights that differ from target. That is no move, and takes no time.
func (w *walker) goTo(target model.Bits) {
	if w.bytesCanWrap() {
		// On the way, learned patterns can be lost, and far rows cannot be updated then.
		distance := int64(target.Distance(w.weights))
		if distance > flipsBetweenUpdates {
			w.jumpTo(target)
			return
		}
		if distance > w.flipsUntilUpdate {
			w.updateFarRows()
		}
	}
	for k, word := range target {
		for differ := word ^ w.weights[k]; differ != 0; differ &= differ - 1 {
			w.flip(64*k + bits.TrailingZeros64(differ))
		}
	}
}

// jumpTo takes the weights of target, and finds all slacks afresh.
func (w *walker) jumpTo(target model.Bits) {
	copy(w.weights, target)
	w.forgetFarRows()
	for word, ignored := range w.ignored[:w.tightWords] {
		w.tight[word] = 0
		for tracked := ^ignored; tracked != 0; tracked &= tracked - 1 {
			w.track(64*word + bits.TrailingZeros64(tracked))
		}
	}
}

// countTight returns the number of tight patterns.
func (w *walker) countTight() int { return model.Bits(w.tight[:w.tightWords]).Count() }

// nearlyLost lists, in order, the patterns that one flip could unlearn or, if flips is 2, that two could.
func (w *walker) nearlyLost(flips int) []int {
	var patterns []int
	for word, ignored := range w.ignored[:w.tightWords] {
		near := ^ignored
		if w.inBytes {
			near &= w.belowInBytes(word, flips)
		} else {
			near &= w.belowInPlanes(word, flips)
		}
		for ; near != 0; near &= near - 1 {
			patterns = append(patterns, (64*word+bits.TrailingZeros64(near))>>w.edgeShift)
		}
	}
	// In a narrow window a pattern can be near both edges.
	return slices.Compact(patterns)
}
