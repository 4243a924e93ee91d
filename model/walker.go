package model

import (
	"context"
	"sort"
)

// A Walker is the part of a [Backend] that runs random-walk learning in the Ising perceptron.
type Walker interface {
	Walk(ctx context.Context, tasks []Task[Walk], deliver func(task int, result WalkResult) error) error
}

// CollectWalks runs one job and returns all its results, in the order of their seeds. To run many
// seeds in constant memory, call the backend itself.
func CollectWalks(ctx context.Context, backend Walker, job Walk, seeds Seeds) ([]WalkResult, error) {
	var results []WalkResult
	err := backend.Walk(ctx, []Task[Walk]{{job, seeds}}, func(_ int, r WalkResult) error {
		results = append(results, r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	sort.Slice(results, func(i, j int) bool { return results[i].Seed < results[j].Seed })
	return results, nil
}
