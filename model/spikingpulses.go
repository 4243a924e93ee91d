package model

import (
	"math"
	"slices"
)

// A PulseTrace is the input, in mV a step, that the pulses of past spikes give to a set of neurons.
type PulseTrace struct {
	// Start is the first value. Each spike adds PerSpike, and PerHit for each hit.
	Start, Decay, PerHit, PerSpike float32
}

// Advance returns the value for the next step, after a step with these hits and spikes.
func (t PulseTrace) Advance(value float32, hits, spikes uint32) float32 {
	return float32(value*t.Decay) + (float32(float32(hits)*t.PerHit) + float32(float32(spikes)*t.PerSpike))
}

// Pulses returns the two kinds of trace, which together are the weights without their matrix. Each
// pattern has a trace for its neurons, whose spikes are its hits. The common trace is for all
// neurons, and has the hits of all patterns.
func (j Population) Pulses() (pattern, common PulseTrace) {
	decay, n := j.Step.decay(j.Synapse), float64(j.N)
	pulse := j.perStep(j.J) * (1 - decay) * 1000 / float64(j.Step)
	pattern.Decay, common.Decay = float32(decay), float32(decay)
	if j.Patterns == 0 {
		common.Start, common.PerSpike = float32(j.perStep(j.J*j.StartRate)), float32(pulse/n)
		return pattern, common
	}
	a := float64(j.Active()) / n
	hit := pulse / (n * a * (1 - a))
	pattern.PerHit, pattern.PerSpike = float32(hit), float32(-a*hit)
	common.PerHit, common.PerSpike = float32(-j.Offset*hit), float32(j.Offset*float64(j.Patterns)*a*hit)
	return pattern, common
}

// A Phase is the steps From up to To, in which no stimulus begins or ends.
type Phase struct{ From, To int }

// Phases divides the run into phases.
func (j Population) Phases() []Phase {
	edges := []int{0, j.Steps()}
	for _, s := range j.Stimuli {
		edges = append(edges, j.Step.Steps(s.Start), j.Step.Steps(s.Stop))
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	phases := make([]Phase, len(edges)-1)
	for k := range phases {
		phases[k] = Phase{edges[k], edges[k+1]}
	}
	return phases
}

// Bias writes into dst the input, in mV a step, that the stimuli give each neuron in a phase.
func (j Population) Bias(dst []float32, assemblies [][]uint32, phase Phase) {
	clear(dst)
	for _, s := range j.Stimuli {
		if phase.From < j.Step.Steps(s.Start) || phase.From >= j.Step.Steps(s.Stop) {
			continue
		}
		lower, raise := float32(j.perStep(s.Inhibition)), float32(j.perStep(s.Inhibition+s.Strength))
		for i := range dst[:j.N] {
			dst[i] -= lower
		}
		for _, i := range assemblies[s.Pattern][:int(math.Round(s.Fraction*float64(j.Active())))] {
			dst[i] += raise
		}
	}
}
