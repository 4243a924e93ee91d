package linear

import (
	"math"

	"github.com/spinwalk/spinwalk/internal/buffer"
)

// Magnitudes returns about the sum of the magnitudes of some values, and the largest of them.
func (k *Kernels) Magnitudes(values []float32) (sum, largest float32) {
	split := len(values) &^ 31
	sum, largest = k.magnitudes(values[:split])
	restSum, restLargest := magnitudes(values[split:])
	return sum + restSum, max(largest, restLargest)
}

// roundBlocks is RoundRow for whole blocks.
func roundBlocks(dst [][Block]int32, stride int, weights [][Block]float32, scale float64) (sum int32) {
	for b := range weights {
		for j, weight := range &weights[b] {
			coupling := int32(math.RoundToEven(float64(weight) * scale))
			dst[b*stride][j] = coupling
			sum += coupling
		}
	}
	return sum
}

// RoundRow rounds scaled weights into blocks that lie stride apart, and sums them. It pads the last block with zeros.
func (k *Kernels) RoundRow(dst [][Block]int32, stride int, weights []float32, scale float64) (sum int32) {
	full := len(weights) / Block
	sum = k.roundBlocks(dst, stride, buffer.Reinterpret[[Block]float32](weights), scale)
	if rest := weights[full*Block:]; len(rest) > 0 {
		var last [1][Block]float32
		copy(last[0][:], rest)
		sum += k.roundBlocks(dst[full*stride:], stride, last[:], scale)
	}
	return sum
}

// magnitudes is Magnitudes, but its twins take only a multiple of 32 values.
func magnitudes(values []float32) (sum, largest float32) {
	// Magnitudes are in the same order as their bits, which compare without a branch.
	var largestBits uint32
	for _, value := range values {
		size := math.Float32bits(value) &^ (1 << 31)
		largestBits = max(largestBits, size)
		sum += math.Float32frombits(size)
	}
	return sum, math.Float32frombits(largestBits)
}
