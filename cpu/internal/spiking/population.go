package spiking

import (
	"context"

	"github.com/spinwalk/spinwalk/internal/parallel"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// leastPopulationTiles is the fewest tiles that repay a thread's wait for the others after each step.
const leastPopulationTiles = 3

// A population is one seed of a job. Its tiles make each step by themselves, and then pool their spikes.
type population struct {
	kernels
	job   *model.Population
	tiles []tile
	parts []populationPart
	noise *spiking.NoiseTable
	// patternsOf lists the patterns that each neuron is active in, and bias has its input from the stimuli.
	patternsOf [][]uint32
	bias       []float32

	patternPulse, commonPulse spiking.PulseTrace
	traces                    []float32
	common                    float32
}

// A populationPart belongs to one tile.
type populationPart struct {
	input inputs
	tree  inputTree
	// memberships lists the tile's lanes that are active in each pattern, by pattern.
	memberships []membership
	// fired lists the neurons that fired in the last step.
	fired []uint32
	_     [80]byte // Neighbouring parts are written by different threads.
}

func newPopulation(job *model.Population, seed uint64, assemblies [][]uint32, k kernels) *population {
	streams := random.Streams{N: job.N, Seed: seed}
	p := &population{
		kernels:    k,
		job:        job,
		tiles:      newTiles(spiking.PopulationMembrane(job), spiking.PopulationStartRange(job), streams),
		parts:      make([]populationPart, tilesFor(job.N)),
		traces:     make([]float32, job.Patterns),
		noise:      spiking.GaussianNoise(),
		patternsOf: spiking.PatternsOf(job, assemblies),
		bias:       make([]float32, tilesFor(job.N)*tileSize),
	}
	p.patternPulse, p.commonPulse = spiking.Pulses(job)
	p.common = p.commonPulse.Start
	for i := range job.N {
		p.tiles[i/tileSize].free[i%tileSize] = spiking.StartRefractory(job, i)
	}
	for mu, assembly := range assemblies {
		for _, i := range assembly {
			part := &p.parts[i/tileSize]
			part.memberships = append(part.memberships, membership{uint16(i % tileSize), uint16(mu)})
		}
	}
	return p
}

func runPopulation(ctx context.Context, job *model.Population, seed uint64, k kernels, budget *ThreadBudget,
) (model.PopulationResult, error) {
	assemblies := spiking.Assemblies(job, seed)
	p := newPopulation(job, seed, assemblies, k)
	result := model.PopulationResult{Seed: seed, Counts: make([]uint32, job.Bins()*(job.Patterns+1))}
	binSteps := job.Step.Steps(job.Bin)
	hits := make([]uint32, job.Patterns)

	var pool parallel.SpinPool
	defer pool.Close()
	var step int
	advanceTiles := func(from, to int) {
		for k := from; k < to; k++ {
			p.advance(k, step)
		}
	}
	for _, phase := range spiking.Phases(job) {
		spiking.Bias(job, p.bias, assemblies, phase)
		for k := range p.parts {
			p.parts[k].tree.build((*inputs)(p.bias[k*tileSize:]), p.parts[k].memberships)
		}
		for step = phase.From; step < phase.To; step++ {
			if err := ctx.Err(); err != nil {
				return result, err
			}
			pool.Ranges(budget.threadsFor(len(p.tiles)/leastPopulationTiles), len(p.tiles), advanceTiles)
			p.poolSpikes(hits, result.Counts[step/binSteps*(job.Patterns+1):])
			result.Spikes = p.appendRecorded(result.Spikes, step)
		}
	}
	return result, nil
}

// advance runs one tile through a step.
func (p *population) advance(k, step int) {
	t, part := &p.tiles[k], &p.parts[k]
	input := (*inputs)(p.bias[k*tileSize:])
	if p.job.Patterns > 0 {
		input = &part.input
		part.tree.findInputs(input, p.traces)
	}
	p.integrate(t, p.noise, input, p.common, int32(step))
	part.fired = part.fired[:0]
	for lane := range t.spikes {
		t.fire(lane, step)
		part.fired = append(part.fired, uint32(k*tileSize+lane))
	}
}

// appendRecorded appends the spikes that the recorded neurons fired in the last step.
func (p *population) appendRecorded(spikes []model.Spike, step int) []model.Spike {
	for k := range tilesFor(p.job.Record) {
		for _, neuron := range p.parts[k].fired {
			if int(neuron) < p.job.Record {
				spikes = append(spikes, model.Spike{Step: uint32(step), Neuron: neuron})
			}
		}
	}
	return spikes
}

// poolSpikes adds the spikes of the last step to a bin's counts, and to the traces. It uses hits as scratch.
func (p *population) poolSpikes(hits, counts []uint32) {
	var spikes, allHits uint32
	clear(hits)
	for k := range p.parts {
		spikes += uint32(len(p.parts[k].fired))
		for _, neuron := range p.parts[k].fired {
			for _, mu := range p.patternsOf[neuron] {
				hits[mu]++
			}
		}
	}
	for mu, count := range hits {
		p.traces[mu] = p.patternPulse.Advance(p.traces[mu], count, spikes)
		counts[mu] += count
		allHits += count
	}
	p.common = p.commonPulse.Advance(p.common, allHits, spikes)
	counts[p.job.Patterns] += spikes
}
