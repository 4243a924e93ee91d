package spiking_test

import (
	"math"
	"slices"
	"testing"

	spikingtest "github.com/spinwalk/spinwalk/internal/conformance/spiking"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// replayAll returns the spikes of a replay of all neurons. It wants each potential to follow from the sample before
// it and the input, unless the neuron is at its reset.
func replayAll(t *testing.T, r spiking.Replay, n, steps int, lif model.LIF, dt model.TimeStep) (spikes []model.Spike) {
	t.Helper()
	decay := math.Exp(-float64(dt) / lif.Tau)
	before := make([]float64, n)
	for step := range steps {
		fired := r.Advance()
		for neuron := range n {
			s := r.Sample(neuron)
			want := decay*before[neuron] + (1-decay)*(s.Input+s.Noise)
			follows := step == 0 || math.Abs(s.Potential-lif.Reset) < 1e-5 || math.Abs(s.Potential-want) < 1e-3
			if !follows || s.Fired != slices.Contains(fired, neuron) {
				t.Fatalf("step %d takes neuron %d from %g to %+v, with the spikes %v",
					step, neuron, before[neuron], s, fired)
			}
			before[neuron] = s.Potential
			if s.Fired {
				spikes = append(spikes, model.Spike{Step: uint32(step), Neuron: uint32(neuron)})
			}
		}
	}
	return spikes
}

func everyNeuron(n int) (neurons []int) {
	for neuron := range n {
		neurons = append(neurons, neuron)
	}
	return neurons
}

func TestAReplayedNetworkFiresTheSameSpikes(t *testing.T) {
	job := model.BrunelNetwork(200, 5, 2)
	job.J, job.Record = 0.8, job.N
	job.Duration, job.WarmUp = 100, 0
	job.EtaHigh, job.StepAt, job.StepUntil = 4, 30, 60
	result := spikingtest.Network(job, 7)
	replay := spiking.ReplayNetwork(&job, &result, everyNeuron(job.N))
	spikes := replayAll(t, replay, job.N, job.Steps(), job.LIF, job.Step)
	if len(spikes) < 500 || !slices.Equal(spikes, result.Spikes) {
		t.Errorf("the replay has %d spikes, which are not the network's %d", len(spikes), len(result.Spikes))
	}
}

func TestAReplayedPopulationFiresTheSameSpikes(t *testing.T) {
	uniform := model.Population{
		N: 100, LIF: model.StandardLIF(), Mu: 15, Sigma: 5, J: 0.3, Synapse: 10, StartRate: 200,
		Step: 0.1, Duration: 100, Bin: 0.1, Record: 100,
	}
	memory := uniform
	memory.StartRate = 0
	memory.Patterns, memory.Activity, memory.Offset = 4, 0.3, 0.2
	memory.Stimuli = []model.Stimulus{{Pattern: 2, Start: 10, Stop: 50, Fraction: 0.5, Strength: 30, Inhibition: 4}}
	for _, job := range []model.Population{uniform, memory} {
		result := spikingtest.Population(job, 7)
		replay := spiking.ReplayPopulation(&job, &result, everyNeuron(job.N))
		spikes := replayAll(t, replay, job.N, job.Steps(), job.LIF, job.Step)
		if len(spikes) < 100 || !slices.Equal(spikes, result.Spikes) {
			t.Errorf("with %d patterns, the %d replayed spikes are not the population's", job.Patterns, len(spikes))
		}
	}
}
