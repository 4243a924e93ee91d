package hopfield

import (
	"gonum.org/v1/gonum/stat"

	"github.com/spinwalk/spinwalk/model"
)

// RateOverlap returns the overlap of some rates with a pattern.
func RateOverlap(job *model.Rate, pattern model.Bits, rates []float32) float64 {
	var probe model.Relaxed
	measureRates(job, &probe, pattern, rates)
	return probe.Overlap
}

// RateEnergy returns Hopfield's (1984) energy per neuron, which falls in continuous time if the weights are symmetric:
//
//	(−½ Σ wᵢⱼ(fᵢ − c)(fⱼ − c) + θ Σ fᵢ + Σ ∫ g⁻¹(f) df / β) / N
//
// Here w includes the [WeightFactor], c is the [Centre], and the integral runs from 0 to fᵢ. It reads either the
// patterns or, if the memory needs one, the matrix.
func RateEnergy(job *model.Rate, patterns []model.Bits, matrix Rows, rates []float32) float64 {
	centred := make([]float64, job.N)
	var energy float64
	for i, rate := range rates {
		centred[i] = float64(rate) - Centre(job)
		energy += job.Threshold*float64(rate) + inverseGainIntegral(job.Gain, float64(rate))/job.Beta
	}
	var coupling float64
	if job.NeedsMatrix() {
		coupling = matrixCoupling(matrix, centred)
	} else {
		coupling = hebbianCoupling(&job.Memory, patterns, centred)
	}
	return (energy - WeightFactor(job)*coupling/2) / float64(job.N)
}

func inverseGainIntegral(gain model.Gain, rate float64) float64 {
	rate = min(max(rate, 0), 1)
	switch gain {
	case model.Sigmoid:
		return -stat.Entropy([]float64{rate, 1 - rate}) / 2
	case model.ThresholdLinear:
		return rate * rate / 2
	case model.StepGain:
	}
	return 0
}

// matrixCoupling returns Σ wᵢⱼxᵢxⱼ.
func matrixCoupling(matrix Rows, x []float64) (sum float64) {
	for i := range x {
		for j, weight := range matrix.Row(i) {
			sum += float64(weight) * x[i] * x[j]
		}
	}
	return sum
}

// hebbianCoupling returns the same for [Hebbian] weights.
func hebbianCoupling(m *model.Memory, patterns []model.Bits, x []float64) (sum float64) {
	rule := HebbianOf(m)
	for _, pattern := range patterns {
		var post, pre, diagonal float64
		for i, value := range x {
			var level int64
			if pattern.Has(i) {
				level = rule.Unit
			}
			postTerm := float64(level-rule.Offset) * value
			preTerm := float64(level-rule.Activity) * value
			post += postTerm
			pre += preTerm
			diagonal += postTerm * preTerm
		}
		sum += post * pre
		if !m.SelfCoupling {
			sum -= diagonal
		}
	}
	return sum / float64(rule.Scale)
}
