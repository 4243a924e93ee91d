package model

import (
	"context"
	"slices"
)

// A Recaller is the part of a [Backend] that runs Hopfield and rate networks.
type Recaller interface {
	Recall(ctx context.Context, tasks []Task[Recall], deliver func(task int, result RecallResult) error) error
	Rate(ctx context.Context, tasks []Task[Rate], deliver func(task int, result RateResult) error) error
}

// CollectRecalls runs one job and returns all its results, in the order of their seeds.
func CollectRecalls(ctx context.Context, backend Recaller, job Recall, seeds Seeds) ([]RecallResult, error) {
	return collectNetworks(ctx, backend.Recall, job, seeds)
}

// CollectRates runs one job and returns all its results, in the order of their seeds.
func CollectRates(ctx context.Context, backend Recaller, job Rate, seeds Seeds) ([]RateResult, error) {
	return collectNetworks(ctx, backend.Rate, job, seeds)
}

func collectNetworks[J Job, P any](
	ctx context.Context, run func(context.Context, []Task[J], func(int, Probed[P]) error) error, job J, seeds Seeds,
) ([]Probed[P], error) {
	var results []Probed[P]
	err := run(ctx, []Task[J]{{job, seeds}}, func(_ int, r Probed[P]) error {
		results = append(results, r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(results, func(a, b Probed[P]) int { return int(a.Seed - b.Seed) })
	return results, nil
}

// Probed is the result of one seed's network: what became of each of its probes.
type Probed[P any] struct {
	Seed   uint64
	Probes []P
}

// An End says how the dynamics of a probe ended.
type End uint32

// The ways to end.
const (
	FixedPoint End = iota + 1
	TwoCycle
	SweepLimit
)

func (e End) String() string {
	switch e {
	case FixedPoint:
		return "fixed"
	case TwoCycle:
		return "cycle"
	case SweepLimit:
		return "limit"
	}
	return "unknown"
}
