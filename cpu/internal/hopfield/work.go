package hopfield

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/parallel"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// Results are delivered under one lock, in batches of this size or age.
const (
	deliverySize  = 64
	deliveryDelay = 10 * time.Millisecond
)

// A Pool runs the seeds of one call. It shares a seed's probes among the threads that have no seed.
type Pool[J model.Job, P any] struct {
	threads int
	kind    networkKind[J, P]
}

// A networkKind is what differs between binary and rate networks.
type networkKind[J, P any] interface {
	// Build makes n the network of a seed, and returns the number of its probes.
	Build(ctx context.Context, n *network, job *J, seed uint64) (probes int, err error)
	NewRunner() runner[J, P]
}

// A runner runs a batch of probes, from number first on, with buffers of its own.
type runner[J, P any] interface {
	Run(ctx context.Context, n *network, job *J, first int, results []P) error
}

// Work runs seeds on the calling thread, one of the given number, until the queue is empty or the run is cancelled.
func (p *Pool[J, P]) Work(ctx context.Context, source *queue.Queue[J, model.Probed[P]], tier isa.Tier, workers int,
) error {
	n := &network{kernels: kernelsOf(tier), ctx: ctx}
	runners := make([]runner[J, P], whole.CeilDiv(p.threads, workers))
	for i := range runners {
		runners[i] = p.kind.NewRunner()
	}
	var finished []queue.Delivery[model.Probed[P]]
	var lastDelivery time.Time
	for task, seeds := source.Take(1); seeds.Count > 0; task, seeds = source.Take(1) {
		probes, err := p.runSeed(ctx, runners, n, &source.Tasks[task].Job, seeds.First)
		if err != nil {
			// What was finished before is kept.
			if refusal := source.Deliver(finished); refusal != nil {
				return refusal
			}
			return err
		}
		result := model.Probed[P]{Seed: seeds.First, Probes: probes}
		finished = append(finished, queue.Delivery[model.Probed[P]]{Task: task, Result: result})
		if len(finished) == deliverySize || time.Since(lastDelivery) > deliveryDelay {
			if err := source.Deliver(finished); err != nil {
				return err
			}
			finished = finished[:0]
			lastDelivery = time.Now()
		}
	}
	return source.Deliver(finished)
}

func (p *Pool[J, P]) runSeed(ctx context.Context, runners []runner[J, P], n *network, job *J, seed uint64,
) ([]P, error) {
	probes, err := p.kind.Build(ctx, n, job, seed)
	if err != nil {
		return nil, err
	}
	// A cancelled build leaves the network unfinished.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	results := make([]P, probes)
	batchSize := min(n.batchSize(), whole.CeilDiv(probes, len(runners)))
	if batchSize == probes {
		return results, runners[0].Run(ctx, n, job, 0, results)
	}
	var taken atomic.Int64
	return results, parallel.Run(ctx, min(len(runners), probes), func(ctx context.Context, thread int) error {
		for {
			first := int(taken.Add(int64(batchSize))) - batchSize
			if first >= probes {
				return nil
			}
			batch := results[first:min(first+batchSize, probes)]
			if err := runners[thread].Run(ctx, n, job, first, batch); err != nil {
				return err
			}
		}
	})
}
