package hopfield

import (
	"context"
	"unsafe"

	"github.com/spinwalk/spinwalk/cpu/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// A table holds the signed sums of the partners of groupPatterns patterns, and a pass reads passGroups tables,
	// which fill a level 1 cache.
	groupPatterns = 6
	passGroups    = 8
	passPatterns  = groupPatterns * passGroups
	entryBytes    = uint16(unsafe.Sizeof([band]float64{}))
)

type signTable [1 << groupPatterns][band]float64

// signCodes holds a neuron's entry in each table of a pass, as its offset within the table in bytes.
type signCodes [passGroups]uint16

// A ruleBuilder finds the weights of the Storkey and projection rules. Each weight goes through the same operations in
// the same order as in [hopfield.Matrix], so it has the same bits, but many go through them side by side.
//
// Both rules have the form Σ (ξuᵀ + uξᵀ), with a partner u for each pattern ξ. The buffers serve seed after seed.
type ruleBuilder struct {
	*kernels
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
	terms    [groupPatterns]*[band]float64
	tables   []signTable
	sums     [][band]float64
	narrowed [][band]float32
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

// build returns the weights of a seed. They last until the next call.
func (b *ruleBuilder) build(ctx context.Context, k *kernels, m *model.Memory, seed uint64) (hopfield.Rows, error) {
	b.kernels, b.ctx, b.n = k, ctx, m.N
	b.stride = whole.RoundUp(packed.Words(m.N), overlapWords)
	b.rows = buffer.Zeroed(b.rows, whole.RoundUp(m.P, 4)*b.stride)
	b.patterns = buffer.Resized(b.patterns, m.P)
	for mu := range b.patterns {
		b.patterns[mu] = b.rows[mu*b.stride:][:packed.Words(m.N)]
		m.Pattern(b.patterns[mu], seed, mu)
	}
	b.partnerAt = buffer.Resized(b.partnerAt, m.P)
	if m.Rule == model.Projection {
		b.findProjectionPartners()
	} else {
		b.findStorkeyPartners()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	b.sumOuterProducts()
	b.symmetrise()
	for i := 0; i < m.N && !m.SelfCoupling; i++ {
		b.Row(i)[i] = 0
	}
	return b, ctx.Err()
}

// N implements [hopfield.Rows].
func (b *ruleBuilder) N() int { return b.n }

// Row implements [hopfield.Rows].
func (b *ruleBuilder) Row(i int) []float32 { return b.weights[i*b.paddedN:][:b.n] }

// overlapsWith returns the overlaps ξ·ξ of pattern mu with count patterns from first on, a multiple of 4. They last
// until the next call.
func (b *ruleBuilder) overlapsWith(mu, first, count int) []int32 {
	b.overlapRow = buffer.Resized(b.overlapRow, whole.RoundUp(count, 4))
	b.overlaps(b.overlapRow, b.rows[first*b.stride:], b.rows[mu*b.stride:][:b.stride], int32(b.n))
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

// sumOuterProducts sets the weights to Σ uξᵀ. It tabulates the signed sums of a few partners at a time, for a band of
// neurons, so that one addition serves them all.
func (b *ruleBuilder) sumOuterProducts() {
	side := whole.RoundUp(b.n, band)
	// An odd number of cache lines keeps the rows of a tile out of each other's cache sets.
	b.paddedN = whole.RoundUp(b.n, 32) + 16
	if side*b.paddedN > cap(b.weights) {
		b.weights = buffer.Aligned[float32](side * b.paddedN)
		b.sums = buffer.Aligned[[band]float64](b.paddedN)
		b.tables = buffer.Aligned[signTable](passGroups)
	}
	b.narrowed = buffer.Resized(b.narrowed, side)
	b.findCodes()
	sums := b.sums[:side]
	groups := whole.CeilDiv(len(b.patterns), groupPatterns)
	for first := 0; first < b.n && b.ctx.Err() == nil; first += band {
		clear(sums)
		for pass := range len(b.codes) / b.n {
			tables := b.tables[:min(passGroups, groups-pass*passGroups)]
			for t := range tables {
				b.pickTerms(pass*passGroups+t, first)
				b.tabulateSigns(&tables[t], &b.terms)
			}
			b.addEntries(sums[:b.n], b.codes[pass*b.n:], tables)
		}
		b.narrow(b.narrowed, sums)
		for i := 0; i < side; i += band {
			b.transposeTile(&b.weights[first*b.paddedN+i], b.paddedN, &b.narrowed[i][0], band)
		}
	}
}

// noPartner is a band of the partner of a pattern that has none.
var noPartner [band]float64

// pickTerms points the terms to a group's partners, at the band of neurons from first on.
func (b *ruleBuilder) pickTerms(group, first int) {
	partners := b.partners.column(first / stripWidth)
	for k := range b.terms {
		b.terms[k] = &noPartner
		if mu := group*groupPatterns + k; mu < len(b.partnerAt) && b.partnerAt[mu] >= 0 {
			b.terms[k] = (*[band]float64)(partners[b.partnerAt[mu]][first%stripWidth:])
		}
	}
}

// findCodes gathers each neuron's signs in the patterns of each pass.
func (b *ruleBuilder) findCodes() {
	passes := whole.CeilDiv(len(b.patterns), passPatterns)
	b.codes = buffer.Resized(b.codes, passes*b.n)
	for pass := range passes {
		patterns := b.patterns[pass*passPatterns : min((pass+1)*passPatterns, len(b.patterns))]
		for word := range packed.Words(b.n) {
			var tile [64]uint64
			for k, pattern := range patterns {
				tile[k] = pattern[word]
			}
			bitmatrix.Transpose(&tile)
			for i, signs := range tile[:min(64, b.n-64*word)] {
				codes := &b.codes[pass*b.n+64*word+i]
				for t := range codes {
					codes[t] = uint16(signs>>(t*groupPatterns)%(1<<groupPatterns)) * entryBytes
				}
			}
		}
	}
}

// symmetrise adds to the weights their transpose, in squares that stay in the cache.
func (b *ruleBuilder) symmetrise() {
	const square = 64
	for top := 0; top < b.n && b.ctx.Err() == nil; top += square {
		for left := 0; left <= top; left += square {
			for i := top; i < min(top+square, b.n); i += band {
				for j := left; j < left+square && j <= i; j += band {
					b.symmetriseTiles(&b.weights[i*b.paddedN+j], &b.weights[j*b.paddedN+i], b.paddedN)
				}
			}
		}
	}
}
