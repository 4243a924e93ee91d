package hopfieldtest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spinwalk/spinwalk/model"
)

// The weights must be the same bits everywhere. So sums have a fixed order, and each product that
// can round is converted with float64(), which keeps it from being fused with an addition.

// PlainMatrix returns the N×N weights of a seed. It is their definition, which the builder equals bit for bit.
func PlainMatrix(m *model.Memory, seed uint64) *model.Weights {
	if m.Weights != nil {
		return m.Weights
	}
	// Each rule has the form Σ (ξuᵀ + uξᵀ), with a partner u for each pattern ξ.
	patterns := m.Patterns(seed)
	var partners [][]float64
	switch m.Rule {
	case model.Projection:
		partners = projectionPartners(patterns)
	case model.Storkey:
		partners = storkeyPartners(patterns)
	default:
		partners = hebbPartners(patterns, m.N)
	}
	w := outerSum(patterns, partners)
	for i := range m.N {
		row := w.Row(i)
		for j := range i + 1 {
			mirrored := &w.Row(j)[i]
			sum := row[j] + *mirrored
			if sum > -0x1p-36 && sum < 0x1p-36 {
				sum = 0 // the rounding error of a weight that should vanish
			}
			row[j], *mirrored = sum, sum
		}
		if !m.SelfCoupling {
			row[i] = 0
		}
	}
	return w
}

// hebbPartners returns ξ/2n.
func hebbPartners(patterns *model.Patterns, n int) (partners [][]float64) {
	for _, pattern := range patterns.Rows {
		partner := floatSigns(pattern, patterns.N)
		floats.Scale(0.5/float64(n), partner)
		partners = append(partners, partner)
	}
	return partners
}

func floatSigns(pattern model.Bits, n int) []float64 {
	signs := make([]float64, n)
	for i, sign := range pattern.Signs(n) {
		signs[i] = float64(sign)
	}
	return signs
}

func addMultiple(dst []float64, factor float64, x []float64) {
	dst = dst[:len(x)]
	for i, value := range x {
		dst[i] += float64(factor * value)
	}
}

// storkeyPartners follows Storkey's rule, wᵢⱼ += (ξᵢξⱼ − ξᵢhⱼᵢ − hᵢⱼξⱼ)/N, where hᵢⱼ is the field on
// i from all neurons but i and j. That is w ← (1 + 2/N)w + ξuᵀ + uξᵀ, with u = (ξ/2 − h)/N.
func storkeyPartners(patterns *model.Patterns) (partners [][]float64) {
	n := float64(patterns.N)
	diagonal := make([]float64, patterns.N)
	growth := 1.0
	var earlier [][]float64
	for _, pattern := range patterns.Rows {
		signs := floatSigns(pattern, patterns.N)
		field := make([]float64, patterns.N)
		for nu, partner := range partners {
			var along float64
			for i, sign := range signs {
				along += sign * partner[i]
			}
			floats.AddScaled(field, along, earlier[nu]) // products with ±1 are exact
			addMultiple(field, float64(patterns.N-2*pattern.Distance(patterns.Rows[nu])), partner)
		}
		// The partners are kept divided by the growth so far.
		grown := growth * (1 + 2/n)
		for i, sign := range signs {
			field[i] = (sign/2 - float64(growth*(field[i]-sign*diagonal[i]))) / (n * grown)
			diagonal[i] += 2 * sign * field[i]
		}
		partners = append(partners, field)
		earlier = append(earlier, signs)
		growth = grown
	}
	for _, partner := range partners {
		floats.Scale(growth, partner)
	}
	return partners
}

// projectionPartners returns half the dual basis, by Cholesky's factors of the patterns' overlaps.
// A pattern that the earlier ones span gets the partner 0.
func projectionPartners(patterns *model.Patterns) [][]float64 {
	partners := make([][]float64, len(patterns.Rows))
	var basis []int
	var lower [][]float64
	for mu, pattern := range patterns.Rows {
		row := make([]float64, len(basis)+1)
		rest := float64(patterns.N)
		for k, nu := range basis {
			overlap := float64(patterns.N - 2*pattern.Distance(patterns.Rows[nu]))
			for l, factor := range lower[k][:k] {
				overlap -= float64(factor * row[l])
			}
			row[k] = overlap / lower[k][k]
			rest -= float64(row[k] * row[k])
		}
		if rest < 1e-8*float64(patterns.N) || len(basis) == patterns.N {
			partners[mu] = make([]float64, patterns.N)
			continue
		}
		row[len(basis)] = math.Sqrt(rest)
		partners[mu] = floatSigns(pattern, patterns.N)
		for k, nu := range basis {
			addMultiple(partners[mu], -row[k], partners[nu])
		}
		floats.Scale(1/row[len(basis)], partners[mu])
		basis = append(basis, mu)
		lower = append(lower, row)
	}
	for k := len(basis) - 1; k >= 0; k-- {
		partner := partners[basis[k]]
		floats.Scale(1/lower[k][k], partner)
		for l, nu := range basis[:k] {
			addMultiple(partners[nu], -lower[k][l], partner)
		}
		floats.Scale(0.5, partner)
	}
	return partners
}

// outerSum returns Σ ξuᵀ. It tabulates the signed sums of a few partners at a time, for a strip of
// columns, so that one addition serves them all.
func outerSum(patterns *model.Patterns, partners [][]float64) *model.Weights {
	const group, strip = 6, 128
	n := patterns.N
	w := model.ZeroWeights(n)
	sums := make([][strip]float64, n)
	table := make([][strip]float64, 1<<group)
	for first := 0; first < n; first += strip {
		width := min(strip, n-first)
		clear(sums)
		for mu := 0; mu < len(partners); mu += group {
			rows := patterns.Rows[mu:min(mu+group, len(partners))]
			clear(table[:1])
			for k := range rows {
				partner := partners[mu+k][first:][:width]
				for code := range 1 << k {
					floats.AddTo(table[code|1<<k][:width], table[code][:width], partner)
					floats.Sub(table[code][:width], partner)
				}
			}
			for i := range sums {
				var code uint64
				for k, row := range rows {
					code |= row[i>>6] >> (i & 63) & 1 << k
				}
				floats.Add(sums[i][:width], table[code][:width])
			}
		}
		for i := range sums {
			row := w.Row(i)[first:]
			for j, sum := range sums[i][:width] {
				row[j] = float32(sum)
			}
		}
	}
	return w
}
