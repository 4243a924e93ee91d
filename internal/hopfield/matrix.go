package hopfield

import (
	"context"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/model"
)

// Matrix returns the N×N weights of a seed, for the memory of a valid job that needs them.
func Matrix(ctx context.Context, m *model.Memory, seed uint64) (Rows, error) {
	if m.Weights != nil {
		return m.Weights, nil
	}
	return new(linear.Builder).Build(ctx, linear.Fastest(), m, seed)
}
