package spikingtest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/spinwalk/spinwalk/internal/digest"
	"github.com/spinwalk/spinwalk/model"
)

// The digests of the plain results guard the streams, and the constants that backends share.
const (
	neuronDigest     = "246412a2a9b3ed28"
	networkDigest    = "021b16af7b04f124"
	populationDigest = "220a837680b59faf"
)

// Conform holds a backend to the plain versions.
func Conform(t *testing.T, backend model.Backend) {
	t.Helper()
	t.Run("neurons", func(t *testing.T) {
		tasks := neuronTasks()
		conform(
			t,
			tasks,
			backend.SpikeNeurons,
			Neuron,
			func(r model.NeuronResult) uint64 { return r.Seed },
			neuronDigest,
		)
		tasks[0].Job.Duration = 1e6
		stop(t, tasks[:1], backend.SpikeNeurons)
	})
	t.Run("networks", func(t *testing.T) {
		tasks := networkTasks()
		conform(
			t,
			tasks,
			backend.SpikeNetworks,
			Network,
			func(r model.NetworkResult) uint64 { return r.Seed },
			networkDigest,
		)
		tasks[0].Job.Duration = 1e5
		stop(t, tasks[:1], backend.SpikeNetworks)
	})
	t.Run("populations", func(t *testing.T) {
		tasks := populationTasks()
		conform(
			t,
			tasks,
			backend.SpikePopulations,
			Population,
			func(r model.PopulationResult) uint64 { return r.Seed },
			populationDigest,
		)
		tasks[0].Job.Duration = 1e6
		stop(t, tasks[:1], backend.SpikePopulations)
	})
	t.Run("no refractory time", func(t *testing.T) { withoutRefractoryTime(t, backend) })
}

type method[J model.Job, R any] func(context.Context, []model.Task[J], func(int, R) error) error

// withoutRefractoryTime checks that a neuron which fires is reset even though it never rests.
func withoutRefractoryTime(t *testing.T, backend model.Backend) {
	neuron := neuronTasks()[0].Job
	network := networkTasks()[0].Job
	population := populationTasks()[0].Job
	neuron.LIF.Refractory = 0
	network.LIF.Refractory = 0
	population.LIF.Refractory = 0
	agree(t, neuron, backend.SpikeNeurons, Neuron)
	agree(t, network, backend.SpikeNetworks, Network)
	agree(t, population, backend.SpikePopulations, Population)

	// From 10 mV towards 40 mV, the threshold of 20 mV comes after τ·ln(3/2) = 8.11 ms, which is in step 82.
	neuron.Mu = 40
	neuron.Sigma = 0
	neuron.WarmUp = 0
	neuron.Duration = 820
	if got := agree(t, neuron, backend.SpikeNeurons, Neuron).Spikes; got != 100 {
		t.Errorf("the neuron fired %d times in 100 periods", got)
	}
}

// agree returns the result of seed 0, which must be that of the plain version.
func agree[J model.Job, R any](t *testing.T, job J, run method[J, R], plain func(J, uint64) R) (got R) {
	t.Helper()
	err := run(t.Context(), []model.Task[J]{{Job: job, Seeds: model.Seeds{Count: 1}}}, func(_ int, result R) error {
		got = result
		return nil
	})
	if err != nil || !reflect.DeepEqual(got, plain(job, 0)) {
		t.Errorf("%+v differs from the plain version: %v", job, err)
	}
	return got
}

func conform[J model.Job, R any](
	t *testing.T,
	tasks []model.Task[J],
	run method[J, R],
	plain func(J, uint64) R,
	seedOf func(R) uint64,
	golden string,
) {
	t.Helper()
	got := make([]map[uint64]R, len(tasks))
	for task := range got {
		got[task] = map[uint64]R{}
	}
	err := run(t.Context(), tasks, func(task int, result R) error {
		if _, repeated := got[task][seedOf(result)]; repeated {
			return fmt.Errorf("task %d: seed %d came twice", task, seedOf(result))
		}
		got[task][seedOf(result)] = result
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	var results []R
	for k, task := range tasks {
		if uint64(len(got[k])) != task.Seeds.Count {
			t.Errorf("task %d has %d results for %d seeds", k, len(got[k]), task.Seeds.Count)
		}
		for seed := task.Seeds.First; seed < task.Seeds.First+task.Seeds.Count; seed++ {
			want := plain(task.Job, seed)
			if !reflect.DeepEqual(got[k][seed], want) {
				t.Fatalf(
					"%+v, seed %d:\n got %.400s\nwant %.400s",
					task.Job,
					seed,
					fmt.Sprint(got[k][seed]),
					fmt.Sprint(want),
				)
			}
			results = append(results, want)
		}
	}
	if sum := digest.Of(results); sum != golden {
		t.Errorf("the digest is %s, not %s: the streams have changed", sum, golden)
	}

	refusal := errors.New("refused")
	if err := run(t.Context(), tasks[:1], func(int, R) error { return refusal }); !errors.Is(err, refusal) {
		t.Errorf("a refused result gave %v", err)
	}
	err = run(t.Context(), []model.Task[J]{{Seeds: model.Seeds{Count: 1}}}, func(int, R) error { return nil })
	if _, ok := errors.AsType[*model.InputError](err); !ok {
		t.Errorf("the zero job gave %v", err)
	}
}

func stop[J model.Job, R any](t *testing.T, endless []model.Task[J], run method[J, R]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if err := run(
		ctx,
		endless,
		func(int, R) error { return errors.New("an unfinished seed was delivered") },
	); !errors.Is(err, ctx.Err()) ||
		err == nil {
		t.Errorf("a cancelled run gave %v", err)
	}
}

func vary[J model.Job](job J, seeds uint64, change func(*J)) model.Task[J] {
	change(&job)
	return model.Task[J]{Job: job, Seeds: model.Seeds{First: 1<<40 + seeds, Count: seeds}}
}

func neuronTasks() []model.Task[model.NoisyNeuron] {
	type job = model.NoisyNeuron
	lif := job{
		Kind:     model.IntegrateAndFire,
		LIF:      model.StandardLIF(),
		Mu:       22,
		Sigma:    5,
		Step:     0.1,
		WarmUp:   10,
		Duration: 100,
	}
	hh := job{Kind: model.HodgkinHuxley, Mu: 7, Sigma: 3, Step: 0.02, WarmUp: 5, Duration: 60}
	return []model.Task[job]{
		vary(lif, 1, func(*job) {}),
		vary(lif, 600, func(j *job) { j.Duration = 30 }),
		vary(lif, 9, func(j *job) { j.Mu, j.Sigma, j.WarmUp, j.Duration = 500, 0, 0, 2000 }),
		vary(hh, 35, func(*job) {}),
		vary(hh, 2, func(j *job) { j.Mu, j.Sigma = -30, 30 }),
	}
}

func networkTasks() []model.Task[model.RandomNetwork] {
	type job = model.RandomNetwork
	base := model.BrunelNetwork(300, 5, 2)
	base.J = 0.8
	base.Duration = 40
	base.WarmUp = 5
	base.Record = 5
	return []model.Task[job]{
		vary(base, 3, func(*job) {}),
		vary(base, 1, func(j *job) { j.N, j.Record, j.Duration = 1100, 1100, 21.1 }),
		vary(base, 1, func(j *job) { j.N, j.Delay, j.Duration = 5, 0.1, 12 }),
		vary(base, 1, func(j *job) { j.N, j.Delay, j.Record, j.Duration = 512, 3.7, 0, 20 }),
		vary(
			base,
			2,
			func(j *job) {
				j.N = 65
				j.Eta = 0.5
				j.EtaHigh = 6
				j.StepAt = 10.3
				j.StepUntil = 30
				j.Duration = 120
			},
		),
		// Every neuron fires at once, and more than a byte's worth of spikes reach each.
		vary(base, 1, func(j *job) {
			j.N = 513
			j.Connectivity = 1
			j.J = 0.06
			j.G = 2
			j.Delay = 2.5
			j.Record = 513
			j.Eta = 0
			j.EtaHigh = 2000
			j.StepUntil = 0.1
			j.Duration = 8
			j.WarmUp = 0
		}),
	}
}

func populationTasks() []model.Task[model.Population] {
	type job = model.Population
	uniform := job{
		N:         100,
		LIF:       model.StandardLIF(),
		Mu:        15,
		Sigma:     5,
		J:         0.2,
		Synapse:   10,
		StartRate: 80,
		Step:      0.1,
		Duration:  30,
		Bin:       5,
	}
	memory := uniform
	memory.StartRate = 0
	memory.Patterns = 3
	memory.Activity = 0.2
	memory.Offset = 0.15
	memory.Stimuli = []model.Stimulus{
		{Pattern: 2, Start: 2.1, Stop: 15, Fraction: 0.5, Strength: 30, Inhibition: 4},
		{Pattern: 0, Start: 12, Stop: 30, Fraction: 1, Strength: 15},
	}
	return []model.Task[job]{
		vary(uniform, 3, func(*job) {}),
		vary(uniform, 1, func(j *job) { j.N, j.Duration, j.Bin, j.Record = 1, 200, 0.1, 1 }),
		vary(memory, 2, func(j *job) { j.N, j.Record = 530, 520 }),
		vary(memory, 1, func(j *job) { j.N, j.Patterns, j.Stimuli = 65, 70, j.Stimuli[:1] }),
	}
}
