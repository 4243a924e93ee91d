package spiking

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/model"
)

// wiringBudget is the number of lines, 4 GiB, above which threads share networks.
const wiringBudget = 1 << 26

// A ThreadBudget shares threads among the networks or populations that are running. Threads without a seed of their
// own help the others.
type ThreadBudget struct {
	threads, cores int
	running        atomic.Int64
}

// NewThreadBudget returns a budget of that many threads.
func NewThreadBudget(threads int) *ThreadBudget {
	return &ThreadBudget{threads: threads, cores: runtime.GOMAXPROCS(0)}
}

// threadsFor returns the threads for one seed, given the most that its work repays.
func (b *ThreadBudget) threadsFor(worthwhile int) int {
	return max(1, min(b.threads/int(b.running.Load()), b.cores, worthwhile))
}

// MostNetworks returns the most of the tasks' networks that should run at once.
func MostNetworks(tasks []model.Task[model.RandomNetwork]) int {
	return max(1, wiringBudget/mostLines(tasks))
}

func mostLines(tasks []model.Task[model.RandomNetwork]) (lines int) {
	for _, task := range tasks {
		lines = max(lines, wiringLines(task.Job.N))
	}
	return lines
}

// WorkNetworks runs networks until the queue is empty or the run is cancelled.
func (b *ThreadBudget) WorkNetworks(ctx context.Context, source *queue.Networks, tier isa.Tier, _ int) error {
	wiring := make([]line, mostLines(source.Tasks))
	return eachSeed(b, source, func(job *model.RandomNetwork, seed uint64) (model.NetworkResult, error) {
		return newNetwork(*job, seed, wiring, kernelsFor(tier)).run(ctx, b)
	})
}

// WorkPopulations runs populations until the queue is empty or the run is cancelled.
func (b *ThreadBudget) WorkPopulations(ctx context.Context, source *queue.Populations, tier isa.Tier, _ int) error {
	return eachSeed(b, source, func(job *model.Population, seed uint64) (model.PopulationResult, error) {
		return runPopulation(ctx, job, seed, kernelsFor(tier), b)
	})
}

func eachSeed[J model.Job, R any](b *ThreadBudget, source *queue.Queue[J, R], run func(*J, uint64) (R, error)) error {
	b.running.Add(1)
	defer b.running.Add(-1)
	for task, seeds := source.Take(1); seeds.Count > 0; task, seeds = source.Take(1) {
		result, err := run(&source.Tasks[task].Job, seeds.First)
		if err != nil {
			return err
		}
		if err := source.DeliverOne(task, result); err != nil {
			return err
		}
	}
	return nil
}
