package hopfield

import (
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// hebbianSynapses find fields from a probe's x. That holds ξ·S for each pattern or, under the low-activity
// rule, the number of neurons that are active in both.
type hebbianSynapses struct {
	*network
	products []*product
	spare    model.Bits
}

func (h *hebbianSynapses) begin(batch []*probe, async bool) {
	for _, p := range batch {
		p.x = buffer.Resized(p.x, h.toFields.inputs())
		if !async {
			continue
		}
		p.x = buffer.Resized(p.x, block*h.columnWords)
		h.findOverlaps([]*probe{p})
		p.total, _ = h.sumSigns(p.x)
		p.quietTurns = 0
	}
}

// findOverlaps sets the x of each probe. The whole batch reads a few patterns while they are in the level 1 cache.
func (h *hebbianSynapses) findOverlaps(batch []*probe) {
	const tileWords = 2048
	patterns := whole.RoundUp(h.memory.P, 4)
	tile := whole.RoundUp(whole.CeilDiv(tileWords, h.stride), 4)
	for first := 0; first < patterns; first += tile {
		for _, p := range batch {
			h.Overlaps(p.x[first:min(first+tile, patterns)], h.rows[first*h.stride:], p.state, int32(h.memory.N))
		}
	}
	for _, p := range batch {
		h.finishOverlaps(p)
	}
}

func (h *hebbianSynapses) finishOverlaps(p *probe) {
	x := p.x[:h.memory.P]
	clear(p.x[len(x):])
	if !h.memory.LowActivity() {
		return
	}
	p.active = int64(p.state.Count())
	for mu, overlap := range x {
		distance := (int32(h.memory.N) - overlap) / 2
		x[mu] = (h.sizes[mu] + int32(p.active) - distance) / 2
	}
}

func (h *hebbianSynapses) sum(batch []*probe) {
	h.products = h.products[:0]
	h.findOverlaps(batch)
	for _, p := range batch {
		h.products = append(h.products, &p.product)
	}
	h.toFields.multiply(h.kernels, h.products)
}

// field takes the sum of x over the patterns in which neuron i is active.
func (h *hebbianSynapses) field(p *probe, i int, sum int32) int64 {
	patterns := int64(h.memory.P)
	on := bit(p.state, i)
	if !h.memory.LowActivity() {
		return 2*int64(sum) - int64(p.total) - h.selfCoupling()*(2*on-1)
	}
	rule, count := h.rule, int64(h.counts[i])
	mean := rule.Activity * p.active
	field := rule.Unit*(rule.Unit*int64(sum)-mean*count) - rule.Offset*(rule.Unit*int64(p.total)-mean*patterns)
	if h.memory.SelfCoupling {
		return field
	}
	return field - on*rule.Diagonal(patterns, count)
}

// selfCoupling returns the diagonal that must be taken out of the Hebb rule's sum.
func (h *hebbianSynapses) selfCoupling() int64 {
	if h.memory.SelfCoupling {
		return 0
	}
	return int64(h.memory.P)
}

func (h *hebbianSynapses) syncField(p *probe, i int) int64 { return h.field(p, i, p.sums[i]-p.raised) }

func (h *hebbianSynapses) syncFields(dst []int64, p *probe, first int) {
	if h.memory.LowActivity() {
		for k := range dst {
			dst[k] = h.syncField(p, first+k)
		}
		return
	}
	// This is the formula of field, with what is the same for all neurons taken out of the loop.
	diagonal := h.selfCoupling()
	common := diagonal - 2*int64(p.raised) - int64(p.total)
	state := p.state[first/64]
	for k, sum := range p.sums[first:][:len(dst)] {
		dst[k] = 2*int64(sum) + common - 2*diagonal*int64(state>>(k&63)&1)
	}
}

func (h *hebbianSynapses) settle(p *probe, firing hopfield.Firing) {
	if h.memory.LowActivity() {
		p.decideEach(h.memory.N, firing, h)
		return
	}
	// The field is 2·sum − level ∓ the diagonal, so active and silent neurons each have one threshold.
	level := 2*int64(p.raised) + int64(p.total)
	h.spare = buffer.Resized(h.spare, h.words)
	h.atLeast(p.next, p.sums, int32((level+h.selfCoupling()+1)>>1))
	h.atLeast(h.spare, p.sums, int32((level-h.selfCoupling()+1)>>1))
	for k, ifSilent := range h.spare {
		p.next[k] = p.next[k]&p.state[k] | ifSilent&^p.state[k]
	}
	p.next[h.words-1] &= ^uint64(0) >> (-h.memory.N & 63)
}

// asyncField sums one neuron's field at a time while neurons keep flipping. All fields together cost as much as a
// small share of them one by one, so after that many turns without a flip it finds them all, for the turns to come.
func (h *hebbianSynapses) asyncField(p *probe, i int) int64 {
	patience := h.memory.N/64 + 4
	p.quietTurns++
	if p.quietTurns < patience {
		return h.field(p, i, h.maskedSum(p.x, h.column(i)))
	}
	if p.quietTurns == patience {
		padded := p.x
		p.x = p.x[:h.toFields.inputs()]
		clear(p.x[h.memory.P:])
		h.products = append(h.products[:0], &p.product)
		h.toFields.multiply(h.kernels, h.products)
		p.x = padded
	}
	return h.syncField(p, i)
}

func (h *hebbianSynapses) flip(p *probe, i int, change int32) {
	marked, all := 4*change, -2*change
	if h.memory.LowActivity() {
		marked, all = change, 0
		p.active += int64(change)
	}
	p.quietTurns = 0
	h.maskedAdd(p.x, h.column(i), marked, all)
	p.total += marked*h.counts[i] + all*int32(h.memory.P)
}
