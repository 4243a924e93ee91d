package theory

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/spinwalk/spinwalk/model"
)

// Siegert returns the rate in Hz of an integrate-and-fire neuron under white noise, for mu and sigma
// in mV: 1/ν = t_ref + τ√π ∫ erfcx(-u) du, from (reset - μ)/σ to (threshold - μ)/σ.
func Siegert(n model.LIF, mu, sigma float64) float64 {
	// Above this, e^(-u²) is below the smallest float64.
	const silent = 28
	if n.Threshold-mu >= silent*sigma {
		return 0
	}
	low, high := (n.Reset-mu)/sigma, (n.Threshold-mu)/sigma
	var integral float64
	if mu-n.Reset > farTail*sigma {
		near := max(mu-n.Threshold, farTail*sigma)
		integral += math.Log(mu-n.Reset) - math.Log(near) + tailSeries(sigma/(mu-n.Reset)) - tailSeries(sigma/near)
	}
	if from, to := max(-high, 0), min(-low, farTail); from < to {
		// In log(1 + x) the integrand is nearly constant.
		integral += siegertQuadrature(math.Log1p(from), math.Log1p(to), func(t float64) float64 {
			x := math.Expm1(t)
			return math.Exp(x*x+t) * math.Erfc(x)
		})
	}
	if high <= 0 {
		return 1000 / (n.Refractory + n.Tau*integral)
	}
	// The rest grows as e^(high²), which is divided out, and comes from just below high.
	peak := siegertQuadrature(max(low, math.Sqrt(max(0, high*high-40))), high, func(u float64) float64 {
		return math.Exp((u-high)*(u+high)) * math.Erfc(-u)
	})
	scale := math.Exp(-high * high)
	return 1000 * scale / (scale*(n.Refractory+n.Tau*integral) + n.Tau*peak)
}

// Beyond x = farTail, √π ∫ erfcx is log x + tailSeries(1/x) to 10⁻¹¹.
const farTail = 25

func tailSeries(inverse float64) float64 {
	y := inverse * inverse
	return y * (1.0/4 - y*(3.0/16-y*5/16))
}

var siegertNodes = sync.OnceValues(func() (nodes, weights []float64) {
	nodes, weights = make([]float64, 32), make([]float64, 32)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	return nodes, weights
})

// siegertQuadrature returns √π times the integral of a smooth function.
func siegertQuadrature(from, to float64, f func(float64) float64) float64 {
	nodes, weights := siegertNodes()
	var sum float64
	for k, node := range nodes {
		sum += weights[k] * f(from+node*(to-from))
	}
	return math.SqrtPi * sum * (to - from)
}
