package linear

import (
	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// findStorkeyPartners follows the recursion that [hopfield.Matrix] defines, for 32 patterns at a time. What the earlier
// patterns add to their fields is then a product of matrices.
//
// A field is the sum, over the earlier patterns, of each one's signs times the new pattern's product with its partner,
// and of its partner times the overlap of the two patterns. So each column of partners holds both in turn.
func (b *Builder) findStorkeyPartners() {
	count := len(b.patterns)
	columns := whole.CeilDiv(b.n, stripWidth)
	b.partners.resize(columns, 2*count)
	b.signs.resize(columns, stripWidth)
	b.block.resize(1, count)
	stride := 2*count | 8
	b.factors = buffer.Resized(b.factors, stripWidth*stride)
	fields := stripMatrix{}
	fields.resize(columns, stripWidth)
	state := storkeyState{n: float64(b.n), growth: 1, diagonal: make([]strip, columns)}

	for first := 0; first < count && b.ctx.Err() == nil; first += stripWidth {
		size := min(stripWidth, count-first)
		b.transposeSigns(b.patterns[first : first+size])
		for lane := range size {
			for nu, overlap := range b.overlapsWith(first+lane, 0, first+lane) {
				b.factors[lane*stride+2*nu+1] = float64(overlap)
			}
		}
		b.findProductsWithPartners(0, first, stride)
		clear(fields.strips)
		for c := range columns {
			b.addAllProducts(fields.column(c)[:size], b.factors, stride, b.partners.column(c)[:2*first])
		}
		for lane := range size {
			mu := first + lane
			for c := range columns {
				column := b.partners.column(c)
				field := fields.column(c)[lane : lane+1]
				b.addProducts(field, b.factors[lane*stride+2*first:], stride, column[2*first:2*mu])
				column[2*mu].setSigns(stripBits(b.patterns[mu], c))
				state.findPartner(&column[2*mu+1], &column[2*mu], &field[0], c)
			}
			state.growth = state.grown()
			b.findProductsWithPartners(mu, mu+1, stride)
			b.partnerAt[mu] = 2*mu + 1
		}
	}
	for c := 0; c < columns && b.ctx.Err() == nil; c++ {
		for _, at := range b.partnerAt {
			b.scaleStrip(&b.partners.column(c)[at], state.growth)
		}
	}
}

// A storkeyState is what the recursion carries from pattern to pattern. The partners are kept divided by the growth.
type storkeyState struct {
	n, growth float64
	diagonal  []strip
}

func (s *storkeyState) grown() float64 { return s.growth * (1 + 2/s.n) }

func (s *storkeyState) findPartner(partner, signs, field *strip, column int) {
	diagonal := &s.diagonal[column]
	growth, divisor := s.growth, s.n*s.grown()
	for i, sign := range signs {
		partner[i] = (sign/2 - float64(growth*(field[i]-sign*diagonal[i]))) / divisor
		diagonal[i] += 2 * sign * partner[i]
	}
}

// transposeSigns gives each neuron a strip of signs, with a lane for each of the patterns.
func (b *Builder) transposeSigns(patterns []model.Bits) {
	for word := range packed.Words(b.n) {
		var tile [32]uint64
		for lane, pattern := range patterns {
			tile[lane] = pattern[word]
		}
		bitmatrix.TransposeHalves(&tile)
		for i := range min(64, b.n-64*word) {
			b.signs.strips[64*word+i].setSigns(uint32(tile[i%32] >> (i & 32)))
		}
	}
}

// findProductsWithPartners enters among the factors the products of the transposed patterns with a range of partners.
func (b *Builder) findProductsWithPartners(from, to, stride int) {
	products := b.block.strips[from:to]
	clear(products)
	for c := range b.partners.columns() {
		// The values of a partner serve as the factors, and the next partner lies two strips on.
		values := buffer.Reinterpret[float64](b.partners.column(c))[(2*from+1)*stripWidth:]
		b.addAllProducts(products, values, 2*stripWidth, b.signs.column(c)[:min(stripWidth, b.n-c*stripWidth)])
	}
	for k := range products {
		for lane, product := range &products[k] {
			b.factors[lane*stride+2*(from+k)] = product
		}
	}
}
