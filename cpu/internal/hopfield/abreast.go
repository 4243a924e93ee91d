package hopfield

import (
	"context"
	"unsafe"

	"github.com/spinwalk/spinwalk/model"
)

// A Hebbian rate network with this many probes runs them abreast, one in each lane of a vector.
const (
	leastAbreast = 9
	lanes        = 16
	// A pass sums passTables tables, of at most 2^mostTableBits entries, which fill a level 1 cache.
	passTables, mostTableBits = 4, 7
	// passOutputs is the number of sums that stay in the level 2 cache from pass to pass.
	passOutputs = 4096
)

// A rank holds one value for each probe.
type rank [lanes]float32

// picks holds an output's entry in each table of a pass, as its offset from the first table in bytes.
type picks [passTables]uint16

// A rankMatrix multiplies ranks by a matrix of two values. It tabulates every sum of a few inputs
// once, and each output looks one up: one addition for up to 7·16 multiplications.
type rankMatrix struct {
	tableBits, outputs int
	picks              []picks // by pass, and then by output
}

// load takes the row of bits of each output.
func (m *rankMatrix) load(inputs, outputs int, row func(output int) model.Bits) {
	m.tableBits, m.outputs = 5, outputs
	for m.tableBits < mostTableBits && outputs > 5<<m.tableBits {
		m.tableBits++
	}
	width := passTables * m.tableBits
	m.picks = resize(m.picks, roundUp(inputs, width)/width*outputs)
	for output := range outputs {
		bits := row(output)
		for at, k := 0, output; at < inputs; at, k = at+width, k+outputs {
			word := bits[at/64] >> (at % 64)
			if at/64+1 < len(bits) {
				word |= bits[at/64+1] << 1 << (63 - at%64)
			}
			for t := range m.picks[k] {
				entry := uint64(t)<<m.tableBits | word>>(t*m.tableBits)&(1<<m.tableBits-1)
				m.picks[k][t] = uint16(entry * uint64(unsafe.Sizeof(rank{})))
			}
		}
	}
}

// multiplyAdd adds to each sum the inputs, times low where its bit is clear and low+step where it is
// set. The inputs must be followed by a pass of zeros.
func (m *rankMatrix) multiplyAdd(k *kernels, sums, inputs, tables []rank, low, step float32) {
	for first := 0; first < m.outputs; first += passOutputs {
		some := sums[first:min(first+passOutputs, m.outputs)]
		for pass := range len(m.picks) / m.outputs {
			for t := range passTables {
				k.tabulateRanks(tables[t<<m.tableBits:], inputs[(pass*passTables+t)*m.tableBits:][:m.tableBits], low, step)
			}
			k.addPicks(some, m.picks[pass*m.outputs+first:], tables)
		}
	}
}

// readyForRanks leaves the rule's scale out of the diagonal, so that whole fields stay exact.
func (n *network) readyForRanks() {
	n.findColumns()
	n.diagonal = zeroed(n.diagonal, n.memory.N)
	for i := 0; i < n.memory.N && !n.memory.SelfCoupling; i++ {
		n.diagonal[i] = -float32(n.rule.Diagonal(int64(n.memory.P), int64(n.counts[i])))
	}
	n.ranksToOverlaps.load(n.memory.N, n.memory.P, func(mu int) model.Bits { return n.patterns[mu] })
	n.ranksToFields.load(n.memory.P, n.memory.N, n.column)
}

// abreast holds the probes that are in the lanes. A lane whose probe ends takes the next.
type abreast struct {
	rates, fields, overlaps, tables []rank
	seats                           [lanes]rateProbe
	cue                             model.Bits
}

// alignedRanks returns zeros that start at a cache line.
func alignedRanks(old []rank, n int) []rank {
	if n > cap(old) {
		floats := make([]float32, (n+1)*lanes)
		old = unsafe.Slice((*rank)(floats[-uintptr(unsafe.Pointer(&floats[0]))/4%lanes:]), n)
	}
	return zeroed(old, n)
}

func (a *abreast) run(ctx context.Context, n *network, job *model.Rate, first int, results []model.Relaxed) error {
	const pass = passTables * mostTableBits
	a.rates, a.fields = alignedRanks(a.rates, job.N+pass), alignedRanks(a.fields, job.N)
	a.overlaps, a.tables = alignedRanks(a.overlaps, job.P+pass), alignedRanks(a.tables, passTables<<mostTableBits)
	a.cue = resize(a.cue, n.words)
	var free, ended, seated []int
	for lane := range a.seats {
		p := &a.seats[lane]
		p.result, p.target, p.rates, free = nil, resize(p.target, n.words), resize(p.rates, job.N), append(free, lane)
	}
	for next := 0; ; free = append(free, ended...) {
		for seated = seated[:0]; len(free) > 0 && next < len(results); next++ {
			p := &a.seats[free[0]]
			p.result, seated, free = &results[next], append(seated, free[0]), free[1:]
			n.aim(&job.Probing, first+next, p.target, a.cue)
			job.Start(p.rates, a.cue)
			job.Record(p.result, p.target, p.rates)
		}
		if err := ctx.Err(); err != nil || len(free) == lanes {
			return err
		}
		a.exchange(seated, true)
		ended = a.record(job, a.sweep(n, job), ended[:0])
	}
}

// sweep returns the widest gap of each lane.
func (a *abreast) sweep(n *network, job *model.Rate) (gaps rank) {
	unit := float32(n.rule.Unit)
	clear(a.overlaps)
	n.ranksToOverlaps.multiplyAdd(n.kernels, a.overlaps, a.rates, a.tables, -float32(n.rule.Activity), unit)
	n.scaleRanks(a.fields[:job.N], a.rates, n.diagonal)
	n.ranksToFields.multiplyAdd(n.kernels, a.fields, a.overlaps, a.tables, -float32(n.rule.Offset), unit)
	scale := job.WeightFactor() / float64(n.rule.Scale)
	flat := func(ranks []rank) []float32 { return unsafe.Slice(&ranks[0][0], job.N*lanes) }
	n.relaxAll(&gaps, job, flat(a.rates), flat(a.fields), float32(job.Beta*scale), float32(job.Threshold/scale))
	return gaps
}

// record counts the sweep for each probe, and appends the lanes of those that it ends.
func (a *abreast) record(job *model.Rate, gaps rank, ended []int) []int {
	var wanted []int
	for lane := range a.seats {
		p := &a.seats[lane]
		if p.result == nil {
			continue
		}
		over := countSweep(job, p.result, gaps[lane])
		if over {
			ended = append(ended, lane)
		}
		if over || job.Records() {
			wanted = append(wanted, lane)
		}
	}
	a.exchange(wanted, false)
	for _, lane := range wanted {
		job.Record(a.seats[lane].result, a.seats[lane].target, a.seats[lane].rates)
	}
	for _, lane := range ended {
		p := &a.seats[lane]
		job.Finish(p.result, p.target, p.rates)
		p.result = nil
	}
	return ended
}

// exchange copies the rates of some probes into their lanes, or out of them, a cached block at a time.
func (a *abreast) exchange(some []int, into bool) {
	n := len(a.seats[0].rates)
	for first := 0; first < n && len(some) > 0; first += block {
		ranks := a.rates[first:min(first+block, n)]
		for _, lane := range some {
			own := a.seats[lane].rates[first:][:len(ranks)]
			if lane &= lanes - 1; into {
				for i, rate := range own {
					ranks[i][lane] = rate
				}
			} else {
				for i := range own {
					own[i] = ranks[i][lane]
				}
			}
		}
	}
}

// tabulateRanks sums the inputs for each pattern of bits, which has the first input's lowest.
func tabulateRanks(table, inputs []rank, low, step float32) {
	table[0] = rank{}
	for _, x := range inputs {
		for lane := range x {
			table[0][lane] += x[lane]
		}
	}
	for lane := range table[0] {
		table[0][lane] *= low
	}
	for k, x := range inputs {
		for entry := range 1 << k {
			from, to := &table[entry], &table[1<<k+entry]
			for lane := range x {
				to[lane] = from[lane] + float32(step*x[lane])
			}
		}
	}
}

func addPicks(sums []rank, all []picks, tables []rank) {
	const size = uint16(unsafe.Sizeof(rank{}))
	for i := range sums {
		p, sum := &all[i], &sums[i]
		a, b, c, d := &tables[p[0]/size], &tables[p[1]/size], &tables[p[2]/size], &tables[p[3]/size]
		for lane := range sum {
			sum[lane] += (a[lane] + b[lane]) + (c[lane] + d[lane])
		}
	}
}

func scaleRanks(dst, ranks []rank, factors []float32) {
	for i := range dst {
		for lane, x := range &ranks[i] {
			dst[i][lane] = x * factors[i]
		}
	}
}
