package hopfield

import (
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/whole"
)

// couplingPanels holds, for each block of neurons, the couplings from every neuron to that block.
type couplingPanels struct {
	*hopfield.Couplings
	panels [][][block]int32
	// totals holds the sum of each neuron's couplings.
	totals []int32
}

func (n *network) layCouplings(weights hopfield.Rows) *couplingPanels {
	height := whole.RoundUp(weights.N(), linear.Band)
	memory := n.panelMemory(n.words * block * height)
	c := &couplingPanels{Couplings: hopfield.CouplingsOf(weights, n.Kernels)}
	c.totals = make([]int32, n.words*block)
	c.panels = slices.Collect(slices.Chunk(buffer.Reinterpret[[block]int32](memory), height))
	if _, isSymmetric := weights.(linear.Symmetric); isSymmetric {
		// A neuron's outputs are then its inputs, so nothing need be transposed.
		for j := range weights.N() {
			c.totals[j] = n.RoundRow(buffer.Reinterpret[[block]int32](memory)[j:], height, weights.Row(j), c.Scale)
		}
		return c
	}
	n.layTransposed(memory, block, height, func(dst []float32, i int) {
		c.totals[i] = n.RoundRow(buffer.Reinterpret[[block]int32](dst), 1, weights.Row(i), c.Scale)
	})
	return c
}

// matrixSynapses keep in a probe's sums the couplings from its active neurons, and change them only by
// the neurons that flip.
type matrixSynapses struct{ *network }

func (c matrixSynapses) begin(batch []*probe, _ bool) {
	for _, p := range batch {
		// Start from all silent or all active, whichever is nearer.
		clear(p.sums)
		p.summed = buffer.Zeroed(p.summed, len(p.state))
		if 2*p.state.Count() > c.memory.N {
			copy(p.sums, c.couplings.totals)
			p.summed.Negate(c.memory.N)
		}
	}
	c.sum(batch)
}

// listChanges lists the neurons in which some words of the state differ from summed, which then takes those words.
func (p *probe) listChanges(from, to int) {
	p.added, p.removed = p.added[:0], p.removed[:0]
	for k := from; k < to; k++ {
		p.added = appendPlaces(p.added, k, p.state[k]&^p.summed[k])
		p.removed = appendPlaces(p.removed, k, p.summed[k]&^p.state[k])
		p.summed[k] = p.state[k]
	}
}

func appendPlaces(places []int32, k int, word uint64) []int32 {
	for ; word != 0; word &= word - 1 {
		places = append(places, int32(64*k+bits.TrailingZeros64(word)))
	}
	return places
}

func (c matrixSynapses) addChanges(batch []*probe) {
	for b, panel := range c.couplings.panels {
		for _, p := range batch {
			c.addColumns(p.sums[b*block:], panel, p.added, p.removed)
		}
	}
}

func (c matrixSynapses) sum(batch []*probe) {
	// The whole batch reads the part of a panel for so many words of neurons while it is in the cache.
	const wordsInCache = 4
	for from := 0; from < c.words && c.ctx.Err() == nil; from += wordsInCache {
		for _, p := range batch {
			p.listChanges(from, min(from+wordsInCache, c.words))
		}
		c.addChanges(batch)
	}
}

func (c matrixSynapses) energy(p *probe) float64 {
	c.sum([]*probe{p})
	return c.couplings.Energy(p.state, func(i int) int64 { return c.syncField(p, i) })
}

func (c matrixSynapses) syncField(p *probe, i int) int64 {
	return 2*int64(p.sums[i]) - int64(c.couplings.totals[i])
}

func (c matrixSynapses) syncFields(dst []int64, p *probe, first int) {
	for k := range dst {
		dst[k] = c.syncField(p, first+k)
	}
}

func (c matrixSynapses) settle(p *probe, _ hopfield.Firing) {
	p.x = buffer.Resized(p.x, len(p.sums))
	totals := c.couplings.totals
	fields, sums := p.x[:len(totals)], p.sums[:len(totals)]
	for i, total := range totals {
		fields[i] = 2*sums[i] - total
	}
	c.atLeast(p.next, fields, 0)
	p.next[c.words-1] &= ^uint64(0) >> (-c.memory.N & 63)
}

func (c matrixSynapses) asyncField(p *probe, i int) int64 { return c.syncField(p, i) }

func (c matrixSynapses) flip(p *probe, i int, change int32) {
	p.summed.Flip(i)
	p.added, p.removed = p.added[:0], p.removed[:0]
	if change > 0 {
		p.added = append(p.added, int32(i))
	} else {
		p.removed = append(p.removed, int32(i))
	}
	c.addChanges([]*probe{p})
}
