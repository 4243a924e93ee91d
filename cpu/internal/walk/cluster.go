package walk

import (
	"math/bits"
	"unsafe"

	"github.com/spinwalk/spinwalk/model"
)

// A cluster is a table of the states that a walk has met, and of the moves between them.
//
// A walker that times out has mostly been circling among a handful of states, and such walkers
// make most of all flips at small N. With the table, a move is one draw and one look-up. The draws
// and the path are the same as without it.
type cluster struct {
	known   map[string]state
	weights map[uint32]string // by a state's first move
	moves   []move
	leads   []state // where each move leads; the zero state until it has been made
	misses  int64
}

// A state is the range of its moves in the table.
type state struct {
	first, count uint32
}

// Limits of a cluster. A miss costs as much as some dozens of moves by a kernel, and no more than
// one pair flip.
const (
	maxFlipChoices  = 12
	maxPairChoices  = 64
	maxClusterBytes = 4 << 20
	freeMisses      = 16
	flipsPerMiss    = 128
)

func (c *cluster) forget() {
	if c.known == nil {
		c.known, c.weights = map[string]state{}, map[uint32]string{}
	}
	if len(c.moves) > 0 {
		clear(c.known)
		clear(c.weights)
	}
	c.moves, c.leads, c.misses = c.moves[:0], c.leads[:0], 0
}

// circle walks by the table for as long as that pays, and reports whether the run is still wanted.
// The walk that it continues started at move number began.
func (w *walker) circle(began, deadline int64) bool {
	c := &w.cluster
	at := w.locate()
	for at.count > 0 && w.moves < deadline {
		limit := min(deadline-w.moves, w.shape.burst())
		var made int64
		var missed int
		at, made, missed = c.follow(at, &w.random, limit)
		w.moves += made
		if !w.goOn(made) {
			return false
		}
		if missed < 0 && w.moves < deadline {
			continue
		}
		w.goTo(unpack(c.weights[at.first]))
		if missed < 0 {
			break
		}
		w.make(c.moves[missed])
		w.moves++
		c.misses++
		if w.shape.move != model.PairFlip && c.misses > freeMisses+(w.moves-began)/flipsPerMiss {
			break
		}
		at = w.locate()
		c.leads[missed] = at
	}
	return true
}

// follow makes up to limit known moves. If it draws a move that is not known yet, it returns that
// move as missed, and -1 otherwise.
func (c *cluster) follow(at state, random *model.SplitMix, limit int64) (end state, made int64, missed int) {
	r, leads := *random, c.leads
	missed = -1
	for ; made < limit; made++ {
		rank, _ := bits.Mul64(r.Next(), uint64(at.count))
		next := leads[uint64(at.first)+rank]
		if next.count == 0 {
			missed = int(uint64(at.first) + rank)
			break
		}
		at = next
	}
	*random = r
	return at, made, missed
}

// locate returns the walker's state, adding it to the table if it is new. It returns the zero state
// where the table ends: on arrival, with no move or very many, or when it is full.
func (w *walker) locate() state {
	c := &w.cluster
	if w.arrived() {
		return state{}
	}
	if s, ok := c.known[string(bytesOf(w.weights))]; ok {
		return s
	}
	if 16*len(c.moves)+(8*len(w.weights)+64)*len(c.known) > maxClusterBytes {
		return state{}
	}
	first := len(c.moves)
	c.moves = w.appendMoves(c.moves)
	if len(c.moves) == first {
		return state{}
	}
	s, key := state{uint32(first), uint32(len(c.moves) - first)}, string(bytesOf(w.weights))
	c.leads = append(c.leads, make([]state, s.count)...)
	c.known[key], c.weights[s.first] = s, key
	return s
}

func bytesOf(b model.Bits) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&b[0])), 8*len(b)) }

func unpack(key string) model.Bits {
	b := make(model.Bits, len(key)/8)
	copy(bytesOf(b), key)
	return b
}
