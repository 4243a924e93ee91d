package model

import (
	"gorgonia.org/tensor"

	"github.com/spinwalk/spinwalk/internal/buffer"
)

// Weights is an N×N matrix of float32, symmetric or not. Row i holds the inputs of neuron i.
type Weights struct {
	n      int
	values []float32
}

// MaxWeight limits the size of a weight, and so keeps every field finite in float32.
const MaxWeight = 1e20

// ZeroWeights returns n×n weights of 0, to be filled in through [Weights.Row].
func ZeroWeights(n int) *Weights { return &Weights{n, buffer.Aligned[float32](n * n)} }

// NewWeights copies an N×N tensor of float32 or float64.
func NewWeights(matrix *tensor.Dense) (*Weights, error) {
	shape := matrix.Shape()
	if len(shape) != 2 || shape[0] != shape[1] || shape[0] < 2 || shape[0] > MaxMatrixNeurons {
		return nil, Invalid(
			"the weights have the shape %v, but must be N×N, with N from 2 to %d",
			shape,
			MaxMatrixNeurons,
		)
	}
	switch values := matrix.Data().(type) {
	case []float32:
		return copyWeights(values, shape[0], matrix.Strides())
	case []float64:
		return copyWeights(values, shape[0], matrix.Strides())
	}
	return nil, Invalid("the weights must be float32 or float64, not %v", matrix.Dtype())
}

func copyWeights[T float32 | float64](values []T, n int, strides []int) (*Weights, error) {
	w := ZeroWeights(n)
	for i := range n {
		for j := range n {
			value := values[i*strides[0]+j*strides[1]]
			if !(value >= -MaxWeight && value <= MaxWeight) {
				return nil, Invalid(
					"the weight in row %d, column %d is %g, but must be from %g to %g",
					i,
					j,
					value,
					-MaxWeight,
					MaxWeight,
				)
			}
			w.values[i*n+j] = float32(value)
		}
	}
	return w, nil
}

// N returns the number of neurons.
func (w *Weights) N() int { return w.n }

// Row returns the inputs of neuron i, which must not change once a job has used them.
func (w *Weights) Row(i int) []float32 { return w.values[i*w.n:][:w.n] }

// Dense returns a copy of the weights as an N×N tensor of float32.
func (w *Weights) Dense() *tensor.Dense {
	return tensor.New(tensor.WithShape(w.n, w.n), tensor.WithBacking(append([]float32(nil), w.values...)))
}
