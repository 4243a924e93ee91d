package hopfield

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/proptest"
)

// Inputs of mixed sizes make narrow and wide scans of many lengths. Rows of ones take each to the end of its reach.
func TestBitMatricesMultiplyExactly(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		groups := rapid.IntRange(1, 2*scanGroups+5).Draw(t, "groups")
		blocks := rapid.IntRange(1, 5).Draw(t, "blocks")
		usualBits := rapid.IntRange(0, 19).Draw(t, "bits of most inputs")
		generator := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := make([]uint64, groups*groupInputs*blocks)
		for k := range rows {
			rows[k] = generator.Uint64() | 1
		}
		x := make([]int32, groups*groupInputs)
		negative := int32(rapid.IntRange(0, 1).Draw(t, "has negative inputs"))
		for k := range x {
			x[k] = generator.Int32N(1<<usualBits) - negative<<usualBits/2
		}
		for range rapid.IntRange(0, 4).Draw(t, "large inputs") {
			x[generator.IntN(len(x))] = generator.Int32N(1 << (12 + generator.IntN(10)))
		}
		want := make([]int32, blocks*block)
		for k, value := range x {
			for i := range want {
				want[i] += value * int32(bit(rows[k*blocks:], i))
			}
		}
		for _, tier := range isa.Tiers() {
			var matrix bitMatrix
			matrix.load(kernelsOf(tier), rows, blocks, blocks)
			p := product{x: x, sums: make([]int32, len(want))}
			matrix.multiply(kernelsOf(tier), []*product{&p})
			for i, sum := range p.sums {
				if sum-p.raised != want[i] {
					t.Fatalf("%s: output %d is %d, not %d", tier, i, sum-p.raised, want[i])
				}
			}
		}
	})
}
