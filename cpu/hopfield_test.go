package cpu

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"testing"

	hopfieldtest "github.com/spinwalk/spinwalk/internal/conformance/hopfield"
	"github.com/spinwalk/spinwalk/model"
)

func TestNetworksConform(t *testing.T) {
	for i, tier := range Tiers() {
		t.Run(
			string(tier),
			func(t *testing.T) { hopfieldtest.Conform(t, newBackend(t, Options{Tier: tier, Threads: 3 - i})) },
		)
	}
}

// These sizes are past the plain network's reach, and take wide scans, many scans and many tiles.
func TestLargeNetworksAgreeBetweenTiers(t *testing.T) {
	for _, memory := range []model.Memory{
		{N: 70_001, P: 9},
		{N: 9000, P: 1100},
		{N: 3000, P: 1100, Correlation: 0.5},
		{N: 5000, P: 1100, Activity: 0.1, Offset: 0.1},
	} {
		memory.Rule = model.Hebb
		recall := model.NewRecall(memory)
		rate := model.NewRate(memory)
		recall.Probing = model.Probing{Probes: 3, Noise: 0.3, Sweeps: 2}
		rate.Probing, rate.KeepRates = recall.Probing, true
		var results [][2]any
		for _, tier := range Tiers() {
			backend := newBackend(t, Options{Tier: tier, Threads: 1})
			recalls, recallErr := model.Collect(t.Context(), backend.Recall, recall, model.Seeds{Count: 1})
			rates, rateErr := model.Collect(t.Context(), backend.Rate, rate, model.Seeds{Count: 1})
			results = append(results, [2]any{recalls, rates})
			if recallErr != nil || rateErr != nil {
				t.Fatal(recallErr, rateErr)
			}
		}
		for i, result := range results {
			if !reflect.DeepEqual(result, results[0]) {
				t.Errorf("%s differs from the portable tier on %+v", Tiers()[i], memory)
			}
		}
	}
}

func TestHebbianNetworksNeedNoMatrix(t *testing.T) {
	if testing.Short() {
		t.Skip("the short tests run under the race detector, which makes slices grow through copies")
	}
	memory := hopfieldtest.Random(100_000, 1000, model.Hebb)
	backend := newBackend(t, Options{Threads: 1})
	recall := model.NewRecall(memory)
	rate := model.NewRate(memory)
	recall.Noise, rate.Noise, rate.Sweeps = 0.2, 0.2, 3
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	recalls, recallErr := model.Collect(t.Context(), backend.Recall, recall, model.Seeds{Count: 1})
	rates, rateErr := model.Collect(t.Context(), backend.Rate, rate, model.Seeds{Count: 1})
	runtime.ReadMemStats(&after)
	if recallErr != nil || rateErr != nil || recalls[0].Probes[0].Overlap != 1 || rates[0].Probes[0].Overlap < 0.99 {
		t.Fatal("the pattern was not recalled", recallErr, rateErr)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 200e6 {
		t.Errorf("the two networks took %d bytes", used)
	}
}

func BenchmarkNetworks(b *testing.B) {
	shared := func(n, p int) model.Memory {
		return model.Memorise(new(hopfieldtest.Random(n, p, model.Hebb)).Patterns(0), model.Hebb)
	}
	dense := hopfieldtest.Random(1024, 100, model.Storkey)
	dense.Stored = dense.Patterns(0)
	dense.Weights = hopfieldtest.PlainMatrix(&dense, 0)
	for _, c := range []struct {
		name    string
		memory  model.Memory
		probing model.Probing
		rate    bool
	}{
		{"sweep", shared(1024, 100), model.Probing{Probes: 1024, Sweeps: 1}, false},
		{"sweep", shared(8192, 1000), model.Probing{Probes: 1024, Sweeps: 1}, false},
		{"study", hopfieldtest.Random(1000, 140, model.Hebb), model.Probing{Probes: 1, Sweeps: 1000}, false},
		{"study", hopfieldtest.Random(4000, 560, model.Hebb), model.Probing{Probes: 1, Sweeps: 1000}, false},
		{"dense", dense, model.Probing{Probes: 1024, Sweeps: 1000, Noise: 0.2}, false},
		{"rate", shared(1024, 100), model.Probing{Probes: 1024, Sweeps: 20}, true},
		{"dense-rate", dense, model.Probing{Probes: 1024, Sweeps: 20}, true},
	} {
		for _, tier := range Tiers() {
			b.Run(fmt.Sprintf("%s/%s/%d", tier, c.name, c.memory.N), func(b *testing.B) {
				backend := newBackend(
					b,
					Options{Tier: tier, Threads: 1},
				)
				recall := model.NewRecall(c.memory)
				rate := model.NewRate(c.memory)
				recall.Probing = c.probing
				rate.Probing = c.probing
				rate.Tolerance = 0
				if c.rate {
					runSeeds(b, backend.Rate, rate)
				} else {
					runSeeds(b, backend.Recall, recall)
				}
			})
		}
	}
}

func runSeeds[J model.Job, P any](
	b *testing.B,
	run func(context.Context, []model.Task[J], func(int, model.Probed[P]) error) error,
	job J,
) {
	tasks := []model.Task[J]{{Job: job, Seeds: model.Seeds{Count: uint64(b.N)}}}
	if err := run(b.Context(), tasks, func(int, model.Probed[P]) error { return nil }); err != nil {
		b.Fatal(err)
	}
}
