package walktest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/proptest"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

// Conform holds a backend to the contract of [model.Backend] and to the plain walker.
func Conform(t *testing.T, backend model.Backend) {
	t.Run("random jobs", func(t *testing.T) { randomJobs(t, backend) })
	t.Run("windows", func(t *testing.T) { windows(t, backend) })
	t.Run("every move", func(t *testing.T) { everyMove(t, backend) })
	t.Run("given patterns", func(t *testing.T) { givenPatterns(t, backend) })
	t.Run("built traps", func(t *testing.T) { builtTraps(t, backend) })
	t.Run("random traps", func(t *testing.T) { randomTraps(t, backend) })
	t.Run("shortcuts", func(t *testing.T) { shortcuts(t, backend) })
	t.Run("many tasks", func(t *testing.T) { manyTasks(t, backend) })
	t.Run("cancel", func(t *testing.T) { cancel(t, backend) })
	t.Run("errors", func(t *testing.T) { failures(t, backend) })
}

// Job returns the default job for n weights, with the given strategy and time limit.
func Job(n int, strategy model.Strategy, tMax float64) model.Walk {
	job := model.NewWalk(n)
	job.Strategy, job.TMax = strategy, tMax
	return job
}

// T is the part of testing.T and rapid.T that the checks use.
type T interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// Agree checks that a backend gives the plain walker's results, and that their weights satisfy
// every pattern that they claim.
func Agree(t T, backend model.Backend, job model.Walk, seeds model.Seeds) []model.WalkResult {
	t.Helper()
	results, err := model.Collect(t.Context(), backend.Walk, job, seeds)
	if err != nil || len(results) != int(seeds.Count) {
		t.Fatalf("%+v gave %d of %d results: %v", job, len(results), seeds.Count, err)
	}
	for k, got := range results {
		if want := Plain(job, seeds.First+uint64(k), nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("%+v on %s:\n got %+v\nwant %+v", job, backend.Name(), got, want)
		}
		if !job.OmitWeights {
			Satisfies(t, job, got)
		}
	}
	return results
}

// Satisfies checks a result's weights against its patterns, through the public tensors alone.
func Satisfies(t T, job model.Walk, result model.WalkResult) {
	t.Helper()
	patterns, err := job.Patterns(result.Seed, result.Learned+1)
	if err != nil {
		t.Fatalf("%v", err)
	}
	all := patterns.Int8s()
	weights := result.Weights().Int8s()
	for mu := range len(all) / job.N {
		learned := room(&job, dot(all[mu*job.N:][:job.N], weights)) >= 0
		if mu < result.Learned && !learned || mu == result.Learned && learned && stuck(result.Stop) {
			t.Fatalf(
				"%+v: seed %d claims %d patterns, but pattern %d has learned = %t",
				job,
				result.Seed,
				result.Learned,
				mu,
				learned,
			)
		}
	}
}

// shortcuts checks that skipping a trapped walker's moves changes nothing but the weights, and that doing without
// tables changes nothing at all.
func shortcuts(t *testing.T, backend model.Backend) {
	for _, strategy := range model.Strategies() {
		job := Job(21, strategy, 60)
		job.MaxRestarts = 1
		job.OmitWeights = true
		seeds := model.Seeds{Count: 30}
		if walk.MoveOf(strategy) == walk.PairFlip {
			seeds.Count = 3
		}
		Agree(t, backend, job, seeds)
		job.OmitWeights = false
		job.EveryFlip = true
		seeds.Count /= 3
		Agree(t, backend, job, seeds)
	}
	// Making these moves would take hours.
	const moves = 25 * model.MaxTMax
	endless := walk.RetentiveTrap.Job(25, 0, moves)
	endless.OmitWeights = true
	results, err := model.Collect(t.Context(), backend.Walk, endless, model.Seeds{Count: 1})
	if err != nil || results[0].Stop != model.Timeout || results[0].Moves != moves {
		t.Errorf("a trapped walker gave %+v, %v", results, err)
	}
	double := Job(21, model.DWF, model.MaxTMax)
	double.OmitWeights = true
	results, err = model.Collect(t.Context(), backend.Walk, double, model.Seeds{Count: 150})
	if err != nil || !slices.ContainsFunc(results, func(r model.WalkResult) bool { return r.Stop == model.Timeout }) {
		t.Errorf("no walker of double flips was trapped: %v", err)
	}
}

func randomJobs(t *testing.T, backend model.Backend) {
	proptest.Check(t, func(t *rapid.T) {
		job := model.NewWalk(rapid.IntRange(3, 70).Draw(t, "n"))
		job.Strategy = rapid.SampledFrom(model.Strategies()).Draw(t, "strategy")
		job.TMax = rapid.SampledFrom([]float64{0.01, 1, 4, 30}).Draw(t, "t-max")
		job.Margin = rapid.SampledFrom([]int{1, 1, 1, 2, 3, job.N}).Draw(t, "margin")
		job.Goal = rapid.SampledFrom([]int{0, 0, 1, job.N / 3, 300}).Draw(t, "goal")
		job.Teacher = rapid.Bool().Draw(t, "teacher") && job.N%2 == 1
		job.Fraction = rapid.SampledFrom([]float64{0, 0.1, 0.3, 1}).Draw(t, "fraction")
		job.SetAside = rapid.IntRange(1, 2).Draw(t, "set aside")
		job.MaxRestarts = rapid.IntRange(0, 3).Draw(t, "restarts")
		job.Trace = job.Strategy == model.MaxStability && rapid.Bool().Draw(t, "trace")
		seeds := model.Seeds{
			First: rapid.Uint64Range(0, model.MaxSeed-9).Draw(t, "seed"),
			Count: rapid.Uint64Range(1, 5).Draw(t, "seeds"),
		}
		job.OneInstance = rapid.Bool().Draw(t, "one instance")
		if job.OneInstance {
			job.Instance = seeds.First
			seeds.First = seeds.First % (model.MaxWalkers - 9)
		}
		Agree(t, backend, job, seeds)
	})
}

// windows has margins of zero and below, and symmetric windows from the narrowest to one that holds every pattern.
func windows(t *testing.T, backend model.Backend) {
	for i, strategy := range model.Strategies() {
		for k, c := range []struct {
			n, margin, goal int
			symmetric       bool
		}{
			{20, 0, 0, false}, {33, -6, 0, false}, {31, -31, 70, false}, {66, -5, 0, false},
			{12, 0, 0, true}, {13, -1, 0, true}, {16, -2, 0, true}, {21, -3, 0, true}, {41, -9, 0, true},
			{130, -11, 40, true}, {63, -63, 150, true}, {27, -13, 150, true},
		} {
			job := Job(c.n, strategy, 40/float64(c.n))
			job.Margin = c.margin
			job.Symmetric = c.symmetric
			job.Goal = c.goal
			job.MaxRestarts = 2
			job.SetAside = 1 + (i/2+k)%2
			job.Fraction = 0.5
			job.Trace = strategy == model.MaxStability
			jumpsOver := c.symmetric && c.margin == 0 && walk.MoveOf(strategy) != walk.SingleFlip
			if !jumpsOver {
				Agree(t, backend, job, model.Seeds{Count: uint64(1 + 60/c.n)})
			} else if job.Validate() == nil {
				t.Errorf("%s takes a window that it jumps over", strategy)
			}
		}
	}
}

// everyMove compares the weights after each of a walk's first moves, by making time run out there.
func everyMove(t *testing.T, backend model.Backend) {
	for _, strategy := range []model.Strategy{model.SWF, model.DWF, model.Pair} {
		for moves := 1; moves <= 40; moves++ {
			Agree(t, backend, Job(23, strategy, float64(moves)/23), model.Seeds{Count: 3})
		}
	}
}

// givenPatterns uses what random patterns never are: all but equal, so that stabilities span their
// whole range, and hundreds are tight at once.
func givenPatterns(t *testing.T, backend model.Backend) {
	for _, n := range []int{62, 128, 131} {
		given := &model.Patterns{N: n}
		random := random.SplitMix(n)
		for mu := range 400 {
			given.Rows = append(given.Rows, packed.New(n))
			given.Rows[mu].Flip(random.Below(n) * (mu / 300))
		}
		for _, strategy := range []model.Strategy{model.SWF, model.WalkLearning, model.Pair} {
			job := Job(n, strategy, 2)
			job.Given, job.MaxRestarts = given, 1
			results := Agree(t, backend, job, model.Seeds{Count: 4})
			if !slices.ContainsFunc(results, func(r model.WalkResult) bool { return r.Learned >= 300 }) {
				t.Errorf("no %s walker of n=%d learned the equal patterns", strategy, n)
			}
		}
	}
}

func manyTasks(t *testing.T, backend model.Backend) {
	var tasks []model.Task[model.Walk]
	for i, n := range []int{11, 11, 140, 12, 11, 300, 9, 31, 31, 31} {
		job := Job(n, model.Strategies()[i%3], 0.5)
		job.OneInstance = i > 6
		job.Instance = uint64(i)
		tasks = append(
			tasks,
			model.Task[model.Walk]{Job: job, Seeds: model.Seeds{First: uint64(5 * i), Count: uint64(i * 7 % 10)}},
		)
	}
	seen, total := map[[2]uint64]bool{}, 0
	for _, task := range tasks {
		total += int(task.Seeds.Count)
	}
	err := backend.Walk(t.Context(), tasks, func(task int, got model.WalkResult) error {
		key := [2]uint64{uint64(task), got.Seed}
		seeds := tasks[task].Seeds
		if seen[key] || got.Seed-seeds.First >= seeds.Count ||
			!reflect.DeepEqual(got, Plain(tasks[task].Job, got.Seed, nil)) {
			t.Errorf("task %d delivered a wrong or repeated result: %+v", task, got)
		}
		seen[key] = true
		return nil
	})
	if err != nil || len(seen) != total {
		t.Errorf("got %d of %d results: %v", len(seen), total, err)
	}
}

func cancel(t *testing.T, backend model.Backend) {
	for _, strategy := range model.Strategies() {
		// Some of these walkers circle for ever, and there is no end of them.
		job := Job(21, strategy, model.MaxTMax)
		ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
		err := backend.Walk(
			ctx,
			[]model.Task[model.Walk]{{Job: job, Seeds: model.Seeds{Count: 1 << 50}}},
			func(_ int, r model.WalkResult) error {
				// A backend may find the end of a trapped walk without making each of its moves.
				hasUsedItsTime := r.Stop == model.Timeout && r.Moves >= walk.MoveLimit(&job)
				if r.Stop != model.Frozen && !hasUsedItsTime {
					t.Errorf("%s delivered an unfinished walk: %+v", strategy, r)
				}
				return nil
			},
		)
		stop()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ended with %v, not with the context's error", strategy, err)
		}
	}
}

func failures(t *testing.T, backend model.Backend) {
	full, calls := errors.New("disk full"), 0
	refuse := func(int, model.WalkResult) error {
		calls++
		return full
	}
	good := model.Task[model.Walk]{Job: Job(9, model.SWF, 1), Seeds: model.Seeds{Count: 1 << 50}}
	if err := backend.Walk(t.Context(), []model.Task[model.Walk]{good}, refuse); !errors.Is(err, full) || calls != 1 {
		t.Errorf("a refusal gave %v after %d calls", err, calls)
	}
	err := backend.Walk(t.Context(), []model.Task[model.Walk]{good, {Job: model.NewWalk(0)}}, refuse)
	if _, ok := errors.AsType[*model.InputError](err); !ok || calls != 1 {
		t.Errorf("a bad job gave %v after %d more calls", err, calls-1)
	}
	if err := backend.Walk(t.Context(), nil, refuse); err != nil {
		t.Errorf("no tasks gave %v", err)
	}
}
