package walk

import (
	"context"
	"iter"
	"slices"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/model"
)

// batchSize is the number of results that a group delivers under one lock.
const batchSize = 64

// A walkerGroup is the walkers of one thread. The active ones all have the same shape.
type walkerGroup struct {
	ctx          context.Context
	source       *queue.Walks
	tier         isa.Tier
	otherThreads uint64

	shape  shape
	kernel kernel
	width  int

	active, idle []*activeWalker
	waiting      *seedRef // taken from the queue, but of another shape than the active walkers

	finished           []queue.Delivery[model.WalkResult]
	movesSinceDelivery int64
	err                error
}

// A seedRef names a seed of one of the queue's tasks.
type seedRef struct {
	task int
	seed uint64
}

// An activeWalker is a walker with the coroutine that runs its strategy.
type activeWalker struct {
	walker
	task int
	// resume runs the strategy until it needs moves (true) or has its result (false).
	resume func() (needsMoves, alive bool)
	stop   func()
}

// Work runs seeds on the calling thread, one of the given number, until the queue is empty or the
// run is cancelled.
func Work(ctx context.Context, source *queue.Walks, tier isa.Tier, threads int) error {
	g := &walkerGroup{ctx: ctx, source: source, tier: tier, otherThreads: uint64(threads - 1)}
	defer func() {
		for _, w := range slices.Concat(g.active, g.idle) {
			w.stop()
		}
	}()
	for g.err == nil {
		if g.startSeed() {
			continue
		}
		if len(g.active) == 0 {
			break
		}
		g.advance()
	}
	if err := g.flush(); err != nil {
		return err
	}
	return g.err
}

// startSeed starts the next seed if there is room for it.
func (g *walkerGroup) startSeed() bool {
	busy := len(g.active)
	// The last seeds are better spread over the threads than interleaved on one.
	if busy > 0 && (busy >= g.width || g.waiting != nil || g.source.Left() <= uint64(busy)*g.otherThreads) {
		return false
	}
	var next seedRef
	if g.waiting != nil {
		next, g.waiting = *g.waiting, nil
	} else if task, seeds := g.source.Take(1); seeds.Count == 1 {
		next = seedRef{task, seeds.First}
	} else {
		return false
	}
	job := &g.source.Tasks[next.task].Job
	if s := shapeOf(*job); s != g.shape {
		if busy > 0 {
			g.waiting = new(next)
			return false
		}
		g.shape = s
		g.kernel, g.width = kernelFor(g.tier, s)
	}
	w := g.idleWalker()
	w.task = next.task
	w.assign(job, next.seed, g.tier)
	g.active = append(g.active, w)
	g.resume(busy)
	g.stillWanted(1)
	return true
}

// idleWalker returns a walker without a seed, which is a new one if there is none.
func (g *walkerGroup) idleWalker() *activeWalker {
	if last := len(g.idle) - 1; last >= 0 {
		w := g.idle[last]
		g.idle = g.idle[:last]
		return w
	}
	w := new(activeWalker)
	w.stillWanted = g.stillWanted
	w.table.stepByTable = tableStepperFor(g.tier)
	w.resume, w.stop = iter.Pull(func(yield func(bool) bool) {
		w.awaitMoves = func() bool { return yield(true) }
		w.run()
		for yield(false) {
			w.run()
		}
	})
	return w
}

// advance moves all walkers until one of them needs its strategy again.
func (g *walkerGroup) advance() {
	limit := g.shape.movesPerMillisecond()
	var first *walker
	for _, w := range g.active {
		limit = min(limit, w.moveBudget)
		w.next, first = first, &w.walker
	}
	moves, halted := g.kernel(first, limit, int64(g.shape.move.Flips()))
	for i := len(g.active) - 1; i >= 0; i-- {
		w := g.active[i]
		w.moves += moves
		w.moveBudget -= moves
		w.halted = halted == &w.walker
		if w.halted || w.moveBudget == 0 {
			g.resume(i)
		}
	}
	g.stillWanted(moves)
}

// resume resumes the strategy of the i-th active walker, and collects its result if it ends.
func (g *walkerGroup) resume(i int) {
	w := g.active[i]
	if needsMoves, _ := w.resume(); needsMoves {
		return
	}
	g.active = slices.Delete(g.active, i, i+1)
	g.idle = append(g.idle, w)
	// A walker that was cancelled has no result.
	if g.err == nil {
		g.finished = append(g.finished, queue.Delivery[model.WalkResult]{Task: w.task, Result: w.result})
	}
}

// stillWanted is called at least every few milliseconds, with the moves made since. It delivers results
// that are due, and reports whether the run is still wanted.
func (g *walkerGroup) stillWanted(moves int64) bool {
	if g.err == nil {
		g.err = g.ctx.Err()
	}
	g.movesSinceDelivery += moves
	if g.err == nil && (len(g.finished) >= batchSize || g.movesSinceDelivery >= 8*g.shape.movesPerMillisecond()) {
		g.err = g.flush()
	}
	return g.err == nil
}

func (g *walkerGroup) flush() error {
	g.movesSinceDelivery = 0
	if len(g.finished) == 0 {
		return nil
	}
	err := g.source.Deliver(g.finished)
	g.finished = g.finished[:0]
	return err
}
