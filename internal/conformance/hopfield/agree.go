package hopfieldtest

import (
	"context"
	"reflect"
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// T is the part of testing.T and rapid.T that the checks use.
type T interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

func must[V any](value V, err error) func(T) V {
	return func(t T) V {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

// Agree checks that a backend gives the plain network's results, and returns them.
func Agree(t T, backend model.Backend, job model.Recall, seeds model.Seeds) []model.RecallResult {
	t.Helper()
	results := must(model.Collect(t.Context(), backend.Recall, job, seeds))(t)
	if len(results) != int(seeds.Count) {
		t.Fatalf("%+v gave %d of %d results", job, len(results), seeds.Count)
	}
	for k, got := range results {
		want := PlainRecall(job, seeds.First+uint64(k))
		if got.Seed != want.Seed || len(got.Probes) != len(want.Probes) {
			t.Fatalf("%+v gave %d probes of seed %d, for seed %d", job, len(got.Probes), got.Seed, want.Seed)
		}
		for probe, plain := range want.Probes {
			// The plain network sums the energy in another order.
			if trace := got.Probes[probe].Trace; slices.EqualFunc(trace, plain.Trace, func(a, b model.Moment) bool {
				return a.Overlap == b.Overlap && near(a.Energy, b.Energy, 1e-9)
			}) {
				plain.Trace = trace
			}
			if !reflect.DeepEqual(got.Probes[probe], plain) {
				t.Fatalf("%+v, seed %d, probe %d:\n got %+v\nwant %+v", job, got.Seed, probe, got.Probes[probe], plain)
			}
		}
	}
	return results
}

// AgreeOnRates checks that a backend's rates follow the plain network's within [model.RateTolerance].
func AgreeOnRates(t T, backend model.Backend, job model.Rate, seeds model.Seeds) {
	t.Helper()
	job.KeepRates = true
	results := must(model.Collect(t.Context(), backend.Rate, job, seeds))(t)
	if len(results) != int(seeds.Count) {
		t.Fatalf("%+v gave %d of %d results", job, len(results), seeds.Count)
	}
	sameValue := func(got, want float64) bool { return near(got, want, model.RateTolerance) }
	sameRates := func(got []float32, want []float64) bool {
		return slices.EqualFunc(got, want, func(a float32, b float64) bool { return sameValue(float64(a), b) })
	}
	for k, result := range results {
		rates, overlaps := PlainRate(job, seeds.First+uint64(k))
		if len(result.Probes) != job.Probes {
			t.Fatalf("%+v gave %d probes", job, len(result.Probes))
		}
		for probe, got := range result.Probes {
			rates := rates[probe][:got.Sweeps+1]
			overlaps := overlaps[probe][:got.Sweeps+1]
			last := got.Sweeps
			settled := slices.EqualFunc(rates[last], rates[last-1], func(a, b float64) bool {
				return near(a, b, job.TimeStep*(job.Tolerance+model.RateTolerance))
			})
			if !sameRates(got.Final, rates[last]) || !sameValue(got.Overlap, overlaps[last]) ||
				job.History &&
					!slices.EqualFunc(
						got.History,
						rates,
						sameRates,
					) || job.Trace && !slices.EqualFunc(got.Trace, overlaps, sameValue) ||
				(got.End != model.FixedPoint || !settled) && (got.End != model.SweepLimit || last != job.Sweeps) {
				t.Fatalf(
					"%+v, seed %d, probe %d:\n got %+v\nwant %v, %v",
					job,
					result.Seed,
					probe,
					got,
					overlaps,
					rates[last],
				)
			}
		}
	}
}
