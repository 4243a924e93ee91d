package linear

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spinwalk/spinwalk/internal/isa"
)

// randomRows returns the same rows as float32 and as float64.
func randomRows(count, length int) (narrow [][]float32, wide [][]float64) {
	generator := rand.New(rand.NewPCG(uint64(count), uint64(length)))
	for mu := range count {
		narrow = append(narrow, make([]float32, length))
		wide = append(wide, make([]float64, length))
		for i := range length {
			narrow[mu][i] = 100 + generator.Float32()*float32(mu+1)
			wide[mu][i] = float64(narrow[mu][i])
		}
	}
	return narrow, wide
}

func TestDistancesAndSumsAreRightAndEqualOnAllTiers(t *testing.T) {
	for _, length := range []int{1, 15, 16, 17, 128, 1001} {
		rows, wide := randomRows(2, length)
		wantSums := floats.AddScaledTo(make([]float64, length), wide[0], 0.25, wide[1])
		for _, tier := range isa.Tiers() {
			k := KernelsOf(tier)
			got := k.SquaredDistance(rows[0], rows[1])
			want := math.Pow(floats.Distance(wide[0], wide[1], 2), 2)
			if math.Abs(got-want) > 1e-12*want || got != portable.SquaredDistance(rows[0], rows[1]) {
				t.Errorf("%s: the squared distance of %d values is %g, not %g", tier, length, got, want)
			}
			sums := slices.Clone(wide[0])
			k.AddScaled(sums, rows[1], 0.25)
			if !slices.Equal(sums, wantSums) {
				t.Errorf("%s: the sums of %d values differ", tier, length)
			}
		}
	}
}

func TestCorrelations(t *testing.T) {
	for _, size := range [][2]int{{1, 5}, {32, 128}, {71, 300}} {
		rows, wide := randomRows(size[0], size[1])
		for _, tier := range isa.Tiers() {
			got, err := KernelsOf(tier).Correlations(t.Context(), rows)
			if err != nil || len(got) != size[0]*size[0] {
				t.Fatal(len(got), err)
			}
			for k, correlation := range got {
				want := stat.Correlation(wide[k/size[0]], wide[k%size[0]], nil)
				if !(math.Abs(float64(correlation)-want) < 1e-7) {
					t.Fatalf("%s at %v: correlation %d is %g, not %g", tier, size, k, correlation, want)
				}
			}
		}
	}
}
