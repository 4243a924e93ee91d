package hopfield

import (
	"math/bits"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/packed"
)

// denseSynapses find the fields of a dense memory.
//
// A pattern has two rounded votes: one for the neurons where it agrees with the state, and one for the others. Their
// sum is its weight, and a probe's x holds the whole part of that. A neuron's field is the sum of the weights of the
// patterns in which it is active, less a level that depends only on its own state.
type denseSynapses struct {
	*network
	products []*product
	// distances lists those that some pattern has from the state at hand.
	distances []int32
	// counts is all zeros between calls. It is indexed by distance or by rank, and weights by distance.
	counts, weights []int32
	ballots         []hopfield.Ballot
	// These mark the neurons that the whole parts show to fire, and those that may fire.
	sure, possible []uint64
	async          bool
}

// A denseProbe is what a dense memory keeps about a probe.
type denseProbe struct {
	// patternOverlaps has ξ·S for each pattern.
	patternOverlaps []int32
	rounding        hopfield.Rounding
	// levels has the level of a silent neuron, and that of an active one.
	levels [2]int64
	// A rounded field is wrong by at most the margin. The fractions of all weights sum to allFractions.
	margin, allFractions int64
	// fractions is for the weights what the probe's product is for their whole parts. Few states need it.
	fractions    product
	hasFractions bool
}

const fractionMask = 1<<hopfield.FractionBits - 1

func (d *denseSynapses) begin(batch []*probe, async bool) {
	d.async = async
	d.counts = buffer.Zeroed(d.counts, d.memory.N+2)
	d.weights = buffer.Resized(d.weights, d.memory.N+1)
	size := d.toFields.inputs()
	if async {
		size = block * d.columnWords
	}
	for _, p := range batch {
		p.x = buffer.Resized(p.x, size)
		clear(p.x[d.memory.P:])
		p.patternOverlaps = buffer.Resized(p.patternOverlaps, size)
		if async {
			d.overlap(p)
			d.weigh(p)
		}
	}
}

func (d *denseSynapses) overlap(p *probe) {
	d.Overlaps(p.patternOverlaps[:d.toFields.inputs()], d.rows, p.state, int32(d.memory.N))
}

// weigh sets x and the bounds of the fields from the overlaps.
func (d *denseSynapses) weigh(p *probe) {
	n := int32(d.memory.N)
	overlaps := p.patternOverlaps[:d.memory.P]
	counts, weights := d.counts, d.weights
	distances := d.distances[:0]
	for _, overlap := range overlaps {
		distance := (n - overlap) >> 1
		if counts[distance] == 0 {
			distances = append(distances, distance)
		}
		counts[distance]++
	}
	d.distances = distances

	// A product takes inputs whose sizes sum to less than 2³¹. One bit is left for the errors of rounding.
	const sumBits = 30
	p.rounding = d.votes.Rounding(slices.Min(distances), slices.Max(distances))
	sizes := d.round(p)
	if excess := bits.Len64(sizes) - sumBits; excess > 0 {
		p.rounding.Shift += int32(excess)
		d.round(p)
	}
	p.margin = p.rounding.Margin(len(overlaps))
	p.hasFractions = false

	x := p.x[:len(overlaps)]
	for mu, overlap := range overlaps {
		x[mu] = weights[(n-overlap)>>1]
	}
	for _, distance := range distances {
		counts[distance] = 0
	}
}

// round sets the whole weight of each distance, and the probe's sums. It returns the summed sizes of all whole votes.
func (d *denseSynapses) round(p *probe) (sizes uint64) {
	p.levels = [2]int64{}
	p.allFractions = 0
	for _, distance := range d.distances {
		count := int64(d.counts[distance])
		against := p.rounding.Round(distance)
		along := p.rounding.Round(distance + 1)
		d.weights[distance] = (along + against) >> hopfield.FractionBits
		p.allFractions += count * int64((along+against)&fractionMask)
		p.levels[0] += count * int64(along)
		p.levels[1] += count * int64(against)
		sizes += uint64(count) * uint64(max(along, -along)+max(against, -against))
	}
	return sizes >> hopfield.FractionBits
}

func (d *denseSynapses) sum(batch []*probe) {
	d.products = d.products[:0]
	for _, p := range batch {
		d.overlap(p)
		d.weigh(p)
		d.products = append(d.products, &p.product)
	}
	d.toFields.multiply(d.kernels, d.products)
}

// field takes the sum of x over the patterns in which neuron i is active. Only the sign of its result is exact.
func (d *denseSynapses) field(p *probe, i int, sum int32) int64 {
	field := int64(sum)<<hopfield.FractionBits - p.levels[bit(p.state, i)]
	if field >= p.margin || field+p.allFractions < -p.margin {
		return field
	}
	field += int64(d.sumFractions(p, i))
	switch {
	case field >= p.margin || field < -p.margin:
		return field
	case d.firesExactly(p, i):
		return 1
	}
	return -1
}

// sumFractions sums those of the weights of the patterns in which neuron i is active.
func (d *denseSynapses) sumFractions(p *probe, i int) int32 {
	fractions := &p.fractions
	if !p.hasFractions {
		p.hasFractions = true
		fractions.x = buffer.Zeroed(fractions.x, len(p.x))
		for mu, overlap := range p.patternOverlaps[:d.memory.P] {
			distance := (int32(d.memory.N) - overlap) >> 1
			fractions.x[mu] = (p.rounding.Round(distance) + p.rounding.Round(distance+1)) & fractionMask
		}
		if !d.async {
			fractions.sums = buffer.Resized(fractions.sums, len(p.sums))
			d.toFields.multiply(d.kernels, []*product{fractions})
		}
	}
	if d.async {
		return d.maskedSum(fractions.x, d.column(i))
	}
	return fractions.sums[i]
}

// firesExactly and flip take long if there are many patterns, so they do nothing once the run is cancelled.
func (d *denseSynapses) firesExactly(p *probe, i int) bool {
	if d.ctx.Err() != nil {
		return false
	}
	n := int32(d.memory.N)
	own := int32(bit(p.state, i))
	words := d.rows[i>>6:]
	d.ballots = d.ballots[:0]
	for mu, overlap := range p.patternOverlaps[:d.memory.P] {
		value := int32(words[mu*d.stride] >> (i & 63) & 1)
		rank := (n-overlap)>>1 + 1 - (value ^ own)
		d.counts[rank] += 2*value - 1
	}
	for _, overlap := range p.patternOverlaps[:d.memory.P] {
		distance := (n - overlap) >> 1
		for rank := distance; rank <= distance+1; rank++ {
			if net := d.counts[rank]; net != 0 {
				d.ballots = append(d.ballots, hopfield.Ballot{Rank: rank, Net: net})
				d.counts[rank] = 0
			}
		}
	}
	return d.votes.Fires(d.ballots)
}

func (d *denseSynapses) syncField(p *probe, i int) int64 { return d.field(p, i, p.sums[i]-p.raised) }

func (d *denseSynapses) syncFields(dst []int64, p *probe, first int) {
	for k := range dst {
		dst[k] = d.syncField(p, first+k)
	}
}

func (d *denseSynapses) settle(p *probe, _ hopfield.Firing) {
	d.sure = buffer.Resized(d.sure, d.words)
	d.possible = buffer.Resized(d.possible, d.words)
	clear(p.next)
	for own, level := range p.levels {
		// The neurons whose state is own are those that are set in the state, once it is XORed with this.
		invert := uint64(own) - 1
		d.atLeast(d.sure, p.sums, p.raised+wholeAbove(level+p.margin))
		d.atLeast(d.possible, p.sums, p.raised+wholeAbove(level-p.margin-p.allFractions))
		packed.Trim(d.sure, d.memory.N)
		packed.Trim(d.possible, d.memory.N)
		for k, sure := range d.sure {
			neurons := p.state[k] ^ invert
			p.next[k] |= sure & neurons
			for open := d.possible[k] &^ sure & neurons; open != 0; open &= open - 1 {
				if i := 64*k + bits.TrailingZeros64(open); d.syncField(p, i) >= 0 {
					p.next.Flip(i)
				}
			}
		}
	}
}

// wholeAbove rounds a number with a fraction up.
func wholeAbove(x int64) int32 { return int32((x + fractionMask) >> hopfield.FractionBits) }

func (d *denseSynapses) asyncField(p *probe, i int) int64 {
	return d.field(p, i, d.maskedSum(p.x, d.column(i)))
}

func (d *denseSynapses) flip(p *probe, i int, change int32) {
	if d.ctx.Err() != nil {
		return
	}
	d.maskedAdd(p.patternOverlaps, d.column(i), 4*change, -2*change)
	d.weigh(p)
}
