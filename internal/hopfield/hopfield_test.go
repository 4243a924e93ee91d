package hopfield

import (
	"math"
	"reflect"
	"testing"

	"gorgonia.org/tensor"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/model"
)

func TestPatternGenerators(t *testing.T) {
	correlated := model.Memory{N: 50_000, P: 2, Correlation: 0.3}
	sparse := model.Memory{N: 1001, P: 1, Activity: 0.1}
	rows := correlated.Patterns(0).Rows
	if math.Abs(Overlap(&correlated, rows[0], rows[1])-0.3) > 0.017 {
		t.Errorf("the patterns overlap by %g", Overlap(&correlated, rows[0], rows[1]))
	}
	pattern := sparse.Patterns(0).Rows[0]
	cue := packed.New(1001)
	probing := model.Probing{Noise: 0.3}
	Cue(&probing, cue, pattern, &sparse, 0, 0)
	if pattern.Count() != 100 || cue.Distance(pattern) != 300 {
		t.Errorf("%d neurons are active, and %d flipped", pattern.Count(), cue.Distance(pattern))
	}
}

func TestLogistic(t *testing.T) {
	for u := 1e-9; u < 1; u *= 1.01 {
		if got := float64(Logistic(uint64(u*(1<<64)))) * math.Ln2 / logarithmUnit; math.Abs(
			got-math.Log(u/(1-u)),
		) > 1e-5 {
			t.Fatalf("the logit of %g is not %g", u, got)
		}
	}
}

func square(n int, values any) *tensor.Dense {
	return tensor.New(tensor.WithShape(n, n), tensor.WithBacking(values))
}

func TestCouplings(t *testing.T) {
	for _, c := range []struct {
		weights []float64
		want    []int32 // the first column, as the tensor is transposed
	}{
		{[]float64{0.2, 0.5, 0.3, 1e-17}, []int32{2, 3}},
		{[]float64{0, 0, 0, 0}, []int32{0, 0}},
		{[]float64{1, 0, -1.0 / (1 << 20), 0}, []int32{1 << 29, -1 << 9}},
	} {
		matrix := square(2, c.weights)
		if err := matrix.T(); err != nil {
			t.Fatal(err)
		}
		w, err := model.NewWeights(matrix)
		if err != nil {
			t.Fatal(err)
		}
		got := CouplingsOf(w, linear.Fastest()).Row(nil, 0)
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v gives %v, not %v", c.weights, got, c.want)
		}
	}
}
