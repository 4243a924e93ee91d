package cpu

import (
	"context"

	"github.com/spinwalk/spinwalk/cpu/internal/solve"
	"github.com/spinwalk/spinwalk/model"
)

// Solve implements [model.Backend].
func (b *Backend) Solve(ctx context.Context, tasks []model.Task[model.Solve], deliver func(int, model.SolveResult) error) error {
	return spread(ctx, b, tasks, deliver, solve.NewPool(b.threads).Solve)
}

// Enumerate implements [model.Backend].
func (b *Backend) Enumerate(ctx context.Context, tasks []model.Task[model.Enumerate], deliver func(int, model.EnumerateResult) error) error {
	return spread(ctx, b, tasks, deliver, solve.NewPool(b.threads).Enumerate)
}
