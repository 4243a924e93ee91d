package hopfield

import (
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/whole"
)

// A tile of fields stays in registers while its weights pass.
const (
	tileNeurons = 32
	tileProbes  = 6
)

// weightPanels holds, for each tile of neurons, the weights from every neuron to that tile.
type weightPanels [][][tileNeurons]float32

func (n *network) layWeights(weights hopfield.Rows) weightPanels {
	height := whole.RoundUp(weights.N(), linear.Band)
	memory := n.panelMemory(whole.RoundUp(weights.N(), tileNeurons) * height)
	n.layTransposed(memory, tileNeurons, height, func(dst []float32, i int) { copy(dst, weights.Row(i)) })
	return slices.Collect(slices.Chunk(buffer.Reinterpret[[tileNeurons]float32](memory), height))
}

func (w weightPanels) findFields(k *kernels, batch []*rateProbe) {
	type tile struct{ fields, rates [tileProbes][]float32 }
	tiles := make([]tile, whole.RoundUp(len(batch), tileProbes)/tileProbes)
	for i := range len(tiles) * tileProbes {
		p := batch[min(i, len(batch)-1)]
		t := &tiles[i/tileProbes]
		t.fields[i%tileProbes] = p.fields
		t.rates[i%tileProbes] = p.inputs
	}
	for b, panel := range w {
		for t := range tiles {
			k.multiply(&tiles[t].fields, &tiles[t].rates, b*tileNeurons, panel)
		}
	}
}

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
	r.findOverlaps(n, batch, centreRate)
	r.products = r.products[:0]
	patterns := n.memory.P
	for _, p := range batch {
		p.x = buffer.Resized(p.x, n.toFields.inputs())
		clear(p.x[patterns:])
		p.scale = centreAndScale(p.x, p.overlaps[:patterns], n.rule.Unit, n.rule.Activity*p.overlaps[patterns])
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

// findOverlaps sums rate − centreRate over the active neurons of each pattern. The whole batch reads the codes of a
// scan while they are in the cache.
func (r *rateRunner) findOverlaps(n *network, batch []*rateProbe, centreRate float64) {
	centre := int64(centreRate * rateUnit)
	groups := n.toOverlaps.groups
	r.sums = buffer.Resized(r.sums, n.columnWords*block)
	for g := 0; g < groups; g += scanGroups {
		r.tables = buffer.Resized(r.tables, min(scanGroups, groups-g))
		r.parts = buffer.Resized(r.parts, groupInputs*len(r.tables))
		for _, p := range batch {
			n.quantise(r.parts, p.rates[groupInputs*g:], rateUnit)
			n.wideLookup.tabulate(r.tables, r.parts)
			clear(r.sums)
			sums := r.sums[:len(n.sizes)]
			n.wideLookup.scan(sums[:whole.RoundUp(len(sums), 16)], n.toOverlaps.codes[g:], groups, r.tables)
			overlaps := buffer.Resized(p.overlaps, len(sums))
			p.overlaps = overlaps
			if g == 0 {
				for mu, size := range n.sizes[:len(sums)] {
					overlaps[mu] = int64(uint32(sums[mu])) - centre*int64(size)
				}
				continue
			}
			for mu, sum := range sums {
				overlaps[mu] += int64(uint32(sum))
			}
		}
	}
}

// centreAndScale sets x to unit·sums − mean, rounded after scaling, and returns the scale.
func centreAndScale(x []int32, sums []int64, unit, mean int64) float64 {
	x = x[:len(sums)]
	var digits, all uint64
	for mu, sum := range sums {
		sum = unit*sum - mean
		size := uint64(sum ^ sum>>63)
		sums[mu] = sum
		digits = digits | size
		all = all + size>>8
	}
	// Each x stays within 2²¹, and their sizes sum to about 2³⁰ at most.
	shift := max(bits.Len64(digits|(all+uint64(len(sums)))>>1)-21, 0) & 63
	for mu, half := 0, int64(1)<<shift>>1; mu < len(sums); mu++ {
		x[mu] = int32((sums[mu] + half) >> shift)
	}
	return 1 / float64(int64(1)<<shift)
}
