package model

import (
	"math"

	"gorgonia.org/tensor"
)

// Weights is an N×N matrix of float32, symmetric or not. Row i holds the inputs of neuron i.
type Weights struct {
	n      int
	values []float32
}

// maxWeight keeps every field finite in float32.
const maxWeight = 1e20

// NewWeights copies an N×N tensor of float32 or float64.
func NewWeights(matrix *tensor.Dense) (*Weights, error) {
	shape := matrix.Shape()
	if len(shape) != 2 || shape[0] != shape[1] || shape[0] < 2 || shape[0] > MaxMatrixNeurons {
		return nil, Invalid("the weights have the shape %v, but must be N×N, with N from 2 to %d", shape, MaxMatrixNeurons)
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
	w := &Weights{n, make([]float32, n*n)}
	for i := range n {
		for j := range n {
			value := values[i*strides[0]+j*strides[1]]
			if !(value >= -maxWeight && value <= maxWeight) {
				return nil, Invalid("the weight in row %d, column %d is %g, but must be from %g to %g", i, j, value, -maxWeight, maxWeight)
			}
			w.values[i*n+j] = float32(value)
		}
	}
	return w, nil
}

// N returns the number of neurons.
func (w *Weights) N() int { return w.n }

// Row returns the inputs of neuron i, which must not be changed.
func (w *Weights) Row(i int) []float32 { return w.values[i*w.n:][:w.n] }

// Dense returns a copy of the weights as an N×N tensor of float32.
func (w *Weights) Dense() *tensor.Dense {
	return tensor.New(tensor.WithShape(w.n, w.n), tensor.WithBacking(append([]float32(nil), w.values...)))
}

// Couplings are weights rounded to whole numbers, as binary networks use them. Their sums are
// exact, and so the same in any order and on any backend. Any sum within a row fits an int32.
type Couplings struct {
	// Scale is the coupling of a weight of 1.
	Scale   float64
	weights *Weights
}

// Couplings rounds the weights. If all are multiples of one step, such as 1/N, that step becomes 1,
// so a field that should be zero is. Otherwise Scale is the largest power of two that fits.
func (w *Weights) Couplings() *Couplings {
	var largest uint32 // as bits, which order magnitudes and compare without a branch
	var widest float64
	for i := range w.n {
		var sum float64
		for _, value := range w.Row(i) {
			size := math.Float32bits(value) &^ (1 << 31)
			largest, sum = max(largest, size), sum+float64(math.Float32frombits(size))
		}
		widest = max(widest, sum)
	}
	scale := w.lattice(math.Float32frombits(largest))
	if scale == 0 {
		_, exponent := math.Frexp(widest)
		scale = math.Ldexp(1, 30-exponent)
	}
	return &Couplings{scale, w}
}

// lattice returns a scale that makes all weights whole to the precision of float32, or 0.
func (w *Weights) lattice(largest float32) float64 {
	slack, smallest := largest/(1<<22), largest
	for _, value := range w.values {
		if size := math.Float32frombits(math.Float32bits(value) &^ (1 << 31)); size < smallest && size > slack {
			smallest = size
		}
	}
trials:
	for steps := 1.0; steps <= 16 && steps*float64(largest) < float64(smallest)*(1<<16); steps++ {
		scale := steps / float64(smallest)
		for _, value := range w.values {
			if x := float64(float64(value) * scale); math.Abs(x-nearest(x)) > float64(slack)*scale {
				continue trials
			}
		}
		return scale
	}
	return 0
}

// nearest rounds to the nearest whole number, and ties to the even one, for |x| < 2⁵¹.
func nearest(x float64) float64 { return float64(x+3<<51) - 3<<51 }

// Row writes the inputs of neuron i into dst.
func (c *Couplings) Row(dst []int32, i int) {
	for j, value := range c.weights.Row(i) {
		dst[j] = int32(nearest(float64(float64(value) * c.Scale)))
	}
}

func (c *Couplings) energy(state Bits) float64 {
	n := c.weights.n
	row, signs := make([]int32, n), state.Signs(n)
	var sum int64
	for i, sign := range signs {
		c.Row(row, i)
		var field int32
		for j, coupling := range row {
			field += coupling * int32(signs[j])
		}
		sum += int64(field) * int64(sign)
	}
	return float64(-sum) / c.Scale / float64(2*n)
}
