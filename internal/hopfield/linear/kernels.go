package linear

import (
	"sync"
	"unsafe"

	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/model"
)

const (
	stripWidth = 32
	// A band is the columns of the weights that are summed at once, and the side of a tile of them.
	Band = 8
	// A block is the weights that are rounded at once.
	Block = 64
)

// A strip is 32 neighbouring values of a vector. A matrix is held as columns of strips, which stay in the cache.
type strip [stripWidth]float64

// Kernels holds a tier's inner loops. The portable ones below define them.
type Kernels struct {
	Overlaps      func(dst []int32, rows, state []uint64, n int32)
	TransposeTile func(dst *float32, dstStride int, src *float32, srcStride int)

	// addProducts takes one strip of sums, and addProducts4 four.
	addProducts, addProducts4           func(sums []strip, factors []float64, stride int, terms []strip)
	solveByMultiplying, solveByDividing solver

	tabulateSigns   func(table *signTable, terms *[groupPatterns]*[Band]float64)
	addEntries      func(sums [][Band]float64, codes []signCodes, tables []signTable)
	scaleStrip      func(values *strip, factor float64)
	narrow          func(dst [][Band]float32, values [][Band]float64)
	magnitudes      func(values []float32) (sum, largest float32)
	roundBlocks     func(dst [][Block]int32, stride int, weights [][Block]float32, scale float64) (sum int32)
	squaredDistance func(a, b []float32) float64
	addScaled       func(sums []float64, values []float32, factor float64)
	symmetriseTiles func(a, b *float32, stride int)
}

var portable = &Kernels{
	Overlaps:           overlaps,
	TransposeTile:      transposeTile,
	addProducts:        addProducts,
	addProducts4:       addProducts,
	solveByMultiplying: solverBy(scaleStrip),
	solveByDividing:    solverBy(divideStrip),
	tabulateSigns:      tabulateSigns,
	addEntries:         addEntries,
	scaleStrip:         scaleStrip,
	narrow:             narrow,
	magnitudes:         magnitudes,
	roundBlocks:        roundBlocks,
	squaredDistance:    squaredDistance,
	addScaled:          addScaled,
	symmetriseTiles:    symmetriseTiles,
}

// Fastest returns the kernels of the fastest tier that the processor has.
var Fastest = sync.OnceValue(func() *Kernels { return KernelsOf(isa.Fastest()) })

// OverlapWords is the number of words in the widest vector.
const OverlapWords = 8

// overlaps finds ξ·S for a multiple of 4 rows of n values. They are padded as state is, to a multiple of OverlapWords.
func overlaps(dst []int32, rows, state []uint64, n int32) {
	for mu := range dst {
		dst[mu] = n - 2*int32(model.Bits(state).Distance(rows[mu*len(state):]))
	}
}

// addProducts adds the terms, in order, to each strip of sums. The factors for strip s begin at s·stride.
func addProducts(sums []strip, factors []float64, stride int, terms []strip) {
	for s := range sums {
		for first := 0; first < stripWidth; first += 4 {
			four := (*[4]float64)(sums[s][first:])
			a, b, c, d := four[0], four[1], four[2], four[3]
			for k, factor := range factors[s*stride:][:len(terms)] {
				term := (*[4]float64)(terms[k][first:])
				a += float64(factor * term[0])
				b += float64(factor * term[1])
				c += float64(factor * term[2])
				d += float64(factor * term[3])
			}
			*four = [4]float64{a, b, c, d}
		}
	}
}

// addAllProducts is addProducts for any number of strips.
func (k *Kernels) addAllProducts(sums []strip, factors []float64, stride int, terms []strip) {
	s := 0
	for ; s+4 <= len(sums); s += 4 {
		k.addProducts4(sums[s:s+4], factors[s*stride:], stride, terms)
	}
	for ; s < len(sums); s++ {
		k.addProducts(sums[s:s+1], factors[s*stride:], stride, terms)
	}
}

// solvedRows is the number of rows that a solver takes.
const solvedRows = 4

// A solver finds the next rows of a triangular system, whose earlier rows are the terms. To each strip of sums it adds
// the terms and then the strips before it, times its factors, and then applies its scale.
type solver func(sums []strip, factors []float64, stride int, terms []strip, scales []float64)

func solverBy(scale func(values *strip, by float64)) solver {
	return func(sums []strip, factors []float64, stride int, terms []strip, scales []float64) {
		addProducts(sums, factors, stride, terms)
		for s := range sums {
			addProducts(sums[s:s+1], factors[s*stride+len(terms):], stride, sums[:s])
			scale(&sums[s], scales[s])
		}
	}
}

// tabulateSigns sums the terms, in order, for each code of signs. A set bit adds its term, and a clear one subtracts
// it.
func tabulateSigns(table *signTable, terms *[groupPatterns]*[Band]float64) {
	clear(table[:1])
	for k := range terms {
		for code := range 1 << k {
			for j, term := range terms[k] {
				table[code|1<<k][j] = table[code][j] + term
				table[code][j] -= term
			}
		}
	}
}

// addEntries adds to each sum its entry of each table, in order.
func addEntries(sums [][Band]float64, codes []signCodes, tables []signTable) {
	for i := range sums {
		for t, offset := range codes[i][:len(tables)] {
			for j, entry := range &tables[t][offset/entryBytes] {
				sums[i][j] += entry
			}
		}
	}
}

func scaleStrip(values *strip, factor float64) {
	for j := range values {
		values[j] *= factor
	}
}

func divideStrip(values *strip, divisor float64) {
	for j := range values {
		values[j] /= divisor
	}
}

func narrow(dst [][Band]float32, values [][Band]float64) {
	for i := range dst {
		for j, value := range &values[i] {
			dst[i][j] = float32(value)
		}
	}
}

func tileAt(first *float32, stride int) []float32 { return unsafe.Slice(first, (Band-1)*stride+Band) }

// transposeTile copies the bits of a tile, so it serves for any values of 32 bits.
func transposeTile(dst *float32, dstStride int, src *float32, srcStride int) {
	to, from := tileAt(dst, dstStride), tileAt(src, srcStride)
	for i := range Band {
		for j := range Band {
			to[j*dstStride+i] = from[i*srcStride+j]
		}
	}
}

// symmetriseTiles sets tile a to its sum with the transpose of b, and b to the transpose of that. The two may be the
// same. Sums that are only the rounding error of a weight that should vanish become 0.
func symmetriseTiles(a, b *float32, stride int) {
	first, second := tileAt(a, stride), tileAt(b, stride)
	var sums [Band][Band]float32
	for i := range Band {
		for j := range Band {
			if sum := first[i*stride+j] + second[j*stride+i]; sum <= -0x1p-36 || sum >= 0x1p-36 {
				sums[i][j] = sum
			}
		}
	}
	for i := range Band {
		for j, sum := range sums[i] {
			first[i*stride+j] = sum
			second[j*stride+i] = sum
		}
	}
}
