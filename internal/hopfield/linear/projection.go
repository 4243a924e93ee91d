package linear

import (
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/whole"
)

// findProjectionPartners finds half the dual basis, by solving with Cholesky's factor of the patterns' overlaps and
// then with its transpose. A pattern that the earlier ones span gets the partner 0.
func (b *Builder) findProjectionPartners() {
	basis, diagonal, stride := b.factorise()
	size := len(basis)
	if b.ctx.Err() != nil {
		return
	}
	// The second solution goes from the last row to the first. With the rows reversed, it has the form of the first.
	b.factors = buffer.Resized(b.factors, size*stride)
	const square = 32
	for left := 0; left < size; left += square {
		for k := left + 1; k < size; k++ {
			for l := left; l < min(left+square, k); l++ {
				b.factors[(size-1-l)*stride+size-1-k] = b.lower[k*stride+l]
			}
		}
	}
	inverses := make([]float64, size)
	for k, value := range diagonal {
		inverses[k] = 1 / value
	}
	reversedInverses := slices.Clone(inverses)
	slices.Reverse(reversedInverses)

	b.partners.resize(whole.CeilDiv(b.n, stripWidth), size)
	for c := 0; c < b.partners.columns() && b.ctx.Err() == nil; c++ {
		column := b.partners.column(c)
		for k, mu := range basis {
			column[k].setSigns(stripBits(b.patterns[mu], c))
		}
		b.substitute(column, b.lower, stride, inverses, b.solveByMultiplying, b.scaleStrip)
		slices.Reverse(column)
		b.substitute(column, b.factors, stride, reversedInverses, b.solveByMultiplying, b.scaleStrip)
		for k := range column {
			b.scaleStrip(&column[k], 0.5)
		}
	}
	for mu := range b.partnerAt {
		b.partnerAt[mu] = -1
	}
	for k, mu := range basis {
		b.partnerAt[mu] = size - 1 - k
	}
}

// substitute solves a triangular system. It adds to each row the earlier ones times their factors, and then scales it.
// The rows that are too few for the solver are scaled by its twin for one strip.
func (b *Builder) substitute(
	rows []strip, factors []float64, stride int, scales []float64, solve solver, scale func(*strip, float64),
) {
	k := 0
	for ; k+solvedRows <= len(rows); k += solvedRows {
		solve(rows[k:k+solvedRows], factors[k*stride:], stride, rows[:k], scales[k:])
	}
	for ; k < len(rows); k++ {
		b.addProducts(rows[k:k+1], factors[k*stride:], stride, rows[:k])
		scale(&rows[k], scales[k])
	}
}

// factorise chooses the patterns that the earlier ones do not span, and finds Cholesky's factor of their overlaps. It
// returns the diagonal of that, and leaves the negated rest in lower, in rows of stride values.
func (b *Builder) factorise() (basis []int, diagonal []float64, stride int) {
	most := min(len(b.patterns), b.n)
	stride = most | 8
	b.lower = buffer.Resized(b.lower, most*stride)
	b.block.resize(1, most)
	// A strip has a lane for each of 32 candidates, and strip k holds their factors for pattern k of the basis.
	rows := b.block.column(0)
	for first := 0; first < len(b.patterns) && len(basis) < most && b.ctx.Err() == nil; first += stripWidth {
		candidates := min(stripWidth, len(b.patterns)-first)
		for k, nu := range basis {
			b.setOverlaps(&rows[k], nu, first, candidates)
		}
		b.substitute(rows[:len(basis)], b.lower, stride, diagonal, b.solveByDividing, divideStrip)
		for lane := 0; lane < candidates && len(basis) < most; lane++ {
			k := len(basis)
			rest := float64(b.n)
			for l := range k {
				factor := rows[l][lane]
				b.lower[k*stride+l] = -factor
				rest -= float64(factor * factor)
			}
			if rest < 1e-8*float64(b.n) {
				continue
			}
			basis = append(basis, first+lane)
			diagonal = append(diagonal, math.Sqrt(rest))
			b.setOverlaps(&rows[k], first+lane, first, candidates)
			b.addProducts(rows[k:k+1], b.lower[k*stride:], stride, rows[:k])
			divideStrip(&rows[k], diagonal[k])
		}
	}
	return basis, diagonal, stride
}

// setOverlaps sets a strip to the overlaps of pattern nu with count patterns from first on.
func (b *Builder) setOverlaps(dst *strip, nu, first, count int) {
	overlaps := b.overlapsWith(nu, first, count)
	clear(dst[count:])
	for lane, overlap := range overlaps {
		dst[lane] = float64(overlap)
	}
}
