package walk

import (
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// Patterns come in blocks of one 256-bit vector.
	blockWords    = 4
	blockPatterns = 64 * blockWords
	// listPadding is how far kernels may read and write past the end of the tight list.
	listPadding = 64
)

// A walker is the state of one seed.
//
// A pattern's slack is ⌊(stability − margin)/2⌋. It is learned at a slack of 0 or more, a flip
// changes its slack by one, and it is tight if one move could unlearn it. In a symmetric window
// the kernels see each pattern as two, itself and its negation; [walk.EdgeShift] explains that.
type walker struct {
	// Kernels use the fields down to the blank line, in assembly through go_asm.h.
	next       *walker
	random     random.SplitMix
	n          int64
	rowWords   int64
	planes     int64
	blocks     int64   // blocks that hold a presented pattern
	tightWords int64   // words of tight that hold a presented pattern
	watched    *uint64 // the walker has arrived if *watched&watchedBit != 0,
	watchedBit uint64  // or if fewer than fewest patterns are tight
	fewest     int64
	oddIsLoose uint64 // all ones if a slack of 1 is not tight, else 0
	choices    uint64 // flippable weights
	// The assembly passes these between the phases of a move: the length of the tight list, the
	// unused part of the draw, and the first weight's rank, and the weights to flip.
	tightCount, fraction, chosenRank uint64        //nolint:unused // Used in assembly.
	chosen                           [2]chosenFlip //nolint:unused // Used in assembly.
	// rows holds the weights, then each pattern negated. So a pattern's row differs from the
	// weights where a flip would lower its stability, and row 0 stands for a pattern that forbids
	// nothing.
	rows []uint64
	// columns holds the same pattern bits by block, weight and pattern.
	columns []uint64
	// slack holds the slacks in planes, by block, plane and row, or if inBytes is set in a byte for each row.
	slack []uint64
	// ignored and tight have a bit for each pattern. An ignored pattern is never tight.
	ignored, tight []uint64
	// tightLimits has a byte for each row: the slack below which it is tight, or 0 if it is ignored.
	tightLimits []uint64
	tightRows   []uint32
	// inside and flippable have a bit for each weight.
	inside, flippable []uint64
	// before counts the flippable weights in all words before each word.
	before []uint32

	job       *model.Walk
	goal      int
	edgeShift int
	moveLimit int64
	streams   random.Streams
	shape     shape
	weights   model.Bits // row 0
	teacher   model.Bits // nil without a teacher
	drawn     int        // patterns in rows and columns
	moves     int64
	result    model.WalkResult

	inBytes          bool
	farRows          []farRow
	flipsUntilUpdate int64

	// skipsWhenTrapped says that nothing depends on the weights at which the present walk would time out.
	skipsWhenTrapped bool

	moveBudget  int64 // the moves that the strategy is waiting for
	halted      bool  // a kernel stopped at this walker
	awaitMoves  func() (wanted bool)
	stillWanted func(moves int64) (wanted bool)

	best, spare model.Bits // scratch for maximise and for walkByTable
	table       transitionTable
	pairs       pairScratch
}

// A chosenFlip is the address of a weight's first column, which lasts for one move, and all ones if it was +1.
type chosenFlip struct{ column, sign uint64 } //nolint:unused // Used in assembly.

// assign gives the walker a new seed.
func (w *walker) assign(job *model.Walk, seed uint64, tier isa.Tier) {
	w.job = job
	w.streams = walk.Streams(job, seed)
	w.shape = shapeOf(*job)
	w.edgeShift = walk.EdgeShift(job)
	w.goal = walk.PatternGoal(job)
	w.moveLimit = walk.MoveLimit(job)
	if w.n != int64(job.N) {
		w.resize(job.N)
	}
	w.planes = int64(max(minPlanes, walk.SlackBits(job)))
	w.inBytes = countsInBytes(tier, w.shape)
	w.oddIsLoose = 0
	if w.shape.move == walk.SingleFlip {
		w.oddIsLoose = ^uint64(0)
	}
	w.teacher = nil
	if job.Teacher {
		w.teacher = packed.New(job.N)
		w.streams.Teacher(w.teacher)
	}
	w.random = w.streams.Moves()
	w.drawn = 0
	w.moves = 0
	w.result = model.WalkResult{Seed: seed, N: job.N, Packed: packed.New(job.N)}
}

func (w *walker) resize(n int) {
	words := w.shape.rowWords
	w.n, w.rowWords = int64(n), int64(words)
	w.inside = extend(nil, words)
	w.flippable = extend(nil, words)
	model.Bits(w.inside).Negate(n)
	// The kernels store whole vectors from the second count on, which must not straddle cache lines. Under
	// AVX-512 they keep their next draws in the first line.
	w.before = buffer.Aligned[uint32](32 + words + 16)[31:]
	w.best = packed.New(n)
	w.spare = packed.New(n)
	w.rows = nil
	w.columns = nil
	w.slack = nil
	w.ignored = nil
	w.tight = nil
	w.tightLimits = nil
	w.reserve(1)
}

// reserve makes room for the given number of blocks of patterns.
func (w *walker) reserve(blocks int) {
	old := len(w.ignored)
	if blocks*blockWords <= old {
		return
	}
	w.rows = extend(w.rows, (1+blocks*blockPatterns)*int(w.rowWords))
	w.weights = w.rows[:packed.Words(int(w.n))]
	w.columns = extend(w.columns, blocks*int(w.n)*blockWords)
	w.slack = extend(w.slack, blocks*maxPlanes*blockWords)
	w.ignored = extend(w.ignored, blocks*blockWords)
	w.tight = extend(w.tight, blocks*blockWords)
	w.tightLimits = extend(w.tightLimits, blocks*blockPatterns/8)
	for k := old; k < len(w.ignored); k++ {
		w.ignored[k] = ^uint64(0)
	}
	w.tightRows = buffer.Aligned[uint32](blocks*blockPatterns + listPadding)
}

// extend lengthens a slice with zeros, keeping it at the start of a cache line.
func extend(old []uint64, length int) []uint64 {
	if length <= cap(old) {
		return old[:length]
	}
	fresh := buffer.Aligned[uint64](length + len(old)/4)
	copy(fresh, old)
	return fresh[:length]
}

// start forgets all patterns and takes the random weights for the given number of restarts.
func (w *walker) start(restarts int) {
	w.streams.Start(w.weights, restarts)
	for k := range w.ignored {
		w.ignored[k], w.tight[k] = ^uint64(0), 0
	}
	clear(w.tightLimits)
	w.blocks, w.tightWords = 1, 1
	w.forgetFarRows()
}

// run follows the job's strategy to its end, and fills in the result.
func (w *walker) run() {
	w.start(0)
	switch walk.ProtocolOf(w.job.Strategy) {
	case walk.Sequential:
		w.learnInOrder(0)
	case walk.Maximising:
		w.maxStability()
	case walk.Relearning:
		w.walkLearning()
	}
	w.result.Moves = w.moves
	if w.job.OmitWeights {
		w.result.Packed = nil
	}
	w.result.Flips = w.moves * int64(w.shape.move.Flips())
}

// keepResult makes the present weights, which satisfy the first learned patterns, the result.
func (w *walker) keepResult(learned int, stop model.Stop) {
	w.result.Learned = learned
	w.result.Reached = learned
	w.result.Stop = stop
	copy(w.result.Packed, w.weights)
}
