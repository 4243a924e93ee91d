package hopfield

import (
	"context"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
)

// A matrix is a seed's weights in the form that the card reads.
type matrix struct {
	// columns has the weights from neuron j at j·N. Those of a rate network are the bits of float32 values.
	columns []int32
	// couplings is set for a binary network.
	couplings *hopfield.Couplings
}

// A matrixCache keeps the matrix that all seeds share from one batch to the next.
type matrixCache = hopfield.MatrixCache[matrix]

// buildMatrices builds the matrices that the batch needs, if any, on all cores.
func (n *networks) buildMatrices(cache *matrixCache, convert func(hopfield.Rows) matrix) ([]matrix, error) {
	if !n.memory.NeedsMatrix() {
		return nil, nil
	}
	matrices := make([]matrix, n.copies(n.plan.sharesMatrix))
	err := n.session.OnAllCores(len(matrices), func(ctx context.Context, k int) (err error) {
		matrices[k], err = cache.Get(ctx, n.memory, func() (matrix, error) {
			weights, err := hopfield.Matrix(ctx, n.memory, n.plan.firstSeed+uint64(k))
			if err != nil {
				return matrix{}, err
			}
			return convert(weights), nil
		})
		return err
	})
	return matrices, err
}

// uploadMatrices copies the matrices to the card, and lets go of their columns.
func (n *networks) uploadMatrices(matrices []matrix) error {
	for k := range matrices {
		if err := device.Upload(n.session, n.plan.matrix.Plus(k*n.plan.n*n.plan.n), matrices[k].columns); err != nil {
			return err
		}
		matrices[k].columns = nil
	}
	return nil
}

// transposed returns the N×N matrix whose column i is what row(i) returns.
func transposed[T any](n int, row func(i int) []T) []int32 {
	values := make([]T, n*n)
	for i := range n {
		for j, value := range row(i) {
			values[j*n+i] = value
		}
	}
	return buffer.Reinterpret[int32](values)
}
