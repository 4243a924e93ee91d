package cpu

import (
	"context"

	"github.com/spinwalk/spinwalk/cpu/internal/walk"
	"github.com/spinwalk/spinwalk/model"
)

// Walk implements [model.Backend].
func (b *Backend) Walk(ctx context.Context, tasks []model.Task[model.Walk], deliver func(int, model.WalkResult) error) error {
	return spread(ctx, b, tasks, deliver, walk.Work)
}
