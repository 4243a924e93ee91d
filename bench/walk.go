package bench

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/internal/window"
	"github.com/spinwalk/spinwalk/model"
)

func walkCases() []Case {
	return slices.Concat(boundaryWalks(), strategyWalks(), windowWalks(), rareWalks(), timedWalks())
}

// boundaryWalks lie on each side of every boundary of a word, a vector, a group of lanes or a counter's width.
func boundaryWalks() (cases []Case) {
	sizes := []int{
		3, 4, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513,
		1023, 1024, 1025, 1536, 1537, 2048, 2049, 4096, 4097, 20001,
	}
	for _, n := range sizes {
		job := model.NewWalk(n)
		job.TMax = min(30, max(1500/float64(n), 0.6))
		if n > 5000 {
			job.TMax = 0.1
		}
		cases = append(cases, walkCase(job, fmt.Sprintf("/t-max=%.2g", job.TMax), max(1, 1000/float64(n+20))))
	}
	return cases
}

// strategyWalks run every strategy as it is, with a teacher and with a margin.
func strategyWalks() (cases []Case) {
	for _, strategy := range model.Strategies() {
		for _, n := range []int{33, 64, 130, 600} {
			job := model.NewWalk(n)
			job.Strategy = strategy
			job.TMax = 3
			job.MaxRestarts = 2
			job.Trace = strategy == model.MaxStability
			seeds := 400 / float64(n)
			if flipsPairs(strategy) {
				seeds /= 5
			}
			cases = append(cases, walkCase(job, "/t-max=3", seeds))

			// A teacher needs an odd number of weights.
			withTeacher := job
			withTeacher.N |= 1
			withTeacher.Teacher = true
			withTeacher.Goal = n / 2
			cases = append(cases, walkCase(withTeacher, "/teacher", seeds))

			withMargin := job
			withMargin.Margin = 4
			cases = append(cases, walkCase(withMargin, "/margin=4", seeds))
		}
	}
	return cases
}

// windowWalks have negative margins and symmetric windows, in each of the GPU's kernels.
func windowWalks() (cases []Case) {
	for _, strategy := range model.Strategies() {
		sizes := []int{33, 130}
		if strategy == model.WalkLearning {
			sizes = append(sizes, 400, 801, 1100, 2101, 4100)
		}
		for _, n := range sizes {
			job := model.NewWalk(n)
			job.Strategy = strategy
			job.TMax = 60 / float64(n)
			job.MaxRestarts = 1
			job.SetAside = 2
			job.Trace = strategy == model.MaxStability
			job.Margin = window.Margin(n, -0.5, false)
			cases = append(cases, walkCase(job, "/kappa=-0.5", max(1, 100/float64(n))))

			job.Margin = window.Margin(n, 1, true)
			job.Symmetric = true
			cases = append(cases, walkCase(job, "/symmetric", max(1, 100/float64(n))))
		}
	}
	return cases
}

// rareWalks take each width of the GPU's kernels through every strategy of flips, and to what few walkers meet: a
// trap, dozens of tight patterns, and more patterns than its registers have counters for.
func rareWalks() (cases []Case) {
	// Every pattern of this is tight at the start.
	crowded := slices.Repeat(walk.ForgetfulTrap[:1], 12)
	for _, size := range []struct{ n, patternsInRegisters int }{
		{99, 64}, {199, 128}, {399, 256}, {799, 256}, {1099, 512}, {2099, 1024}, {4099, 2048},
	} {
		n := size.n
		trapped := walk.RetentiveTrap.Job(n, 0, 1000)
		cases = append(cases, walkCase(trapped, "/trapped", 1))
		// This maximises once, when all patterns of the trap are learned, and so runs out of time.
		trapped.Strategy = model.MaxStability
		trapped.Fraction = 1 / (float64(2*len(walk.RetentiveTrap)) - 0.5)
		cases = append(cases, walkCase(trapped, "/trapped", 1))

		for _, strategy := range []model.Strategy{model.SWF, model.DWF, model.MaxStability, model.WalkLearning} {
			variants := []struct {
				name string
				job  model.Walk
			}{
				{"/short/teacher", model.NewWalk(n)},
				{"/short/crowded", crowded.Job(n, 0, 1)},
				{"/short/many-patterns", crowded.Job(n, size.patternsInRegisters, 1)},
			}
			for _, variant := range variants {
				job := variant.job
				job.Strategy = strategy
				job.TMax = 40 / float64(n)
				job.Teacher = job.Given == nil
				job.MaxRestarts = 1
				job.Trace = strategy == model.MaxStability
				// Maximising after every tenth of many patterns would take long.
				job.Fraction = 2 / float64(max(10, walk.PatternGoal(&job)))
				cases = append(cases, walkCase(job, variant.name, 1))
			}
		}
	}
	// At this size, double flips trap a few walkers in a hundred.
	double := model.NewWalk(21)
	double.Strategy = model.DWF
	double.TMax = 100
	return append(cases, walkCase(double, "/trapped", 100))
}

// timedWalks have the default parameters.
func timedWalks() []Case {
	cases := []Case{
		timedSeeds(model.SWF, 101, 20, plainSeeds(101, 2000)),
		timedSeeds(model.SWF, 1001, 1, plainSeeds(1001, 60)),
		timedSeeds(model.SWF, 4001, 0.2, plainSeeds(4001, 2)),
		timedSeeds(model.SWF, 10001, 0.01),
	}
	cases[0].Typical = true
	cases[1].Typical = true
	for _, strategy := range []model.Strategy{model.DWF, model.MaxStability, model.WalkLearning} {
		cases = append(cases, timedSeeds(strategy, 101, 2), timedSeeds(strategy, 1001, 0.2))
	}
	return append(cases,
		pairMoves(101, 0.5),
		pairMoves(1001, 0.1),
		timedSymmetricSeeds(101, 10),
		timedSymmetricSeeds(1001, 1),
		kernelFlips(101, plainFlips(101, 2000)),
		kernelFlips(1001, plainFlips(1001, 30)),
		kernelFlips(10001),
		tableFlips())
}

// timedSeeds runs the job as the command capacity does. It counts seeds, since trapped walkers skip their moves.
func timedSeeds(strategy model.Strategy, n int, seeds float64, baselines ...Baseline) Case {
	job := model.NewWalk(n)
	job.Strategy = strategy
	return timedJob(job, "", seeds, baselines...)
}

// timedSymmetricSeeds has κ = 1.
func timedSymmetricSeeds(n int, seeds float64) Case {
	job := model.NewWalk(n)
	job.Margin = window.Margin(n, 1, true)
	job.Symmetric = true
	return timedJob(job, "/symmetric", seeds)
}

func timedJob(job model.Walk, variant string, seeds float64, baselines ...Baseline) Case {
	job.OmitWeights = true
	c := walkCase(job, variant, seeds)
	c.Run = jobRunner[model.Walk, model.WalkResult]{job, model.Backend.Walk, onePerSeed[model.WalkResult]}.run
	c.Unit = "seed"
	c.Timed = true
	c.Baselines = baselines
	return c
}

// pairMoves counts moves, since the plain program is stopped after three seconds, which is less than a large seed.
func pairMoves(n int, seeds float64) Case {
	job := model.NewWalk(n)
	job.Strategy = model.Pair
	c := walkCase(job, "", seeds)
	c.Timed = true
	c.Baselines = []Baseline{{
		Command: []string{"pair", strconv.Itoa(n), "100"},
		Rate:    func(printed map[string]float64) float64 { return printed["moves"] / printed["cpu_seconds"] },
	}}
	return c
}

// kernelFlips makes every flip by the kernel, which is what other codes' flips a second compare with. Its walkers time
// out early, so that few of the flips are the cheap ones of a circling walker.
func kernelFlips(n int, baselines ...Baseline) Case {
	job := model.NewWalk(n)
	job.EveryFlip = true
	job.TMax = 10
	c := walkCase(job, "/kernel", 100/float64(n))
	c.Timed = true
	c.Baselines = baselines
	return c
}

// tableFlips makes nearly every flip by the table, as a trapped walker does whose final weights are wanted.
func tableFlips() Case {
	trapped := walk.RetentiveTrap.Job(101, 0, 10_000_000)
	c := walkCase(trapped, "/table", 0)
	// Only seed 0 starts in the trap, so it runs as many times as there are seeds.
	c.Run = func(ctx context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) error {
		tasks := slices.Repeat([]model.Task[model.Walk]{{Job: trapped, Seeds: model.Seeds{Count: 1}}}, int(seeds.Count))
		return backend.Walk(ctx, tasks, func(task int, result model.WalkResult) error {
			emit(Outcome{Seed: seeds.First + uint64(task), Work: float64(result.Flips), Value: result})
			return nil
		})
	}
	c.Timed = true
	return c
}

func plainSeeds(n, seeds int) Baseline {
	return Baseline{
		Command: []string{"walk", strconv.Itoa(n), strconv.Itoa(seeds)},
		Rate:    func(printed map[string]float64) float64 { return float64(seeds) / printed["cpu_seconds"] },
	}
}

func plainFlips(n, seeds int) Baseline {
	return Baseline{
		Command: []string{"walk", strconv.Itoa(n), strconv.Itoa(seeds)},
		Rate:    func(printed map[string]float64) float64 { return printed["flips"] / printed["cpu_seconds"] },
	}
}

func flipsPairs(strategy model.Strategy) bool { return walk.MoveOf(strategy) == walk.PairFlip }

func walkCase(job model.Walk, variant string, seeds float64) Case {
	unit := "flip"
	work := func(r model.WalkResult) float64 { return float64(r.Flips) }
	if flipsPairs(job.Strategy) {
		unit = "move"
		work = func(r model.WalkResult) float64 { return float64(r.Moves) }
	}
	return Case{
		Name:  fmt.Sprintf("walk/%s/n=%d%s", job.Strategy, job.N, variant),
		Run:   jobRunner[model.Walk, model.WalkResult]{job, model.Backend.Walk, work}.run,
		Seeds: seeds,
		Unit:  unit,
	}
}
