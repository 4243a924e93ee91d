package hopfield

import (
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// Rows is a matrix of weights, such as a *[model.Weights].
type Rows interface {
	// N returns the number of neurons.
	N() int
	// Row returns the inputs of neuron i.
	Row(i int) []float32
}

// Couplings are weights rounded to whole numbers, as binary networks use them. Their sums are exact, and so the same
// in any order and on any backend. Any sum within a row fits an int32.
type Couplings struct {
	// Scale is the coupling of a weight of 1.
	Scale   float64
	weights Rows
	kernels *linear.Kernels
}

// CouplingsOf rounds the weights. If all are multiples of one step, such as 1/N, that step becomes 1, so a field that
// should be zero is. Otherwise Scale is the largest power of two that fits.
func CouplingsOf(weights Rows, kernels *linear.Kernels) *Couplings {
	var largest float32
	roughSums := make([]float32, weights.N())
	for i := range roughSums {
		sum, largestInRow := kernels.Magnitudes(weights.Row(i))
		roughSums[i] = sum
		largest = max(largest, largestInRow)
	}
	// A rough sum of 2¹⁴ magnitudes errs by less than a thousandth, so only rows near the top need an exact one.
	nearTop := 0.997 * slices.Max(roughSums)
	var largestRowSum float64
	for i, roughSum := range roughSums {
		if roughSum < nearTop {
			continue
		}
		var sum float64
		for _, value := range weights.Row(i) {
			sum += math.Abs(float64(value))
		}
		largestRowSum = max(largestRowSum, sum)
	}
	scale := latticeScale(weights, largest)
	if scale == 0 {
		_, exponent := math.Frexp(largestRowSum)
		scale = math.Ldexp(1, 30-exponent)
	}
	return &Couplings{scale, weights, kernels}
}

// latticeScale returns a scale that makes all weights whole to the precision of float32, or 0 if there is none.
func latticeScale(weights Rows, largest float32) float64 {
	tolerance := largest / (1 << 22)
	smallest := largest
	// Most matrices soon show a weight so small that no lattice is tried.
	for i := 0; i < weights.N() && float64(largest) < float64(smallest)*(1<<16); i++ {
		for _, value := range weights.Row(i) {
			if size := math.Float32frombits(math.Float32bits(value) &^ (1 << 31)); size < smallest && size > tolerance {
				smallest = size
			}
		}
	}
	// The smallest weight may be a few steps of the lattice.
	for steps := 1.0; steps <= 16 && steps*float64(largest) < float64(smallest)*(1<<16); steps++ {
		scale := steps / float64(smallest)
		if allWhole(weights, scale, float64(tolerance)*scale) {
			return scale
		}
	}
	return 0
}

func allWhole(weights Rows, scale, tolerance float64) bool {
	for i := range weights.N() {
		for _, value := range weights.Row(i) {
			scaled := float64(float64(value) * scale)
			if math.Abs(scaled-nearest(scaled)) > tolerance {
				return false
			}
		}
	}
	return true
}

// nearest rounds to the nearest whole number, and ties to the even one, for |x| < 2⁵¹.
func nearest(x float64) float64 { return float64(x+3<<51) - 3<<51 }

// Row returns the inputs of neuron i, in the given memory if that suffices.
func (c *Couplings) Row(memory []int32, i int) []int32 {
	n := c.weights.N()
	row := buffer.Resized(memory, whole.RoundUp(n, linear.Block))
	c.kernels.RoundRow(buffer.Reinterpret[[linear.Block]int32](row), 1, c.weights.Row(i), c.Scale)
	return row[:n]
}

// Energy returns the energy per neuron of a state, given the field on each neuron.
func (c *Couplings) Energy(state model.Bits, field func(i int) int64) float64 {
	n := c.weights.N()
	var sum int64
	for i, sign := range state.Signs(n) {
		sum += field(i) * int64(sign)
	}
	return float64(-sum) / c.Scale / float64(2*n)
}

// Fields returns the function that sums the field on a neuron afresh. It is for one thread.
func (c *Couplings) Fields(state model.Bits) func(i int) int64 {
	signs := state.Signs(c.weights.N())
	var row []int32
	return func(i int) int64 {
		row = c.Row(row, i)
		var field int32
		for j, sign := range signs[:len(row)] {
			field += row[j] * int32(sign)
		}
		return int64(field)
	}
}
