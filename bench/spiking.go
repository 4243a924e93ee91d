package bench

import (
	"context"
	"fmt"

	"github.com/spinwalk/spinwalk/model"
)

func spikingCases() []Case {
	lif := model.NoisyNeuron{Kind: model.IntegrateAndFire, LIF: model.StandardLIF(), Mu: 15, Sigma: 5, Step: 0.01, WarmUp: 10, Duration: 1000}
	hh := model.NoisyNeuron{Kind: model.HodgkinHuxley, Mu: 7, Sigma: 3, Step: 0.01, WarmUp: 10, Duration: 300}
	cases := []Case{neuronCase(lif), neuronCase(hh)}

	// Each side of the boundaries of a vector and of both backends' tiles. Every spike is compared.
	for _, n := range []int{5, 64, 65, 255, 256, 257, 511, 512, 513, 2000} {
		job := model.BrunelNetwork(n, 5, 2)
		job.J, job.Duration, job.WarmUp, job.Record = 0.5, 20, 2, n
		job.EtaHigh, job.StepAt, job.StepUntil = 8, 7.3, 15
		cases = append(cases, networkCase(job, "/step", 1), populationCase(smallMemory(n), 1))
	}
	volley := model.BrunelNetwork(600, 3, 0)
	volley.Delay, volley.EtaHigh, volley.StepUntil, volley.Duration, volley.WarmUp, volley.Record = 2.5, 1000, 0.1, 6, 0, 600
	uniform := model.Population{N: 200, LIF: model.StandardLIF(), Mu: 10, Sigma: 5, J: 0.4, Synapse: 10, StartRate: 200, Step: 0.1, Duration: 30, Bin: 0.1}
	cases = append(cases, networkCase(volley, "/volley", 1), populationCase(uniform, 2))

	brunel, lecture := networkCase(model.BrunelNetwork(12_500, 5, 2), "", 0.01), networkCase(model.BrunelNetwork(50_000, 5, 2), "", 0.001)
	brunel.Baselines = []Baseline{{
		Command: []string{"brunel_brian2", "5", "2"}, Target: 15,
		Rate: func(printed map[string]float64) float64 { return 1 / printed["loop_seconds"] },
	}}
	// The seeds of this case run one after another, each on the whole backend.
	alone := brunel
	alone.Name, alone.Baselines, alone.Seeds = brunel.Name+"/alone", nil, 0.001
	alone.Run = func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) (err error) {
		for k := uint64(0); k < seeds.Count && err == nil; k++ {
			err = brunel.Run(ctx, backend, model.Seeds{First: seeds.First + k, Count: 1}, emit)
		}
		return err
	}
	memory := smallMemory(5000)
	memory.Patterns, memory.Activity, memory.Offset, memory.Mu, memory.Duration, memory.Bin = 10, 0.1, 0.1, 10, 1000, 10
	memory.Stimuli = []model.Stimulus{{Start: 200, Stop: 300, Fraction: 0.5, Strength: 15}}
	held := populationCase(memory, 0.01)
	brunel.Timed, held.Timed = true, true
	return append(cases, brunel, alone, lecture, held)
}

func smallMemory(n int) model.Population {
	return model.Population{
		N: n, LIF: model.StandardLIF(), Mu: 16, Sigma: 5, J: 0.4, Synapse: 10, Patterns: 4, Activity: 0.2, Offset: 0.2,
		Stimuli: []model.Stimulus{{Pattern: 1, Start: 2, Stop: 10, Fraction: 0.5, Strength: 30, Inhibition: 3}},
		Step:    0.1, Duration: 15, Bin: 0.1,
	}
}

func neuronCase(job model.NoisyNeuron) Case {
	return Case{
		Name: fmt.Sprint("spiking/gain/", job.Kind), Seeds: 20, Unit: "step", Timed: true,
		Run: runner(job, model.Backend.SpikeNeurons, func(r model.NeuronResult) (uint64, float64) { return r.Seed, float64(job.Steps()) }),
	}
}

func networkCase(job model.RandomNetwork, variant string, seeds float64) Case {
	return Case{
		Name: fmt.Sprintf("spiking/network/n=%d%s", job.N, variant), Seeds: seeds, Unit: "network-second",
		Run: runner(job, model.Backend.SpikeNetworks, func(r model.NetworkResult) (uint64, float64) { return r.Seed, job.Duration / 1000 }),
	}
}

func populationCase(job model.Population, seeds float64) Case {
	name := "memory"
	if job.Patterns == 0 {
		name = "meanfield"
	}
	return Case{
		Name: fmt.Sprintf("spiking/%s/n=%d", name, job.N), Seeds: seeds, Unit: "network-second",
		Run: runner(job, model.Backend.SpikePopulations, func(r model.PopulationResult) (uint64, float64) { return r.Seed, job.Duration / 1000 }),
	}
}
