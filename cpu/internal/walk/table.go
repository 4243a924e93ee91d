package walk

import (
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

// A transitionTable holds the states that a walk has met, and the moves between them.
//
// A walker that times out has mostly been circling among a handful of states, and such walkers
// make most of all flips at small N. With the table, a move is one draw and one look-up. The draws
// and the path are the same as without it. Once the table shows that the walker is trapped, its remaining moves matter
// only for its final weights, and are skipped if nobody wants those.
type transitionTable struct {
	known   map[string]state
	states  []stateInfo // by state/slicesPerState
	moves   []move
	targets []state // where each move leads, or nowhere until it has been made
	// sliceTargets cuts the range of a draw into equal slices for each state, and holds the target of those
	// that lie within one move. Unlike the move, the slice can be found before the state is known.
	sliceTargets []state
	misses       int64
	// connected counts the moves whose target is known. If those are all, the walker can never leave the table.
	connected   int
	stepByTable tableStepper
}

// A state is the place of its slices in sliceTargets.
type state uint32

const (
	nowhere state = 0
	// slicesPerState fits evenly on up to six moves.
	slicesPerState = 60
)

type stateInfo struct {
	first, count uint32 // the range of its moves
	weights      string
}

// Limits of a table. A miss costs as much as some dozens of moves by a kernel, and no more than
// one pair flip.
const (
	maxFlipChoices   = 12
	maxDoubleChoices = 5
	maxPairChoices   = 64
	maxTableBytes    = 4 << 20
	freeMisses       = 16
	flipsPerMiss     = 128
)

// reset empties the table, but for the place of the state nowhere.
func (t *transitionTable) reset() {
	if t.known == nil {
		t.known = map[string]state{}
		t.states = make([]stateInfo, 1)
		t.sliceTargets = make([]state, slicesPerState)
	}
	if len(t.moves) > 0 {
		clear(t.known)
	}
	t.states = t.states[:1]
	t.sliceTargets = t.sliceTargets[:slicesPerState]
	t.moves = t.moves[:0]
	t.targets = t.targets[:0]
	t.misses = 0
	t.connected = 0
}

func (t *transitionTable) info(s state) *stateInfo { return &t.states[s/slicesPerState] }

// walkByTable walks by the table for as long as that pays, and reports whether the run is still wanted.
// The walk that it continues started at move number began.
func (w *walker) walkByTable(began, deadline int64) bool {
	t := &w.table
	at := w.locate()
	for at != nowhere && w.moves < deadline {
		var made int64
		var missed int
		at, made, missed = t.follow(at, &w.random, min(deadline-w.moves, w.shape.movesPerMillisecond()))
		w.moves += made
		if !w.stillWanted(made) {
			return false
		}
		if missed < 0 && w.moves < deadline {
			continue
		}
		copy(bytesOf(w.spare), t.info(at).weights)
		w.goTo(w.spare)
		if missed < 0 {
			break
		}
		w.apply(t.moves[int(t.info(at).first)+missed])
		w.moves++
		t.misses++
		if w.shape.move != walk.PairFlip && t.misses > freeMisses+(w.moves-began)/flipsPerMiss {
			break
		}
		from := at
		at = w.locate()
		t.connect(from, missed, at)
		if t.connected == len(t.moves) && w.skipsWhenTrapped {
			w.random.Skip(deadline - w.moves)
			w.moves = deadline
		}
	}
	return true
}

// follow makes up to limit known moves. If it draws a move that is not known yet, it returns that
// move's rank as missed, and -1 otherwise.
func (t *transitionTable) follow(
	at state,
	generator *random.SplitMix,
	limit int64,
) (end state, made int64, missed int) {
	for left := limit; ; left-- {
		at, *generator, left = t.stepByTable(t.sliceTargets, at, *generator, left)
		if left == 0 {
			return at, limit, -1
		}
		from := t.info(at)
		rank := generator.Below(int(from.count))
		next := t.targets[int(from.first)+rank]
		if next == nowhere {
			return at, limit - left, rank
		}
		at = next
	}
}

// A tableStepper makes moves by the slices alone. It stops before a draw whose slice leads nowhere.
type tableStepper func(
	sliceTargets []state,
	at state,
	generator random.SplitMix,
	left int64,
) (state, random.SplitMix, int64)

func stepByTable(
	sliceTargets []state,
	at state,
	generator random.SplitMix,
	left int64,
) (state, random.SplitMix, int64) {
	for ; left > 0; left-- {
		after := generator
		next := sliceTargets[after.Below(slicesPerState)+int(at)]
		if next == nowhere {
			break
		}
		at, generator = next, after
	}
	return at, generator, left
}

// connect notes where the move of that rank leads.
func (t *transitionTable) connect(from state, rank int, to state) {
	first := int(t.info(from).first)
	count := int(t.info(from).count)
	t.targets[first+rank] = to
	if to != nowhere {
		t.connected++
	}
	for slice := (rank*slicesPerState + count - 1) / count; slice < (rank+1)*slicesPerState/count; slice++ {
		t.sliceTargets[int(from)+slice] = to
	}
}

// locate returns the walker's state, adding it to the table if it is new. It returns nowhere where
// the table ends: on arrival, with no move or very many, or when it is full.
func (w *walker) locate() state {
	t := &w.table
	if w.arrived() {
		return nowhere
	}
	if s, ok := t.known[string(bytesOf(w.weights))]; ok {
		return s
	}
	if 12*len(t.moves)+(8*len(w.weights)+5*slicesPerState)*len(t.states) > maxTableBytes {
		return nowhere
	}
	first := len(t.moves)
	t.moves = w.appendMoves(t.moves)
	if len(t.moves) == first {
		return nowhere
	}
	s := state(len(t.sliceTargets))
	info := stateInfo{
		uint32(first),
		uint32(len(t.moves) - first),
		string(bytesOf(w.weights)),
	}
	t.known[info.weights] = s
	t.states = append(t.states, info)
	t.targets = append(
		t.targets,
		make([]state, info.count)...)
	t.sliceTargets = append(
		t.sliceTargets,
		make([]state, slicesPerState)...)
	return s
}

func bytesOf(b model.Bits) []byte { return buffer.Reinterpret[byte](b) }
