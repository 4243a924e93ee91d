package model

import "context"

// A Solver is the part of a [Backend] that solves and enumerates perceptron instances.
type Solver interface {
	Solve(ctx context.Context, tasks []Task[Solve], deliver func(task int, result SolveResult) error) error
	Enumerate(ctx context.Context, tasks []Task[Enumerate], deliver func(task int, result EnumerateResult) error) error
}

// farthest returns the most weights, out of n, that may disagree with a learned pattern.
func farthest(n, margin int) int { return (n - margin) / 2 }
