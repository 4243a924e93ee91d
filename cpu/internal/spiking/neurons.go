package spiking

import (
	"context"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/queue"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// checkEvery is the number of steps between looks at the context.
const checkEvery = 1024

// A neuronBatch is the seeds of one job of lone neurons, one in each lane.
type neuronBatch interface {
	// advance makes one step with all lanes, and passes their spikes to the counter.
	advance(step int, counter *spikeCounter)
}

// A spikeCounter counts each lane's spikes within that lane's time.
type spikeCounter struct {
	firstSteps []int
	duration   int
	spikes     []int
}

func (c *spikeCounter) add(lane, step int) {
	if step >= c.firstSteps[lane] && step < c.firstSteps[lane]+c.duration {
		c.spikes[lane]++
	}
}

// WorkNeurons runs lone neurons on the calling thread, one of the given number, until the queue is empty or the run is
// cancelled.
func WorkNeurons(ctx context.Context, source *queue.Neurons, tier isa.Tier, threads int) error {
	for {
		// A thread takes its share of what is left, in whole vectors of eight.
		task, seeds := source.Take(min(tileSize, source.Left()/uint64(8*threads)*8+8))
		if seeds.Count == 0 {
			return nil
		}
		spikes, err := countSpikes(ctx, &source.Tasks[task].Job, seeds, kernelsFor(tier))
		if err != nil {
			return err
		}
		results := make([]queue.Delivery[model.NeuronResult], seeds.Count)
		for lane := range results {
			results[lane].Task = task
			results[lane].Result = model.NeuronResult{Seed: seeds.First + uint64(lane), Spikes: spikes[lane]}
		}
		if err := source.Deliver(results); err != nil {
			return err
		}
	}
}

func countSpikes(ctx context.Context, job *model.NoisyNeuron, seeds model.Seeds, k kernels) ([]int, error) {
	counter := &spikeCounter{duration: job.Step.Steps(job.Duration), spikes: make([]int, seeds.Count)}
	var generators []random.Xoshiro
	for seed := seeds.First; seed < seeds.First+seeds.Count; seed++ {
		counter.firstSteps = append(counter.firstSteps, spiking.FirstCounted(job, seed))
		generators = append(generators, spiking.NeuronStreams(seed).NeuronNoise(0))
	}
	var batch neuronBatch
	if job.Kind == model.HodgkinHuxley {
		batch = newAxonBatch(job, generators, k)
	} else {
		batch = newMembraneBatch(job, generators, k)
	}
	for step := range job.Steps() {
		if step%checkEvery == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		batch.advance(step, counter)
	}
	return counter.spikes, nil
}

// A membraneBatch is integrate-and-fire neurons.
type membraneBatch struct {
	kernels
	tile    *tile
	noise   *spiking.NoiseTable
	noInput *inputs
}

func newMembraneBatch(job *model.NoisyNeuron, generators []random.Xoshiro, k kernels) *membraneBatch {
	t := &tile{tileConstants: tileConstants{size: len(generators), membrane: spiking.NeuronMembrane(job)}}
	for lane, generator := range generators {
		t.place(lane, t.membrane.Reset, generator)
	}
	return &membraneBatch{kernels: k, tile: t, noise: spiking.GaussianNoise(), noInput: new(inputs)}
}

func (b *membraneBatch) advance(step int, counter *spikeCounter) {
	b.integrate(b.tile, b.noise, b.noInput, spiking.TraceInput, int32(step))
	for lane := range b.tile.spikes {
		b.tile.fire(lane, step)
		counter.add(lane, step)
	}
}
