package spikingtest

import (
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// decayed returns a trace of pulses one step later.
func decayed(pulse spiking.PulseTrace, trace float32, hits, spikes int) float32 {
	added := float32(float32(hits)*pulse.PerHit) + float32(float32(spikes)*pulse.PerSpike)
	return float32(trace*pulse.Decay) + added
}

// Population runs one seed of the job.
func Population(job model.Population, seed uint64) model.PopulationResult {
	membrane := spiking.PopulationMembrane(&job)
	cells := newCells(spiking.PopulationStartRange(&job), random.Streams{N: job.N, Seed: seed})
	for i := range cells {
		cells[i].refractory = spiking.StartRefractory(&job, i)
		if cells[i].refractory > 0 {
			cells[i].potential = membrane.Reset
		}
	}
	assemblies := spiking.Assemblies(&job, seed)
	isActive := make([][]bool, job.Patterns)
	for mu, assembly := range assemblies {
		isActive[mu] = make([]bool, job.N)
		for _, i := range assembly {
			isActive[mu][i] = true
		}
	}
	patternPulse, commonPulse := spiking.Pulses(&job)
	traces := make([]float32, job.Patterns)
	common := commonPulse.Start

	result := model.PopulationResult{Seed: seed, Counts: make([]uint32, job.Bins()*(job.Patterns+1))}
	bias := make([]float32, job.N)
	for step := range job.Steps() {
		spiking.Bias(&job, bias, assemblies, spiking.Phase{From: step, To: step + 1})
		var fired []int
		for i, input := range bias {
			for mu, trace := range traces {
				if isActive[mu][i] {
					input += trace
				}
			}
			if cells[i].fires(&membrane, input+common, spiking.GaussianNoise()) {
				fired = append(fired, i)
				if i < job.Record {
					result.Spikes = append(result.Spikes, model.Spike{Step: uint32(step), Neuron: uint32(i)})
				}
			}
		}

		counts := result.Counts[step/job.Step.Steps(job.Bin)*(job.Patterns+1):]
		allHits := 0
		for mu := range traces {
			hits := 0
			for _, i := range fired {
				if isActive[mu][i] {
					hits++
				}
			}
			traces[mu] = decayed(patternPulse, traces[mu], hits, len(fired))
			counts[mu] += uint32(hits)
			allHits += hits
		}
		common = decayed(commonPulse, common, allHits, len(fired))
		counts[job.Patterns] += uint32(len(fired))
	}
	return result
}
