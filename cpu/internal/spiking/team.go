package spiking

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/spinwalk/spinwalk/cpu/internal/isa"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// wiringBudget is the number of lines, 4 GiB, above which threads share networks.
	wiringBudget = 1 << 26
	// leastShare is the fewest steps of a tile that repay the start of a goroutine.
	leastShare = 30
)

// A Team shares threads among the networks that are running.
type Team struct {
	threads int
	// lines is the size of the largest wiring.
	lines   int
	running atomic.Int64
}

// NewTeam returns a team for the tasks, which need not be valid.
func NewTeam(tasks []model.Task[model.RandomNetwork], threads int) *Team {
	team := &Team{threads: threads, lines: 1}
	for _, task := range tasks {
		team.lines = max(team.lines, wiringLines(min(task.Job.N, model.MaxNetworkNeurons)))
	}
	return team
}

// Networks returns the most networks that should run at once.
func (t *Team) Networks() int { return max(1, min(t.threads, wiringBudget/t.lines)) }

// Work runs networks until the queue is empty or the run is called off.
func (t *Team) Work(ctx context.Context, queue *model.Queue[model.RandomNetwork, model.NetworkResult], tier isa.Tier, _ int) error {
	t.running.Add(1)
	defer t.running.Add(-1)
	wiring := make([]line, t.lines)
	return eachSeed(queue, func(job model.RandomNetwork, seed uint64) (model.NetworkResult, error) {
		return newNetwork(job, seed, wiring, kernelsFor(tier)).run(ctx, t)
	})
}

// split divides the tiles among this network's share of the threads, given the steps that each
// tile is worth. A thread gets the same tiles each time, and so finds them in its cache.
func (t *Team) split(tiles, steps int, work func(from, to int)) {
	parts := max(1, min(t.threads/int(t.running.Load()), tiles, tiles*steps/leastShare))
	var others sync.WaitGroup
	for part := 1; part < parts; part++ {
		others.Go(func() { work(part*tiles/parts, (part+1)*tiles/parts) })
	}
	work(0, tiles/parts)
	others.Wait()
}
