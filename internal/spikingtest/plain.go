package spikingtest

import (
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// A cell is one integrate-and-fire neuron.
type cell struct {
	u       float32
	resting int32
	random  model.Xoshiro
}

func newCells(start model.StartRange, streams model.Streams) []cell {
	cells := make([]cell, streams.N)
	for i := range cells {
		cells[i] = cell{u: start.Potential(streams, i), random: streams.NeuronNoise(i)}
	}
	return cells
}

func (c *cell) fires(m *model.Membrane, input float32, noise *model.NoiseTable) bool {
	kick := noise.Draw(c.random.Next())
	if c.resting > 0 {
		c.resting--
		return false
	}
	if c.u = m.Advance(c.u, input, kick); c.u < m.Threshold {
		return false
	}
	c.u, c.resting = m.Reset, m.Refractory
	return true
}

// Neuron runs one seed of the job.
func Neuron(job model.NoisyNeuron, seed uint64) model.NeuronResult {
	random, noise := job.Streams(seed).NeuronNoise(0), model.GaussianNoise()
	var fires func() bool
	if job.Kind == model.HodgkinHuxley {
		axon, state := job.Axon()
		gates := model.NewAxonGates(job.Step)
		fires = func() bool { return axon.Advance(&state, gates, noise.Draw(random.Next())) }
	} else {
		m := job.Membrane()
		c := cell{u: m.Reset, random: random}
		fires = func() bool { return c.fires(&m, model.TraceInput, noise) }
	}
	result, first := model.NeuronResult{Seed: seed}, job.FirstCounted(seed)
	for step := range first + job.Step.Steps(job.Duration) {
		if fires() && step >= first {
			result.Spikes++
		}
	}
	return result
}

// targets lists the neurons that each neuron reaches.
func targets(job model.RandomNetwork, streams model.Streams) [][]int {
	targets := make([][]int, job.N)
	excitatory, inhibitory := job.InDegrees()
	for neuron := range job.N {
		random := streams.Wiring(neuron)
		choose := func(sources [][]int, needed int) {
			for chosen := map[uint64]bool{}; len(chosen) < needed; {
				first, second := model.TwoBelow(random.Next(), uint64(len(sources)))
				for _, source := range []uint64{first, second} {
					if !chosen[source] && len(chosen) < needed {
						chosen[source], sources[source] = true, append(sources[source], neuron)
					}
				}
			}
		}
		choose(targets[:job.Excitatory()], excitatory)
		choose(targets[job.Excitatory():], inhibitory)
	}
	return targets
}

// Network runs one seed of the job.
func Network(job model.RandomNetwork, seed uint64) model.NetworkResult {
	streams, m, steps := model.Streams{N: job.N, Seed: seed}, job.Membrane(), job.Step.Steps
	cells, wiring := newCells(job.StartRange(), streams), targets(job, streams)
	low, high := job.Drives()
	result := model.NetworkResult{Seed: seed, Neurons: make([]model.Intervals, job.N)}
	fired, last := make([][]int, job.Steps()), make([]int, job.N)
	for step := range fired {
		excitation, inhibition := make([]uint16, job.N), make([]uint16, job.N)
		if sent := step - steps(job.Delay); sent >= 0 {
			for _, source := range fired[sent] {
				for _, target := range wiring[source] {
					if source < job.Excitatory() {
						excitation[target]++
					} else {
						inhibition[target]++
					}
				}
			}
		}
		drive, jumps := low, job.Jumps()
		if step >= steps(job.StepAt) && step < steps(job.StepUntil) {
			drive = high
		}
		for i := range cells {
			if !cells[i].fires(&m, jumps.Input(excitation[i], inhibition[i]), drive) {
				continue
			}
			if step >= steps(job.WarmUp) {
				result.Neurons[i].Add(uint32(step - last[i]))
			}
			if i < job.Record {
				result.Spikes = append(result.Spikes, model.Spike{Step: uint32(step), Neuron: uint32(i)})
			}
			fired[step], last[i] = append(fired[step], i), step
		}
		result.Activity = append(result.Activity, uint32(len(fired[step])))
	}
	return result
}

// Population runs one seed of the job.
func Population(job model.Population, seed uint64) model.PopulationResult {
	m, assemblies := job.Membrane(), job.Assemblies(seed)
	cells, noise := newCells(job.StartRange(), model.Streams{N: job.N, Seed: seed}), model.GaussianNoise()
	for i := range cells {
		if cells[i].resting = job.StartRefractory(i); cells[i].resting > 0 {
			cells[i].u = m.Reset
		}
	}
	member := make([][]bool, job.Patterns)
	for mu := range member {
		for i := range job.N {
			member[mu] = append(member[mu], slices.Contains(assemblies[mu], uint32(i)))
		}
	}
	patternPulse, commonPulse := job.Pulses()
	traces, common, inputs := make([]float32, job.Patterns), commonPulse.Start, make([]float32, job.N)
	result := model.PopulationResult{Seed: seed, Counts: make([]uint32, job.Bins()*(job.Patterns+1))}
	for step := range job.Steps() {
		job.Bias(inputs, assemblies, model.Phase{From: step, To: step + 1})
		var fired []int
		for i, input := range inputs {
			for mu, trace := range traces {
				if member[mu][i] {
					input += trace
				}
			}
			if cells[i].fires(&m, input+common, noise) {
				fired = append(fired, i)
			}
		}
		counts := result.Counts[step/job.Step.Steps(job.Bin)*(job.Patterns+1):]
		var allHits uint32
		for mu := range traces {
			hits := uint32(len(slices.DeleteFunc(slices.Clone(fired), func(i int) bool { return !member[mu][i] })))
			traces[mu] = patternPulse.Advance(traces[mu], hits, uint32(len(fired)))
			counts[mu], allHits = counts[mu]+hits, allHits+hits
		}
		common = commonPulse.Advance(common, allHits, uint32(len(fired)))
		counts[job.Patterns] += uint32(len(fired))
	}
	return result
}
