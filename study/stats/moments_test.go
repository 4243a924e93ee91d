package stats

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/spinwalk/spinwalk/internal/proptest"
)

func of(sample ...float64) *Moments {
	var m Moments
	for _, x := range sample {
		m.Add(x)
	}
	return &m
}

// plain is the two-pass formula in rational numbers.
func plain(sample []float64) (sum, mean, sd float64) {
	total, spread := new(big.Rat), new(big.Rat)
	for _, x := range sample {
		total.Add(total, new(big.Rat).SetFloat64(x))
	}
	average := new(big.Rat).Quo(total, big.NewRat(int64(len(sample)), 1))
	for _, x := range sample {
		offset := new(big.Rat).Sub(new(big.Rat).SetFloat64(x), average)
		spread.Add(spread, offset.Mul(offset, offset))
	}
	sum, _ = total.Float64()
	mean, _ = average.Float64()
	variance, _ := spread.Quo(spread, big.NewRat(int64(len(sample)-1), 1)).Float64()
	return sum, mean, math.Sqrt(variance)
}

func TestMomentsAreExactInAnyOrder(t *testing.T) {
	value := rapid.OneOf(
		rapid.Float64(),
		rapid.Float64Range(-2, 2),
		rapid.Map(rapid.Int64Range(-5, 1<<54), func(k int64) float64 { return float64(k) }),
		rapid.SampledFrom([]float64{math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, 1<<53 - 1}))
	proptest.Check(t, func(t *rapid.T) {
		sample := rapid.SliceOfN(value, 2, 30).Draw(t, "sample")
		sum, mean, sd := plain(sample)
		m := of(rapid.Permutation(sample).Draw(t, "order")...)
		if m.Sum() != sum || m.Mean() != mean || m.SD() != sd {
			t.Fatalf("got %v, %v, %v; want %v, %v, %v", m.Sum(), m.Mean(), m.SD(), sum, mean, sd)
		}
	})
}

func TestCountsCarryIntoTheHighestWords(t *testing.T) {
	const count, x = 1 << 23, 1<<53 - 1
	var m Moments
	for range count {
		m.Add(x)
	}
	if m.Mean() != x || m.SD() != 0 {
		t.Errorf("got %v ± %v, want %v ± 0", m.Mean(), m.SD(), float64(x))
	}
}

func TestStandardError(t *testing.T) {
	if got := of(1, 1, 1, 5).SEM(); got != 1 {
		t.Errorf("got %v, want 1", got)
	}
}

func TestUndefinedStatisticsAreNaN(t *testing.T) {
	for i, x := range []float64{of().Mean(), of(3).SEM(), of(1, math.NaN()).Mean(), of(1, math.Inf(1)).SD()} {
		if !math.IsNaN(x) {
			t.Errorf("case %d gives %v", i, x)
		}
	}
}
