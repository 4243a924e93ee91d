package theory

import (
	"math"
	"testing"
)

func TestHebbOverlap(t *testing.T) {
	for _, c := range []struct{ alpha, temperature, want, within float64 }{
		{0.1, 0, 0.997999, 1e-6}, {0, 0.5, 0.957504, 1e-6}, {0, 0.8, 0.710412, 1e-6}, {0, 1.1, 0, 0},
		// The two sides of α_c = 0.137906, where m = 0.96742.
		{0.137905, 0, 0.96742, 5e-4}, {0.137907, 0, 0, 0},
		// The quadrature joins the limit of zero temperature, and heat lowers the capacity.
		{0.1, 0.002, 0.997999, 1e-5}, {0.1, 0.5, 0, 0},
	} {
		if got := HebbOverlap(c.alpha, c.temperature); !(math.Abs(got-c.want) <= c.within) {
			t.Errorf("α = %g and T = %g give m = %.7f, not %g", c.alpha, c.temperature, got, c.want)
		}
	}
}
