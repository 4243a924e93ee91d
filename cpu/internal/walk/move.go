package walk

import (
	"math/bits"

	"github.com/spinwalk/spinwalk/internal/walk"
)

// moveWalkers is the portable [kernel] for single and double flips.
func moveWalkers(first *walker, limit, flipsPerMove int64) (moves int64, halted *walker) {
	for ; moves < limit; moves++ {
		for w := first; w != nil; w = w.next {
			if w.arrived() || int64(w.findFlippable()) < flipsPerMove {
				return moves, w
			}
		}
		for w := first; w != nil; w = w.next {
			// One draw picks both weights of a double flip: the second from what the first leaves of it.
			rank, fraction := bits.Mul64(w.random.Next(), w.choices)
			w.flip(w.flippableWeight(rank))
			if flipsPerMove == 2 {
				other, _ := bits.Mul64(fraction, w.choices-1)
				if other >= rank {
					other++
				}
				w.flip(w.flippableWeight(other))
			}
		}
	}
	return moves, nil
}

// listTight returns the rows of the tight patterns, in order.
func (w *walker) listTight() []uint32 {
	rows := w.tightRows[:0]
	for word, tight := range w.tight[:w.tightWords] {
		for ; tight != 0; tight &= tight - 1 {
			rows = append(rows, uint32(1+64*word+bits.TrailingZeros64(tight)))
		}
	}
	return rows
}

// findFlippable marks and counts the weights whose flip lowers no tight pattern.
func (w *walker) findFlippable() int {
	weights := w.weights
	flippable := w.flippable[:len(weights)]
	before := w.before[:len(weights)]
	copy(flippable, w.inside)
	for _, r := range w.listTight() {
		row := w.row(int(r))[:len(weights)]
		for k, word := range weights {
			flippable[k] &^= row[k] ^ word
		}
	}
	count := 0
	for k, word := range flippable {
		before[k] = uint32(count)
		count += bits.OnesCount64(word)
	}
	w.choices = uint64(count)
	return count
}

// flippableWeight returns the weight with the given rank among those that findFlippable marked.
func (w *walker) flippableWeight(rank uint64) int {
	k := 0
	for span := len(w.weights); span > 1; span -= span / 2 {
		// Arithmetic in place of a branch that would be mispredicted half the time.
		k += span / 2 &^ int((int64(rank)-int64(w.before[k+span/2]))>>63)
	}
	return 64*k + selectBit(w.flippable[k], int(rank)-int(w.before[k]))
}

// selectBit returns the position of the set bit with the given rank.
func selectBit(word uint64, rank int) int {
	for ; rank > 0; rank-- {
		word &= word - 1
	}
	return bits.TrailingZeros64(word)
}

// A move names the weights that it flips. A single flip uses only the first.
type move [2]int32

// appendMoves appends the walker's moves, such that a draw picks number Below(count) of them. It
// appends none if there are too many for the transition table, or if a move takes more than that one draw.
func (w *walker) appendMoves(moves []move) []move {
	if w.shape.move == walk.PairFlip {
		return w.appendPairs(moves)
	}
	choices := uint64(w.findFlippable())
	isDouble := w.shape.move == walk.DoubleFlip
	if choices > maxFlipChoices || isDouble && choices > maxDoubleChoices {
		return moves
	}
	for rank := range choices {
		first := int32(w.flippableWeight(rank))
		if !isDouble {
			moves = append(moves, move{first})
			continue
		}
		// Drawing the second weight from what the first leaves of a draw is the same as drawing one ordered pair.
		for other := range choices {
			if other != rank {
				moves = append(moves, move{first, int32(w.flippableWeight(other))})
			}
		}
	}
	return moves
}

func (w *walker) apply(m move) {
	for _, i := range m[:w.shape.move.Flips()] {
		w.flip(int(i))
	}
}
