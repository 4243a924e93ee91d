package bench

import (
	"context"
	"slices"
	"time"

	"github.com/spinwalk/spinwalk/model"
)

// A Contender is a backend with the hardware that it uses.
type Contender struct {
	model.Backend
	On Hardware
}

// Options say how to time.
type Options struct {
	// Repeats is the number of timings. They all run the same seeds.
	Repeats int
	// Seeds is the number of seeds. If it is 0, as many are taken as last about Duration.
	Seeds    uint64
	Duration time.Duration
	// Baselines is the folder of the baselines' programs. If it is empty, they are not run.
	Baselines string
}

// A Speed is the median of several timings, in units of work per second of wall time.
type Speed struct {
	Rate float64
	// Spread is the range of the timings, relative to their median.
	Spread float64
}

// A Timing is the speed of one case on one backend, set-up included.
type Timing struct {
	Speed
	Seeds       uint64
	Repeats     int
	WorkPerSeed float64
	Comparisons []Comparison
}

// A Comparison is the speed of a baseline.
type Comparison struct {
	Speed
	Name   string
	Target float64
}

// Time measures a case, and its baselines for the same hardware in turn with it.
func Time(ctx context.Context, c Case, on Contender, options Options) (Timing, error) {
	own, err := newTrial(ctx, c, on, options)
	if err != nil {
		return Timing{}, err
	}
	timing := Timing{Seeds: own.seeds, Repeats: options.Repeats}
	measures := []func() (float64, error){own.rate}
	for _, b := range c.Baselines {
		switch {
		case b.On != on.On || b.Rival == nil && options.Baselines == "":
			continue
		case b.Rival == nil:
			measures = append(measures, func() (float64, error) { return b.run(ctx, options.Baselines) })
		default:
			rival, err := newTrial(ctx, *b.Rival, on, options)
			if err != nil {
				return Timing{}, err
			}
			measures = append(measures, rival.rate)
		}
		timing.Comparisons = append(timing.Comparisons, Comparison{Name: b.name(), Target: b.Target})
	}

	rates := make([][]float64, len(measures))
	for range options.Repeats {
		for i, measure := range measures {
			rate, err := measure()
			if err != nil {
				return Timing{}, err
			}
			rates[i] = append(rates[i], rate)
		}
	}
	timing.Speed, timing.WorkPerSeed = speedOf(rates[0]), own.work/float64(own.seeds)
	for i := range timing.Comparisons {
		timing.Comparisons[i].Speed = speedOf(rates[i+1])
	}
	return timing, nil
}

func speedOf(rates []float64) Speed {
	slices.Sort(rates)
	n := len(rates)
	median := (rates[(n-1)/2] + rates[n/2]) / 2
	return Speed{median, (rates[n-1] - rates[0]) / median}
}

// A trial is a case on a backend with a fixed number of seeds.
type trial struct {
	run     func(model.Seeds, func(Outcome)) error
	seeds   uint64
	work    float64
	elapsed time.Duration
}

// newTrial warms the backend up, which also compiles a GPU's kernels, and settles the number of seeds.
func newTrial(ctx context.Context, c Case, on Contender, options Options) (*trial, error) {
	t := &trial{seeds: 1, run: func(seeds model.Seeds, emit func(Outcome)) error { return c.Run(ctx, on.Backend, seeds, emit) }}
	_, err := t.rate()
	if options.Seeds > 0 {
		t.seeds = options.Seeds
		return t, err
	}
	// Until a backend is full, more seeds take no longer. So the count grows at least until they do.
	for full := on.On == OneCore; err == nil && (!full || t.elapsed < options.Duration/2); {
		before, growth := t.elapsed, min(16, max(2, options.Duration.Seconds()/t.elapsed.Seconds()))
		if !full {
			growth = max(growth, 4)
		}
		t.seeds = uint64(float64(t.seeds) * growth)
		_, err = t.rate()
		full = full || t.elapsed.Seconds() > before.Seconds()*growth*0.6
	}
	return t, err
}

func (t *trial) rate() (float64, error) {
	t.work = 0
	began := time.Now()
	err := t.run(model.Seeds{Count: t.seeds}, func(o Outcome) { t.work += o.Work })
	t.elapsed = time.Since(began)
	return t.work / t.elapsed.Seconds(), err
}
