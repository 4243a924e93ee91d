package hopfieldtest

import (
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/spinwalk/spinwalk/model"
)

func plainStorkey(patterns *model.Patterns) *mat.Dense {
	n := patterns.N
	w := mat.NewDense(n, n, nil)
	for _, pattern := range patterns.Rows {
		x := floatSigns(pattern, n)
		old := mat.DenseCopyOf(w)
		h := func(i, j int) (sum float64) {
			for k := range n {
				if k != i && k != j {
					sum += old.At(i, k) * x[k]
				}
			}
			return sum
		}
		w.Apply(func(i, j int, value float64) float64 {
			if i == j {
				return 0
			}
			return value + (x[i]*x[j]-x[i]*h(j, i)-h(i, j)*x[j])/float64(n)
		}, old)
	}
	return w
}

func plainProjection(patterns *model.Patterns) *mat.Dense {
	x := mat.NewDense(len(patterns.Rows), patterns.N, nil)
	for mu, pattern := range patterns.Rows {
		x.SetRow(mu, floatSigns(pattern, patterns.N))
	}
	var svd mat.SVD
	var w mat.Dense
	svd.Factorize(x, mat.SVDThin)
	svd.SolveTo(&w, x, svd.Rank(1e-10))
	return &w
}

func TestRulesAgreeWithTheirDefinitions(t *testing.T) {
	for _, size := range [][2]int{{9, 1}, {12, 30}, {131, 14}} {
		patterns := new(model.Memory{N: size[0], P: size[1], Correlation: 0.3}).Patterns(0)
		patterns.Rows = append(patterns.Rows, patterns.Rows[0])
		plainWeights := map[model.Rule]*mat.Dense{
			model.Storkey:    plainStorkey(patterns),
			model.Projection: plainProjection(patterns),
		}
		for rule, want := range plainWeights {
			m := model.Memorise(patterns, rule)
			m.SelfCoupling = rule == model.Projection
			w := PlainMatrix(&m, 0)
			for k, got := range w.Dense().Float32s() {
				if want := want.At(k/m.N, k%m.N); !(math.Abs(float64(got)-want) < 1e-6*max(1, math.Abs(want))) {
					t.Fatalf("%s at %v: weight %d is %g, not %g", rule, size, k, got, want)
				}
			}
		}
	}
}

func TestAFullSetProjectsOntoEverything(t *testing.T) {
	w := PlainMatrix(&model.Memory{N: 12, P: 30, Rule: model.Projection}, 0)
	if !reflect.DeepEqual(w.Dense().Float32s(), make([]float32, 144)) {
		t.Errorf("the identity without its diagonal is not %v", w)
	}
}
