package bench

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spinwalk/spinwalk/model"
)

func spikingCases() []Case { return slices.Concat(neuronCases(), checkedSpiking(), timedSpiking()) }

func neuronCases() []Case {
	lif := neuronCase(model.NoisyNeuron{
		Kind: model.IntegrateAndFire, LIF: model.StandardLIF(), Mu: 15, Sigma: 5,
		Step: 0.01, WarmUp: 10, Duration: 1000,
	})
	lif.Typical = true
	lif.Baselines = []Baseline{numpySpiking("lif", 2000, 20_000, 2000*20_000)}
	hodgkinHuxley := neuronCase(model.NoisyNeuron{
		Kind: model.HodgkinHuxley, Mu: 7, Sigma: 3,
		Step: 0.01, WarmUp: 10, Duration: 300,
	})
	hodgkinHuxley.Baselines = []Baseline{numpySpiking("hh", 2000, 5000, 2000*5000)}
	// The number of steps is no multiple of any unrolled loop's length.
	uneven := neuronCase(model.NoisyNeuron{
		Kind: model.IntegrateAndFire, LIF: model.StandardLIF(), Mu: 30, Sigma: 5,
		Step: 0.1, Duration: 100.3,
	})
	uneven.Name += "/uneven"
	uneven.Timed = false
	return []Case{lif, hodgkinHuxley, uneven}
}

// numpySpiking runs that many neurons for that many steps, which are the given units of the case's work.
func numpySpiking(mode string, neurons, steps int, work float64) Baseline {
	return Baseline{
		Command: []string{"spiking_numpy", mode, strconv.Itoa(neurons), strconv.Itoa(steps)},
		Rate:    func(printed map[string]float64) float64 { return work / printed["cpu_seconds"] },
		Target:  2,
	}
}

// checkedSpiking lies on each side of the boundaries of a vector and of both backends' tiles. It compares every spike.
func checkedSpiking() (cases []Case) {
	for _, n := range []int{5, 64, 65, 255, 256, 257, 511, 512, 513, 2000} {
		job := model.BrunelNetwork(n, 5, 2)
		job.J = 0.5
		job.WarmUp, job.Duration = 2, 20
		job.Record = n
		job.EtaHigh = 8
		job.StepAt, job.StepUntil = 7.3, 15
		memory := smallMemory(n)
		memory.Record = n
		cases = append(cases, networkCase(job, "/step", 1), populationCase(memory, 1))
	}

	// All neurons fire within one step.
	volley := model.BrunelNetwork(600, 3, 0)
	volley.Delay = 2.5
	volley.WarmUp, volley.Duration = 0, 6
	volley.Record = 600
	volley.EtaHigh = 1000
	volley.StepUntil = 0.1

	uniform := model.Population{
		N: 200, LIF: model.StandardLIF(), Mu: 10, Sigma: 5, J: 0.4, Synapse: 10, StartRate: 200,
		Step: 0.1, Duration: 30, Bin: 0.1,
	}
	return append(cases, networkCase(volley, "/volley", 1), populationCase(uniform, 2))
}

func timedSpiking() []Case {
	brunel := networkCase(model.BrunelNetwork(12_500, 5, 2), "", 0.01)
	alone := oneSeedAtATime(brunel)
	alone.Seeds = 0.001
	brunel.Timed = true
	brunel.Typical = true
	brunel.Baselines = []Baseline{{
		Command: []string{"brunel_brian2", "5", "2"},
		Rate:    func(printed map[string]float64) float64 { return 1 / printed["loop_seconds"] },
		Target:  15,
	}}
	large := networkCase(model.BrunelNetwork(50_000, 5, 2), "", 0.001)

	job := smallMemory(5000)
	job.Patterns = 10
	job.Activity, job.Offset = 0.1, 0.1
	job.Mu = 10
	job.Duration, job.Bin = 1000, 10
	job.Stimuli = []model.Stimulus{{Start: 200, Stop: 300, Fraction: 0.5, Strength: 15}}
	memory := populationCase(job, 0.01)
	memory.Timed = true
	memory.Typical = true
	memory.Baselines = []Baseline{numpySpiking("memory", 5000, 10_000, 1)}
	return []Case{brunel, alone, large, memory}
}

// oneSeedAtATime returns the case whose seeds run one after another, each on the whole backend.
func oneSeedAtATime(c Case) Case {
	alone := c
	alone.Name += "/alone"
	alone.Run = func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) error {
		for k := range seeds.Count {
			if err := c.Run(ctx, backend, model.Seeds{First: seeds.First + k, Count: 1}, emit); err != nil {
				return err
			}
		}
		return nil
	}
	return alone
}

func smallMemory(n int) model.Population {
	return model.Population{
		N: n, LIF: model.StandardLIF(), Mu: 16, Sigma: 5, J: 0.4, Synapse: 10, Patterns: 4, Activity: 0.2, Offset: 0.2,
		Stimuli: []model.Stimulus{{Pattern: 1, Start: 2, Stop: 10, Fraction: 0.5, Strength: 30, Inhibition: 3}},
		Step:    0.1, Duration: 15, Bin: 0.1,
	}
}

func neuronCase(job model.NoisyNeuron) Case {
	steps := func(model.NeuronResult) float64 { return float64(job.Steps()) }
	return Case{
		Name:  fmt.Sprint("spiking/gain/", job.Kind),
		Run:   jobRunner[model.NoisyNeuron, model.NeuronResult]{job, model.Backend.SpikeNeurons, steps}.run,
		Seeds: 20,
		Unit:  "step",
		Timed: true,
	}
}

func networkCase(job model.RandomNetwork, variant string, seeds float64) Case {
	seconds := func(model.NetworkResult) float64 { return job.Duration / 1000 }
	return Case{
		Name:  fmt.Sprintf("spiking/network/n=%d%s", job.N, variant),
		Run:   jobRunner[model.RandomNetwork, model.NetworkResult]{job, model.Backend.SpikeNetworks, seconds}.run,
		Seeds: seeds,
		Unit:  "network-second",
	}
}

func populationCase(job model.Population, seeds float64) Case {
	name := "memory"
	if job.Patterns == 0 {
		name = "meanfield"
	}
	seconds := func(model.PopulationResult) float64 { return job.Duration / 1000 }
	return Case{
		Name:  fmt.Sprintf("spiking/%s/n=%d", name, job.N),
		Run:   jobRunner[model.Population, model.PopulationResult]{job, model.Backend.SpikePopulations, seconds}.run,
		Seeds: seeds,
		Unit:  "network-second",
	}
}
