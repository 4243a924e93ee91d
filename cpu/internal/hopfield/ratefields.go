package hopfield

import (
	"math/bits"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/whole"
)

// rateUnit is a rate of 1 in the whole numbers from which overlaps are summed.
const rateUnit = 1 << 21

// prepareRates adds a last pattern with all neurons active, whose overlap is the sum of the rates.
func (n *network) prepareRates() {
	n.findColumns()
	n.findSizes()
	n.sizes = append(n.sizes, int32(n.memory.N))
	n.diagonal = buffer.Zeroed(n.diagonal, len(n.counts))
	lastWord, lastBit := n.memory.P/64, uint64(1)<<(n.memory.P%64)
	for i := range n.memory.N {
		n.columns[i*n.columnWords+lastWord] |= lastBit
	}
	if !n.memory.SelfCoupling {
		// The diagonal depends only on the number of patterns that a neuron is active in.
		byCount := make([]float32, n.memory.P+1)
		for count := range byCount {
			byCount[count] = float32(float64(n.rule.Diagonal(int64(n.memory.P), int64(count))) / float64(n.rule.Scale))
		}
		for i, count := range n.counts[:n.memory.N] {
			n.diagonal[i] = byCount[count]
		}
	}
	n.toOverlaps.load(n.kernels, n.columns, n.columnWords, n.columnWords)
}

// findFields works in fixed point, where a lookup does the work of four multiplications.
func (r *rateRunner) findFields(n *network, batch []*rateProbe, centreRate float64) {
	r.findOverlaps(n, batch)
	r.products = r.products[:0]
	for _, p := range batch {
		n.centreAndScale(p)
		// Each field takes the place of its sum.
		p.sums = buffer.Reinterpret[int32](p.fields)
		r.products = append(r.products, &p.product)
	}
	n.toFields.multiply(n.kernels, r.products)
	// Only ±1 patterns are centred, and their diagonal is the same for all neurons.
	centreOfDiagonal := float32(centreRate) * n.diagonal[0]
	for _, p := range batch {
		unit := 1 / (p.scale * rateUnit * float64(n.rule.Scale))
		shift := -n.rule.Unit*int64(p.raised) - n.rule.Offset*int64(p.total)
		common := float32(float64(shift)*unit) + centreOfDiagonal
		n.hebbianFields(p.fields, p.sums, n.diagonal, p.rates, float32(float64(n.rule.Unit)*unit), common)
	}
}

// findShareOfCentre sets ofCentre, which holds for all sweeps. It is padded to whole groups.
func (r *rateRunner) findShareOfCentre(n *network, centreRate float64) {
	r.ofCentre = buffer.Zeroed(r.ofCentre, whole.RoundUp(len(n.sizes), groupInputs))
	for mu, size := range n.sizes {
		r.ofCentre[mu] = -n.rule.Unit * int64(centreRate*rateUnit) * int64(size)
	}
}

// findOverlaps sums Unit·(rate − centreRate) over the active neurons of each pattern. The whole batch reads the codes
// of a scan while they are in the cache.
func (r *rateRunner) findOverlaps(n *network, batch []*rateProbe) {
	for _, p := range batch {
		p.overlaps = append(p.overlaps[:0], r.ofCentre...)
	}
	groups := n.toOverlaps.groups
	r.sums = buffer.Zeroed(r.sums, n.columnWords*block)
	for g := 0; g < groups; g += scanGroups {
		r.tables = buffer.Resized(r.tables, min(scanGroups, groups-g))
		r.parts = buffer.Resized(r.parts, groupInputs*len(r.tables))
		for _, p := range batch {
			n.quantise(r.parts, p.rates[groupInputs*g:], rateUnit)
			n.wideLookup.tabulate(r.tables, r.parts)
			n.wideLookup.scan(r.sums[:len(r.ofCentre)], n.toOverlaps.codes[g:], groups, r.tables)
			n.moveSums(p.overlaps, r.sums, n.rule.Unit)
		}
	}
}

// centreAndScale sets a probe's x to Σ (Unit·p − Activity)·(rate − centreRate), scaled to fill the range of a product.
func (n *network) centreAndScale(p *rateProbe) {
	patterns := n.memory.P
	mean := p.overlaps[patterns] / n.rule.Unit * n.rule.Activity
	// The values that pad the last group become 0.
	overlaps := p.overlaps[:n.toFields.inputs()]
	for mu := patterns; mu < len(overlaps); mu++ {
		overlaps[mu] = mean
	}
	digits, all := n.measureSizes(overlaps, mean)
	// Each x stays within 2²¹, and their sizes sum to about 2³⁰ at most.
	shift := max(bits.Len64(digits|(all+uint64(patterns))>>1)-21, 0)
	p.x = buffer.Resized(p.x, len(overlaps))
	n.shiftDown(p.x, overlaps, mean-int64(1)<<shift>>1, shift)
	p.scale = 1 / float64(int64(1)<<shift)
}

// These three take a multiple of 4 values.

// moveSums adds a multiple of the sums, which have no sign, to the totals, and clears them.
func moveSums(totals []int64, sums []int32, factor int64) {
	for mu := range totals {
		totals[mu] += factor * int64(uint32(sums[mu]))
		sums[mu] = 0
	}
}

// measureSizes returns the OR of the sizes of the values less the mean, and a 256th of their sum. The size of a
// negative one is taken to be 1 less.
func measureSizes(values []int64, mean int64) (digits, all uint64) {
	for _, value := range values {
		value -= mean
		size := uint64(value ^ value>>63)
		digits |= size
		all += size >> 8
	}
	return digits, all
}

func shiftDown(dst []int32, values []int64, origin int64, shift int) {
	for mu := range dst {
		dst[mu] = int32((values[mu] - origin) >> shift)
	}
}
