package linear

import (
	"unsafe"

	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/whole"
)

const (
	// A table holds the signed sums of the partners of groupPatterns patterns, and a pass reads passGroups tables,
	// which fill a level 1 cache.
	groupPatterns = 6
	passGroups    = 8
	passPatterns  = groupPatterns * passGroups
	entryBytes    = uint16(unsafe.Sizeof([Band]float64{}))
)

type signTable [1 << groupPatterns][Band]float64

// signCodes holds a neuron's entry in each table of a pass, as its offset within the table in bytes.
type signCodes [passGroups]uint16

// sumOuterProducts sets the weights to Σ uξᵀ. It tabulates the signed sums of a few partners at a time, for a band of
// neurons, so that one addition serves them all.
func (b *Builder) sumOuterProducts() {
	side := whole.RoundUp(b.n, Band)
	// An odd number of cache lines keeps the rows of a tile out of each other's cache sets.
	b.paddedN = whole.RoundUp(b.n, 32) + 16
	if side*b.paddedN > cap(b.weights) {
		b.weights = buffer.Aligned[float32](side * b.paddedN)
		b.sums = buffer.Aligned[[Band]float64](b.paddedN)
		b.tables = buffer.Aligned[signTable](passGroups)
	}
	b.narrowed = buffer.Resized(b.narrowed, side)
	b.findCodes()
	sums := b.sums[:side]
	groups := whole.CeilDiv(len(b.patterns), groupPatterns)
	for first := 0; first < b.n && b.ctx.Err() == nil; first += Band {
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
		for i := 0; i < side; i += Band {
			b.TransposeTile(&b.weights[first*b.paddedN+i], b.paddedN, &b.narrowed[i][0], Band)
		}
	}
}

// noPartner is a band of the partner of a pattern that has none.
var noPartner [Band]float64

// pickTerms points the terms to a group's partners, at the band of neurons from first on.
func (b *Builder) pickTerms(group, first int) {
	partners := b.partners.column(first / stripWidth)
	for k := range b.terms {
		b.terms[k] = &noPartner
		if mu := group*groupPatterns + k; mu < len(b.partnerAt) && b.partnerAt[mu] >= 0 {
			b.terms[k] = (*[Band]float64)(partners[b.partnerAt[mu]][first%stripWidth:])
		}
	}
}

// findCodes gathers each neuron's signs in the patterns of each pass.
func (b *Builder) findCodes() {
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
func (b *Builder) symmetrise() {
	const square = 64
	for top := 0; top < b.n && b.ctx.Err() == nil; top += square {
		for left := 0; left <= top; left += square {
			for i := top; i < min(top+square, b.n); i += Band {
				for j := left; j < left+square && j <= i; j += Band {
					b.symmetriseTiles(&b.weights[i*b.paddedN+j], &b.weights[j*b.paddedN+i], b.paddedN)
				}
			}
		}
	}
}
