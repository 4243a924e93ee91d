package hopfield

import (
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/cpu/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// couplingPanels holds, for each block of neurons, the couplings from every neuron to that block.
type couplingPanels struct {
	*hopfield.Couplings
	panels [][][block]int32
	// totals holds the sum of each neuron's couplings.
	totals []int32
}

func (n *network) layCouplings(weights hopfield.Rows) *couplingPanels {
	height := whole.RoundUp(weights.N(), band)
	memory := n.panelMemory(n.words * block * height)
	c := &couplingPanels{Couplings: hopfield.CouplingsBy(weights, n.rowMagnitudes)}
	c.totals = make([]int32, n.words*block)
	c.panels = slices.Collect(slices.Chunk(reinterpret[[block]int32](memory), height))
	if _, isSymmetric := weights.(*ruleBuilder); isSymmetric {
		// A neuron's outputs are then its inputs, so nothing need be transposed.
		for j := range weights.N() {
			c.totals[j] = n.roundRow(reinterpret[[block]int32](memory)[j:], height, weights.Row(j), c.Scale)
		}
		return c
	}
	n.layTransposed(memory, block, height, func(dst []float32, i int) {
		c.totals[i] = n.roundRow(reinterpret[[block]int32](dst), 1, weights.Row(i), c.Scale)
	})
	return c
}

// matrixSynapses keep in a probe's sums the couplings from its active neurons, and change them only by
// the neurons that flip.
type matrixSynapses struct{ *network }

func (c matrixSynapses) begin(batch []*probe, _ bool) {
	for _, p := range batch {
		// Start from all silent or all active, whichever is nearer. The first sweep overwrites next.
		clear(p.sums)
		if 2*p.state.Count() > c.memory.N {
			copy(p.sums, c.couplings.totals)
			p.next.Negate(c.memory.N)
		}
		p.listChanges(p.next)
	}
	c.addChanges(batch)
}

func (p *probe) listChanges(from model.Bits) {
	p.added, p.removed = p.added[:0], p.removed[:0]
	for k, word := range p.state {
		p.added = appendPlaces(p.added, k, word&^from[k])
		p.removed = appendPlaces(p.removed, k, from[k]&^word)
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
	if batch[0].result.Sweeps == 0 {
		return
	}
	for _, p := range batch {
		p.listChanges(p.older)
	}
	c.addChanges(batch)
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
	p.added, p.removed = p.added[:0], p.removed[:0]
	if change > 0 {
		p.added = append(p.added, int32(i))
	} else {
		p.removed = append(p.removed, int32(i))
	}
	c.addChanges([]*probe{p})
}
