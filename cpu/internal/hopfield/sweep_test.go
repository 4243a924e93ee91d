package hopfield

import (
	"fmt"
	"testing"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/model"
)

func benchmarkSeeds[J model.Job, P any](b *testing.B, pool *Pool[J, P], job J) {
	n := &network{kernels: kernelsOf(isa.Fastest()), ctx: b.Context()}
	runners := []runner[J, P]{pool.kind.NewRunner()}
	for b.Loop() {
		if _, err := pool.runSeed(b.Context(), runners, n, &job, 0); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOneSweepOfManyProbes(b *testing.B) {
	for _, n := range []int{1000, 2001, 3000, 6000, 8000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			job := model.NewRecall(model.Memory{N: n, P: n * 12 / 100, Rule: model.Hebb})
			job.Probes, job.Sweeps = 1024, 1
			benchmarkSeeds(b, NewRecalls(1), job)
		})
	}
}

func BenchmarkTenRateSweeps(b *testing.B) {
	job := model.NewRate(model.Memory{N: 1024, P: 100, Rule: model.Hebb})
	job.Probes, job.Sweeps, job.Tolerance = 1024, 10, 0
	benchmarkSeeds(b, NewRates(1), job)
}

func BenchmarkRules(b *testing.B) {
	for _, rule := range []model.Rule{model.Projection, model.Storkey} {
		for _, size := range []int{1000, 4000} {
			b.Run(fmt.Sprintf("%s/n=%d", rule, size), func(b *testing.B) {
				job := model.NewRecall(model.Memory{N: size, P: size * 3 / 10, Rule: rule})
				benchmarkSeeds(b, NewRecalls(1), job)
			})
		}
	}
}
