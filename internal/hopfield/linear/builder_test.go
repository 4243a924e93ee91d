package linear_test

import (
	"slices"
	"testing"

	hopfieldtest "github.com/spinwalk/spinwalk/internal/conformance/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"

	"pgregory.net/rapid"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/proptest"
	"github.com/spinwalk/spinwalk/model"
)

func TestTheBuilderGivesTheBitsOfTheDefinition(t *testing.T) {
	// One builder serves all cases, as it does for the seeds and tasks of a thread.
	var builder linear.Builder
	proptest.Check(t, func(t *rapid.T) {
		m := model.Memory{
			N:            rapid.IntRange(2, 200).Draw(t, "n"),
			P:            rapid.IntRange(1, 130).Draw(t, "p"),
			Rule:         rapid.SampledFrom([]model.Rule{model.Storkey, model.Projection, model.Hebb}).Draw(t, "rule"),
			Correlation:  rapid.SampledFrom([]float64{0, 0.3, 0.98, 1}).Draw(t, "correlation"),
			SelfCoupling: rapid.Bool().Draw(t, "self-coupling"),
		}
		m.P = min(m.P, 8*m.N)
		want := hopfieldtest.PlainMatrix(&m, 7)
		spacing := rapid.SampledFrom([]int{1, 1, 3, 70}).Draw(t, "spacing")
		for _, tier := range isa.Tiers() {
			got, err := builder.BuildSample(t.Context(), linear.KernelsOf(tier), &m, 7, spacing)
			if err != nil {
				t.Fatal(err)
			}
			for i := 0; i < m.N; i += spacing {
				var sample []float32
				for j := 0; j < m.N; j += spacing {
					sample = append(sample, want.Row(i)[j])
				}
				if !slices.Equal(got.Row(i/spacing), sample) {
					t.Fatalf("%s: row %d is %v, not %v", tier, i, got.Row(i/spacing), sample)
				}
			}
		}
	})
}
