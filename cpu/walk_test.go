package cpu

import (
	"errors"
	"fmt"
	"testing"

	walktest "github.com/spinwalk/spinwalk/internal/conformance/walk"
	"github.com/spinwalk/spinwalk/model"
)

func newBackend(t testing.TB, options Options) *Backend {
	t.Helper()
	backend, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

func forEachTier(t *testing.T, test func(t *testing.T, backend *Backend)) {
	for i, tier := range Tiers() {
		t.Run(string(tier), func(t *testing.T) {
			t.Parallel()
			test(t, newBackend(t, Options{Tier: tier, Threads: 3 - i}))
		})
	}
}

func TestConformance(t *testing.T) {
	for i, tier := range Tiers() {
		t.Run(
			string(tier),
			func(t *testing.T) { walktest.Conform(t, newBackend(t, Options{Tier: tier, Threads: 3 - i})) },
		)
	}
}

func TestEveryShapeAgreesWithThePlainWalker(t *testing.T) {
	forEachTier(t, func(t *testing.T, backend *Backend) {
		for _, n := range []int{127, 128, 129, 256, 257, 512, 513, 1024, 1025, 1536, 1537, 2049} {
			for _, strategy := range []model.Strategy{model.SWF, model.DWF} {
				walktest.Agree(t, backend, walktest.Job(n, strategy, 400/float64(n)), model.Seeds{Count: 5})
			}
		}
		walktest.Agree(t, backend, walktest.Job(20001, model.SWF, 0.2), model.Seeds{Count: 2})
		walktest.Agree(t, backend, walktest.Job(200, model.Pair, 2), model.Seeds{Count: 2})
	})
}

// Walkers that circle go by a table, which must not change their paths.
func TestCirclingWalkersAgreeWithThePlainWalker(t *testing.T) {
	forEachTier(t, func(t *testing.T, backend *Backend) {
		for _, strategy := range model.Strategies() {
			job := walktest.Job(33, strategy, 60)
			job.MaxRestarts = 2
			seeds := model.Seeds{Count: 40}
			if strategy == model.DWF {
				seeds.Count = 200 // Most of these freeze.
			}
			timeouts := 0
			for _, r := range walktest.Agree(t, backend, job, seeds) {
				if r.Stop == model.Timeout {
					timeouts++
				}
			}
			if timeouts == 0 {
				t.Errorf("no %s walker timed out, so none circled", strategy)
			}
		}
	})
}

// At small N a teacher lets walkers learn many blocks of patterns, dozens of them tight at once.
func TestManyPatterns(t *testing.T) {
	forEachTier(t, func(t *testing.T, backend *Backend) {
		job := walktest.Job(5, model.SWF, 10)
		job.Teacher, job.Goal = true, 1000
		most := 0
		for _, r := range walktest.Agree(t, backend, job, model.Seeds{Count: 30}) {
			most = max(most, r.Learned)
		}
		if most != job.Goal {
			t.Errorf("the best walker learned %d patterns, not %d", most, job.Goal)
		}
	})
}

func TestBadOptions(t *testing.T) {
	for _, options := range []Options{{Threads: -1}, {Threads: MaxThreads + 1}, {Tier: "mmx"}} {
		_, err := New(options)
		if _, ok := errors.AsType[*model.InputError](err); !ok {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}

func BenchmarkWalk(b *testing.B) {
	for _, tier := range Tiers() {
		for _, strategy := range model.Strategies() {
			for _, n := range []int{15, 101, 201, 501, 1001, 2001, 4001, 10001, 20001} {
				b.Run(fmt.Sprintf("%s/%s/%d", tier, strategy, n), func(b *testing.B) {
					tasks := []model.Task[model.Walk]{
						{Job: walktest.Job(n, strategy, 1000), Seeds: model.Seeds{Count: uint64(b.N)}},
					}
					var flips int64
					backend := newBackend(b, Options{Tier: tier, Threads: 1})
					err := backend.Walk(b.Context(), tasks, func(_ int, r model.WalkResult) error {
						flips += r.Flips
						return nil
					})
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(b.Elapsed())/float64(flips), "ns/flip")
				})
			}
		}
	}
}
