package linear

import (
	"context"

	"github.com/spinwalk/spinwalk/model"
)

// Partners holds the partner of each pattern, for networks that are too large for their weights.
type Partners struct {
	values stripMatrix
	places []int
}

// PartnersOf returns those of a seed.
func PartnersOf(ctx context.Context, k *Kernels, m *model.Memory, seed uint64) (Partners, error) {
	var b Builder
	err := b.findPartners(ctx, k, m, seed)
	return Partners{values: b.partners, places: b.partnerAt}, err
}

// AddNeuron adds a multiple of neuron i's value in each partner to a sum for each pattern.
func (p Partners) AddNeuron(sums []float64, i int, factor float64) {
	column, lane := p.values.column(i/stripWidth), i%stripWidth
	for mu, place := range p.places {
		if place >= 0 {
			sums[mu] += float64(factor * column[place][lane])
		}
	}
}
