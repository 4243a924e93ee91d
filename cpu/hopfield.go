package cpu

import (
	"context"

	"github.com/spinwalk/spinwalk/cpu/internal/hopfield"
	"github.com/spinwalk/spinwalk/model"
)

// Recall implements [model.Backend].
func (b *Backend) Recall(ctx context.Context, tasks []model.Task[model.Recall], deliver func(int, model.RecallResult) error) error {
	return spread(ctx, b, tasks, deliver, hopfield.Recalls(b.threads))
}

// Rate implements [model.Backend].
func (b *Backend) Rate(ctx context.Context, tasks []model.Task[model.Rate], deliver func(int, model.RateResult) error) error {
	return spread(ctx, b, tasks, deliver, hopfield.Rates(b.threads))
}
