package walk

import (
	"math/bits"

	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/buffer"
)

// A weight's signature says which of the first tight patterns its flip would lower. A pair can be
// allowed only if its signatures have no bit in common. They are looked up digit by digit.
const (
	digitBits     = 6
	digits        = 5
	signatureBits = digits * digitBits
)

type pairScratch struct {
	signatures []uint32 // by weight
	sorted     []uint32 // the signatures, grouped by their low bits
	order      []int32  // the weight behind each of those
	shared     []uint32 // for each 64 of those, the bits that all have
	counts     []int32
	found      []move
}

func (s *pairScratch) zeroCounts(length int) []int32 {
	s.counts = buffer.Resized(s.counts, length)
	clear(s.counts)
	return s.counts
}

// allowedPairs returns all allowed pairs, each with its lower weight first, in no special order.
//
// Grouping by signature makes each run of 64 weights share about log₂(N/64) bits. Two runs that
// share one hold no pair, which leaves a fraction (64/N)^0.415 to be searched: N^1.585 in all. There
// one weight meets a whole run in five look-ups.
func (w *walker) allowedPairs() []move {
	s := &w.pairs
	w.findSignatures()
	s.group(int(w.n))
	s.found = s.found[:0]
	var clashes [digits][1 << digitBits]uint64
	for run, shared := range s.shared {
		members := s.sorted[64*run : min(64*run+64, len(s.sorted))]
		tabulateClashes(&clashes, members)
		for other := range run + 1 {
			if s.shared[other]&shared != 0 {
				continue
			}
			for k, signature := range s.sorted[64*other : min(64*other+64, len(s.sorted))] {
				const digit = 1<<digitBits - 1
				free := ^(clashes[0][signature&digit] | clashes[1][signature>>digitBits&digit] |
					clashes[2][signature>>(2*digitBits)&digit] | clashes[3][signature>>(3*digitBits)&digit] |
					clashes[4][signature>>(4*digitBits)&digit])
				if free != 0 {
					w.confirm(64*other+k, 64*run, free)
				}
			}
		}
	}
	return s.found
}

// confirm tests candidates against all tight patterns. They are the weight at place at of the
// order, with those at the later places that are marked in free, counted from first.
func (w *walker) confirm(at, first int, free uint64) {
	s := &w.pairs
	for ; free != 0; free &= free - 1 {
		if place := first + bits.TrailingZeros64(free); place > at {
			if i, j := s.order[at], s.order[place]; w.allows(int(i), int(j)) {
				s.found = append(s.found, move{min(i, j), max(i, j)})
			}
		}
	}
}

// findSignatures computes the signatures.
func (w *walker) findSignatures() {
	rows := w.listTight()
	rows = rows[:min(len(rows), signatureBits)]
	s := &w.pairs
	s.signatures = buffer.Resized(s.signatures, 64*len(w.weights))
	for k, word := range w.weights {
		var tile [32]uint64
		for mu, r := range rows {
			tile[mu] = w.rows[int(r)*int(w.rowWords)+k] ^ word
		}
		bitmatrix.TransposeHalves(&tile)
		out := (*[64]uint32)(s.signatures[64*k:])
		for i, both := range &tile {
			out[i] = uint32(both)
			out[32+i] = uint32(both >> 32)
		}
	}
}

// group sorts the n signatures by their low bits.
func (s *pairScratch) group(n int) {
	runs := (n + 63) / 64
	low := uint32(1)<<(bits.Len(uint(runs))+1) - 1
	next := s.zeroCounts(int(low) + 1)
	for _, signature := range s.signatures[:n] {
		next[signature&low]++
	}
	var at int32
	for key, count := range next {
		next[key], at = at, at+count
	}
	s.sorted = buffer.Resized(
		s.sorted,
		n,
	)
	s.order = buffer.Resized(
		s.order,
		n,
	)
	s.shared = buffer.Resized(
		s.shared,
		runs,
	)
	for i, signature := range s.signatures[:n] {
		place := next[signature&low]
		next[signature&low]++
		s.sorted[place], s.order[place] = signature, int32(i)
	}
	for run := range s.shared {
		shared := ^uint32(0)
		for _, signature := range s.sorted[64*run : min(64*run+64, n)] {
			shared &= signature
		}
		s.shared[run] = shared
	}
}

// tabulateClashes marks, for each value of each digit, the members that have one of its bits. The
// places past the last member clash with everything.
func tabulateClashes(clashes *[digits][1 << digitBits]uint64, members []uint32) {
	var tile [32]uint64
	for i, signature := range members {
		tile[i&31] |= uint64(signature) << (i & 32)
	}
	bitmatrix.TransposeHalves(&tile)
	for d := range clashes {
		table := &clashes[d]
		table[0] = ^uint64(0) << len(members)
		for bit := range digitBits {
			having := tile[d*digitBits+bit]
			lower := table[:1<<bit]
			upper := table[1<<bit:][:len(lower)]
			for value, clash := range lower {
				upper[value] = clash | having
			}
		}
	}
}
