package bench

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"gorgonia.org/tensor"

	"github.com/spinwalk/spinwalk/model"
)

func hopfieldCases() []Case { return slices.Concat(checkedNetworks(), timedNetworks()) }

func hebb(n, p int) model.Memory { return model.Memory{N: n, P: p, Rule: model.Hebb} }

func checkedNetworks() (cases []Case) {
	add := func(kind string, m model.Memory, probes int, seeds float64) {
		name := fmt.Sprintf("%s/n=%d/p=%d/probes=%d", kind, m.N, m.P, probes)
		recall, rate := model.NewRecall(m), model.NewRate(m)
		recall.Probing = model.Probing{Probes: probes, Noise: 0.15, Sweeps: 8, Trace: m.N < 100}
		for _, recall.Dynamics = range []model.Dynamics{model.Sync, model.Async} {
			cases = append(cases, recallCase(fmt.Sprintf("%s/%s", recall.Dynamics, name), recall, seeds))
			if warm := recall; m.N <= 130 {
				warm.Temperature, warm.Sweeps = 0.3, 3
				cases = append(cases, recallCase(fmt.Sprintf("%s/%s/warm", recall.Dynamics, name), warm, seeds))
			}
		}
		rate.Probing, rate.Beta, rate.TimeStep, rate.Tolerance, rate.KeepRates = recall.Probing, 1.5, 0.5, 0, true
		cases = append(cases, rateCase(name, rate, seeds))
	}
	// Each side of the boundaries of words and vectors. Four probes or more take the tensor cores.
	for _, size := range [][2]int{{2, 1}, {63, 8}, {64, 9}, {65, 64}, {256, 33}, {257, 257}, {1025, 140}} {
		add("hebb", hebb(size[0], size[1]), 1, 50/float64(size[0]+50))
		add("hebb", hebb(size[0], size[1]), 9, 10/float64(size[0]+50))
	}
	add("hebb", hebb(20001, 300), 4, 0.01)
	for _, probes := range []int{1, 9} {
		add("sparse", model.Memory{N: 130, P: 40, Rule: model.Hebb, Activity: 0.1, Offset: 0.15}, probes, 0.2)
		add("storkey", model.Memory{N: 65, P: 20, Rule: model.Storkey, SelfCoupling: true}, probes, 0.2)
		add("projection", model.Memory{N: 130, P: 40, Rule: model.Projection, Correlation: 0.3}, probes, 0.2)
	}
	return cases
}

func recallCase(name string, job model.Recall, seeds float64) Case {
	return Case{Name: "hopfield/" + name, Seeds: seeds, Unit: "probe", Run: runner(job, model.Backend.Recall,
		func(r model.RecallResult) (uint64, float64) { return r.Seed, float64(len(r.Probes)) })}
}

func rateCase(name string, job model.Rate, seeds float64) Case {
	return Case{Name: "hopfield/rate/" + name, Seeds: seeds, Unit: "sweep", Differ: ratesDiffer, Run: runner(job, model.Backend.Rate,
		func(r model.RateResult) (seed uint64, sweeps float64) {
			for _, probe := range r.Probes {
				sweeps += float64(probe.Sweeps)
			}
			return r.Seed, sweeps
		})}
}

func ratesDiffer(a, b any) string {
	near := func(x, y float64) bool { return math.Abs(x-y) <= model.RateTolerance }
	for k, x := range a.(model.RateResult).Probes {
		y := b.(model.RateResult).Probes[k]
		if x.Sweeps != y.Sweeps || !near(x.Overlap, y.Overlap) || !slices.EqualFunc(x.Trace, y.Trace, near) ||
			!slices.EqualFunc(x.Final, y.Final, func(x, y float32) bool { return near(float64(x), float64(y)) }) {
			return fmt.Sprintf("probe %d is %.80s and %.80s", k, fmt.Sprint(x), fmt.Sprint(y))
		}
	}
	return ""
}

// against runs a Python baseline on that many probes or seeds.
func against(on Hardware, program, mode string, m model.Memory, count int, target float64) Baseline {
	return Baseline{
		On: on, Target: target, Command: []string{program, mode, strconv.Itoa(m.N), strconv.Itoa(m.P), strconv.Itoa(count)},
		Rate: func(printed map[string]float64) float64 {
			return float64(count) / (printed["cpu_seconds"] + printed["seconds"])
		},
	}
}

// timedNetworks draw their patterns and cues within the time, which NumPy's sweeps do not.
func timedNetworks() (cases []Case) {
	const probes = 1024
	timed := func(c Case, baselines ...Baseline) {
		c.Timed, c.Baselines = true, baselines
		cases = append(cases, c)
	}
	for _, m := range []model.Memory{hebb(1024, 100), hebb(8192, 1000)} {
		size, recall, rate := fmt.Sprint("n=", m.N), model.NewRecall(m), model.NewRate(m)
		recall.Probes, recall.Sweeps = probes, 1
		timed(recallCase("sweep/"+size, recall, 20/float64(m.N)), against(OneCore, "hopfield_numpy", "sweep", m, probes, 4))
		recall.Noise, recall.Sweeps = 0.3, 1000
		timed(recallCase("shared/"+size, recall, 5/float64(m.N)), against(GPU, "hopfield_torch", "shared", m, 16*probes, 2))
		// Rounding can grow at this load, so this case is only timed.
		rate.Probes, rate.Sweeps, rate.Tolerance = probes, 10, 0
		timed(rateCase(size, rate, 0), against(OneCore, "networks_numpy", "rate", m, probes, 2))
	}
	for _, m := range []model.Memory{hebb(1000, 140), hebb(4000, 560)} {
		timed(recallCase(fmt.Sprint("study/n=", m.N), model.NewRecall(m), 400/float64(m.N)),
			against(OneCore, "hopfield_numpy", "study", m, 2e9/m.N/m.N, 10), against(GPU, "hopfield_torch", "fresh", m, 2e9/m.N/m.P, 10))
	}
	m := hebb(1024, 100)
	timed(withMatrix(m, func(m model.Memory) Case {
		job := model.NewRecall(m)
		job.Probes, job.Noise = probes, 0.2
		return recallCase("dense/n=1024", job, 0.005)
	}), against(OneCore, "networks_numpy", "dense", m, probes, 2))
	timed(withMatrix(m, func(m model.Memory) Case {
		job := model.NewRate(m)
		job.Probes, job.Sweeps, job.Tolerance = probes, 10, 0
		return rateCase("dense/n=1024", job, 0)
	}), against(OneCore, "networks_numpy", "sgemm", m, probes, 0.8))
	return cases
}

// withMatrix gives a case the Hebb rule's weights as a matrix, built when it first runs.
func withMatrix(m model.Memory, newCase func(model.Memory) Case) Case {
	c := newCase(m)
	build := sync.OnceValues(func() (built Case, err error) {
		m.Stored = m.Patterns(0)
		values := make([]float32, m.N*m.N)
		for _, pattern := range m.Stored.Rows {
			signs := pattern.Signs(m.N)
			for i, sign := range signs {
				for j, other := range signs {
					values[i*m.N+j] += float32(sign*other) / float32(m.N)
				}
				values[i*m.N+i] = 0
			}
		}
		m.Weights, err = model.NewWeights(tensor.New(tensor.WithShape(m.N, m.N), tensor.WithBacking(values)))
		return newCase(m), err
	})
	c.Run = func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) error {
		built, err := build()
		if err != nil {
			return err
		}
		return built.Run(ctx, backend, seeds, emit)
	}
	return c
}
