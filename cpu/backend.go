package cpu

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/spinwalk/spinwalk/model"
)

// MaxThreads is the most threads that a backend accepts.
const MaxThreads = 4096

// Options configure a [Backend]. The zero value uses the whole machine as well as it can.
type Options struct {
	// Threads defaults to GOMAXPROCS, which follows the process's CPU affinity and cgroup limit.
	Threads int
	// Tier defaults to the fastest that the processor has.
	Tier Tier
}

// Backend runs jobs on the CPU.
type Backend struct {
	threads int
	tier    Tier
}

// New returns a backend, or a [model.InputError] if this machine cannot meet the options.
func New(options Options) (*Backend, error) {
	b := &Backend{threads: options.Threads, tier: options.Tier}
	if b.threads == 0 {
		b.threads = runtime.GOMAXPROCS(0)
	}
	if b.threads < 0 || b.threads > MaxThreads {
		return nil, model.Invalid("threads is %d, but must be from 1 to %d", b.threads, MaxThreads)
	}
	tiers := Tiers()
	if b.tier == "" {
		b.tier = tiers[len(tiers)-1]
	}
	if !slices.Contains(tiers, b.tier) {
		return nil, model.Invalid("this processor has no tier %q: choose from %v", b.tier, tiers)
	}
	return b, nil
}

// Name implements [model.Backend].
func (b *Backend) Name() string {
	if b.threads == 1 {
		return fmt.Sprintf("cpu (%s, 1 thread)", b.tier)
	}
	return fmt.Sprintf("cpu (%s, %d threads)", b.tier, b.threads)
}

// Walk implements [model.Backend].
func (b *Backend) Walk(ctx context.Context, tasks []model.Task[model.Walk], deliver func(int, model.WalkResult) error) error {
	queue, err := model.NewQueue(tasks, deliver)
	if err != nil {
		return err
	}
	threads := min(uint64(b.threads), queue.Left())
	group, ctx := errgroup.WithContext(ctx)
	for range threads {
		group.Go(func() error {
			c := crew{ctx: ctx, queue: queue, tier: b.tier, rivals: threads - 1}
			return c.work()
		})
	}
	return group.Wait()
}
