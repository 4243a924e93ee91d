package solve

import (
	"context"
	"runtime/debug"

	"golang.org/x/sync/semaphore"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/ram"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/solve"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// mostBudget limits the bytes of all instances at work. A larger instance runs alone.
	mostBudget = 1536 << 20
	// An instance below leastSharedBytes is not worth a second thread, and one above hugeBytes is not left
	// for the garbage collector to find in its own time.
	leastSharedBytes, hugeBytes = 2 << 20, 64 << 20
)

// A Pool shares threads and memory among the workers of one call.
type Pool struct {
	threads int
	budget  int64
	memory  *semaphore.Weighted
}

// NewPool returns a pool of that many threads.
func NewPool(threads int, memory ram.Limits) *Pool {
	budget := min(mostBudget, memory.Shared)
	return &Pool{threads, budget, semaphore.NewWeighted(budget)}
}

// A solver holds the memory for one job.
type solver interface {
	// load takes the patterns of an instance.
	load(ctx context.Context, instance random.Instance)
	// attempt writes the best weights that it finds. It returns early if ctx is done.
	attempt(ctx context.Context, streams random.Streams, best model.Bits) (sweeps int)
}

// Solve runs seeds as one of the given number of workers, until the queue is empty or the run is cancelled.
func (p *Pool) Solve(ctx context.Context, source *queue.Solves, tier isa.Tier, workers int) error {
	task, seeds := source.Take(1)
	for seeds.Count > 0 {
		solverTask := task
		job := &source.Tasks[task].Job
		bytes := Footprint(job)
		// One solver serves for as long as the seeds are of its task.
		err := p.withMemory(ctx, bytes, func() error {
			s := newSolver(job, tier, p.threadsPerSeed(workers, bytes))
			loaded := false
			for seeds.Count > 0 && task == solverTask {
				if !loaded {
					s.load(ctx, solve.Instance(job, seeds.First))
					loaded = job.SharesInstance()
				}
				if err := attemptAndDeliver(ctx, s, source, task, seeds.First); err != nil {
					return err
				}
				task, seeds = source.Take(1)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// attemptAndDeliver also delivers the best weights of a cancelled attempt, if its job asks for that.
func attemptAndDeliver(ctx context.Context, s solver, source *queue.Solves, task int, seed uint64) error {
	job := &source.Tasks[task].Job
	best := packed.New(job.N)
	sweeps := s.attempt(ctx, solve.Streams(job, seed), best)
	cancellation := ctx.Err()
	if cancellation != nil && (!job.KeepUnfinished || sweeps == 0) {
		return cancellation
	}
	if job.KeepUnfinished {
		ctx = context.WithoutCancel(ctx)
	}
	result, err := job.Check(ctx, seed, best)
	if err != nil {
		return err
	}
	result.Sweeps = sweeps
	if err := source.DeliverOne(task, result); err != nil {
		return err
	}
	return cancellation
}

func newSolver(job *model.Solve, tier isa.Tier, threads int) solver {
	switch job.Algorithm {
	case model.AMP:
		return newAMPSolver(job, kernelsFor(tier), threads)
	case model.Anneal:
		return newAnnealSolver(job, vectorAnnealing[tier].forJob(job))
	default:
		return newSBPISolver(job, kernelsFor(tier), threads)
	}
}

// Footprint returns about the bytes that a job's solver holds.
func Footprint(job *model.Solve) int64 {
	patterns := int64(job.Load) * int64(8*packed.Words(job.N))
	if job.Algorithm == model.Anneal {
		return 2*patterns + annealFootprint(job)
	}
	if job.Algorithm == model.AMP {
		patterns *= 2
	}
	return patterns + 48*int64(job.N+job.Load)
}

// withMemory runs work once the budget has room for its memory.
func (p *Pool) withMemory(ctx context.Context, bytes int64, work func() error) error {
	bytes = min(bytes, p.budget)
	if err := p.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	defer p.memory.Release(bytes)
	if bytes > hugeBytes {
		defer debug.FreeOSMemory()
	}
	return work()
}

// threadsPerSeed returns the threads that work on one instance of that many bytes.
func (p *Pool) threadsPerSeed(workers int, bytes int64) int {
	if bytes < leastSharedBytes {
		return 1
	}
	return p.threads / min(workers, int(max(1, p.budget/bytes)))
}
