package linear

import (
	"context"
	"math"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/whole"
)

// realLanes is the number of real values that a kernel takes at once.
const realLanes = 16

// SquaredDistance returns the sum of the squared differences.
func (k *Kernels) SquaredDistance(a, b []float32) float64 {
	split := len(a) &^ (realLanes - 1)
	sum := k.squaredDistance(a[:split], b)
	for i := split; i < len(a); i++ {
		difference := float64(a[i]) - float64(b[i])
		sum += float64(difference * difference)
	}
	return sum
}

// squaredDistance takes a multiple of realLanes values. Each lane has its own sum, and those are then folded in halves.
func squaredDistance(a, b []float32) float64 {
	var sums [realLanes]float64
	for i, value := range a {
		difference := float64(value) - float64(b[i])
		sums[i%realLanes] += float64(difference * difference)
	}
	for half := realLanes / 2; half > 0; half /= 2 {
		for lane := range half {
			sums[lane] += sums[lane+half]
		}
	}
	return sums[0]
}

// AddScaled adds a multiple of the values to the sums.
func (k *Kernels) AddScaled(sums []float64, values []float32, factor float64) {
	split := len(sums) &^ (realLanes - 1)
	k.addScaled(sums[:split], values, factor)
	addScaled(sums[split:], values[split:], factor)
}

func addScaled(sums []float64, values []float32, factor float64) {
	for i := range sums {
		sums[i] += float64(factor * float64(values[i]))
	}
}

// Mean returns the mean of some values.
func Mean(values []float32) float64 {
	var sum float64
	for _, value := range values {
		sum += float64(value)
	}
	return sum / float64(len(values))
}

// Correlations returns the correlation of each row with each. It is NaN for a row that has just one value.
func (k *Kernels) Correlations(ctx context.Context, rows [][]float32) ([]float32, error) {
	// A stretch of this many values of 32 rows stays in the level 1 cache.
	const stretch = 128
	// An odd number of cache lines keeps the rows out of each other's cache sets.
	const stride = stretch + 8
	count, length := len(rows), len(rows[0])
	means := make([]float64, count)
	for mu, row := range rows {
		means[mu] = Mean(row)
	}
	// Column c of the products has a strip for each row from 32·c on, with a lane for each of those 32 first rows.
	products := make([][]strip, whole.CeilDiv(count, stripWidth))
	for c := range products {
		products[c] = buffer.Aligned[strip](count - c*stripWidth)
	}
	centred := make([]float64, stripWidth*len(products)*stride)
	terms := buffer.Aligned[strip](stretch)
	for first := 0; first < length && ctx.Err() == nil; first += stretch {
		size := min(stretch, length-first)
		for mu, row := range rows {
			for i, value := range row[first:][:size] {
				centred[mu*stride+i] = float64(value) - means[mu]
			}
		}
		for c, column := range products {
			factors := centred[c*stripWidth*stride:]
			for lane := range stripWidth {
				for i, value := range factors[lane*stride:][:size] {
					terms[i][lane] = value
				}
			}
			k.addAllProducts(column, factors, stride, terms[:size])
		}
	}
	product := func(mu, nu int) float64 { return products[nu/stripWidth][mu-nu/stripWidth*stripWidth][nu%stripWidth] }
	correlations := make([]float32, count*count)
	for mu := range count {
		for nu := range mu + 1 {
			correlation := float32(product(mu, nu) / math.Sqrt(product(mu, mu)*product(nu, nu)))
			correlations[mu*count+nu] = correlation
			correlations[nu*count+mu] = correlation
		}
	}
	return correlations, ctx.Err()
}
