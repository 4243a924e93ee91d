package linear

import (
	"context"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// A Builder finds the weights of a rule for ±1 patterns. Each weight goes through the same operations in the same
// order as in the plain version, so it has the same bits, but many go through them side by side.
//
// All rules have the form Σ (ξuᵀ + uξᵀ), with a partner u for each pattern ξ. The buffers serve seed after seed.
type Builder struct {
	*Kernels
	ctx      context.Context
	n        int
	patterns []model.Bits
	// rows holds the patterns, padded for the kernel of overlaps.
	rows   []uint64
	stride int

	// partners has a column of strips for each 32 neurons. The partner of pattern mu is at partnerAt[mu] of each, or
	// is zero if that is negative.
	partners  stripMatrix
	partnerAt []int

	// These are the scratch of the rules.
	overlapRow     []int32
	signs, block   stripMatrix
	factors, lower []float64

	codes    []signCodes
	terms    [groupPatterns]*[Band]float64
	tables   []signTable
	sums     [][Band]float64
	narrowed [][Band]float32
	// weights has rows of paddedN values.
	weights []float32
	paddedN int
}

// A stripMatrix is columns of strips, all of the same height.
type stripMatrix struct {
	strips []strip
	height int
}

// resize leaves any values in the matrix.
func (m *stripMatrix) resize(columns, height int) {
	if columns*height > cap(m.strips) {
		m.strips = buffer.Aligned[strip](columns * height)
	}
	m.strips = m.strips[:columns*height]
	m.height = height
}

func (m *stripMatrix) column(c int) []strip { return m.strips[c*m.height:][:m.height] }

func (m *stripMatrix) columns() int { return len(m.strips) / m.height }

// A Symmetric is the weights that a [Builder] has found. They last until it is used again.
type Symmetric struct {
	values    []float32
	n, stride int
}

// N returns the number of neurons.
func (w Symmetric) N() int { return w.n }

// Row returns the inputs of neuron i.
func (w Symmetric) Row(i int) []float32 { return w.values[i*w.stride:][:w.n] }

// Build returns the weights of a seed.
func (b *Builder) Build(ctx context.Context, k *Kernels, m *model.Memory, seed uint64) (Symmetric, error) {
	return b.BuildSample(ctx, k, m, seed, 1)
}

// BuildSample returns the weights between the neurons 0, spacing, 2·spacing and so on.
func (b *Builder) BuildSample(
	ctx context.Context, k *Kernels, m *model.Memory, seed uint64, spacing int,
) (Symmetric, error) {
	if err := b.findPartners(ctx, k, m, seed); err != nil {
		return Symmetric{}, err
	}
	if spacing > 1 {
		b.keepSample(spacing)
	}
	b.sumOuterProducts()
	b.symmetrise()
	weights := Symmetric{values: b.weights, n: b.n, stride: b.paddedN}
	for i := 0; i < b.n && !m.SelfCoupling; i++ {
		weights.Row(i)[i] = 0
	}
	return weights, ctx.Err()
}

func (b *Builder) findPartners(ctx context.Context, k *Kernels, m *model.Memory, seed uint64) error {
	b.Kernels, b.ctx, b.n = k, ctx, m.N
	b.stride = whole.RoundUp(packed.Words(m.N), OverlapWords)
	b.rows = buffer.Zeroed(b.rows, whole.RoundUp(m.P, 4)*b.stride)
	b.patterns = buffer.Resized(b.patterns, m.P)
	for mu := range b.patterns {
		b.patterns[mu] = b.rows[mu*b.stride:][:packed.Words(m.N)]
		m.Pattern(b.patterns[mu], seed, mu)
	}
	b.partnerAt = buffer.Resized(b.partnerAt, m.P)
	switch m.Rule {
	case model.Projection:
		b.findProjectionPartners()
	case model.Storkey:
		b.findStorkeyPartners()
	default:
		b.findHebbPartners()
	}
	return ctx.Err()
}

// findHebbPartners finds ξ/2N.
func (b *Builder) findHebbPartners() {
	b.partners.resize(whole.CeilDiv(b.n, stripWidth), len(b.patterns))
	for mu, pattern := range b.patterns {
		b.partnerAt[mu] = mu
		for c := range b.partners.columns() {
			partner := &b.partners.column(c)[mu]
			partner.setSigns(stripBits(pattern, c))
			b.scaleStrip(partner, 0.5/float64(b.n))
		}
	}
}

// keepSample moves the values of evenly spaced neurons to the front of the patterns and partners.
func (b *Builder) keepSample(spacing int) {
	b.n = whole.CeilDiv(b.n, spacing)
	for kept := range b.n {
		i := kept * spacing
		for _, pattern := range b.patterns {
			if pattern.Has(kept) != pattern.Has(i) {
				pattern.Flip(kept)
			}
		}
		to, from := b.partners.column(kept/stripWidth), b.partners.column(i/stripWidth)
		for k := range to {
			to[k][kept%stripWidth] = from[k][i%stripWidth]
		}
	}
}

// overlapsWith returns the overlaps ξ·ξ of pattern mu with count patterns from first on, a multiple of 4. They last
// until the next call.
func (b *Builder) overlapsWith(mu, first, count int) []int32 {
	b.overlapRow = buffer.Resized(b.overlapRow, whole.RoundUp(count, 4))
	b.Overlaps(b.overlapRow, b.rows[first*b.stride:], b.rows[mu*b.stride:][:b.stride], int32(b.n))
	return b.overlapRow[:count]
}

// nibbleSigns holds the four values that each four bits stand for.
var nibbleSigns = func() (signs [16][4]float64) {
	for nibble := range signs {
		for bit := range 4 {
			signs[nibble][bit] = float64(2*(nibble>>bit&1) - 1)
		}
	}
	return signs
}()

func (s *strip) setSigns(bits uint32) {
	for k := range stripWidth / 4 {
		*(*[4]float64)(s[4*k:]) = nibbleSigns[bits>>(4*k)&15]
	}
}

// stripBits returns the bits of a pattern that fall in a column of strips.
func stripBits(pattern model.Bits, column int) uint32 {
	return uint32(pattern[column/2] >> (column % 2 * 32))
}
