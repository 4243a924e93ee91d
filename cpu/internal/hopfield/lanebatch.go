package hopfield

import (
	"context"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/model"
)

// A Hebbian rate network with this many probes runs them side by side, one in each lane of a vector.
const leastLaneProbes = 9

// prepareLanes leaves the rule's scale out of the diagonal, so that whole fields stay exact.
func (n *network) prepareLanes() {
	n.findColumns()
	n.findSizes()
	n.diagonal = buffer.Zeroed(n.diagonal, n.memory.N)
	for i := 0; i < n.memory.N && !n.memory.SelfCoupling; i++ {
		n.diagonal[i] = -float32(n.rule.Diagonal(int64(n.memory.P), int64(n.counts[i])))
	}
	n.lanesToOverlaps.load(n.ctx, n.memory.N, n.memory.P, func(mu int) model.Bits { return n.patterns[mu] })
	n.lanesToFields.load(n.ctx, n.memory.P, n.memory.N, n.column)
}

// A laneBatch holds the probes that are in the lanes. A lane whose probe ends takes the next.
type laneBatch struct {
	rates, fields, overlaps, tables []laneVector
	probes                          [lanes]rateProbe
	cue                             model.Bits
}

// alignedZeros returns n zero vectors that start at a cache line, in the old memory if that suffices.
func alignedZeros(old []laneVector, n int) []laneVector {
	if n > cap(old) {
		return buffer.Aligned[laneVector](n)
	}
	return buffer.Zeroed(old, n)
}

func (a *laneBatch) run(ctx context.Context, n *network, job *model.Rate, first int, results []model.Relaxed) error {
	const pass = passTables * mostTableBits
	a.rates = alignedZeros(a.rates, job.N+pass)
	a.fields = alignedZeros(a.fields, job.N)
	a.overlaps = alignedZeros(a.overlaps, job.P+pass)
	a.tables = alignedZeros(a.tables, passTables<<mostTableBits)
	a.cue = buffer.Resized(a.cue, n.words)
	for lane := range a.probes {
		p := &a.probes[lane]
		p.result = nil
		p.target = buffer.Resized(p.target, n.words)
		p.rates = buffer.Resized(p.rates, job.N)
	}
	free := make([]int, lanes)
	for lane := range free {
		free[lane] = lane
	}
	var started []int
	for next := 0; ; {
		started = started[:0]
		for ; len(free) > 0 && next < len(results); next++ {
			lane := free[0]
			free = free[1:]
			started = append(started, lane)
			p := &a.probes[lane]
			p.result = &results[next]
			n.writeTargetAndCue(&job.Probing, first+next, p.target, a.cue)
			hopfield.StartRates(job, p.rates, a.cue)
			hopfield.RecordRates(job, p.result, p.target, p.rates)
		}
		if err := ctx.Err(); err != nil || len(free) == lanes {
			return err
		}
		a.exchange(started, true)
		gaps := a.sweep(n, job)
		free = append(free, a.record(job, gaps)...)
	}
}

// sweep returns the widest gap of each lane.
func (a *laneBatch) sweep(n *network, job *model.Rate) (gaps laneVector) {
	unit := float32(n.rule.Unit)
	centre := hopfield.Centre(job)
	clear(a.overlaps)
	if centre != 0 {
		for mu, size := range n.sizes {
			imbalance := float32(-centre * float64(2*int(size)-job.N))
			for lane := range lanes {
				a.overlaps[mu][lane] = imbalance
			}
		}
	}
	n.lanesToOverlaps.multiplyAdd(n.kernels, a.overlaps, a.rates, a.tables, -float32(n.rule.Activity), unit)
	n.scaleLanes(a.fields[:job.N], a.rates, n.diagonal)
	n.lanesToFields.multiplyAdd(n.kernels, a.fields, a.overlaps, a.tables, -float32(n.rule.Offset), unit)
	scale := hopfield.WeightFactor(job) / float64(n.rule.Scale)
	flat := func(vectors []laneVector) []float32 { return buffer.Reinterpret[float32](vectors[:job.N]) }
	// Only ±1 patterns are centred. Their diagonal is the same for all neurons, so its share joins the threshold.
	threshold := job.Threshold/scale + centre*float64(n.diagonal[0])
	n.relaxAll(&gaps, job, flat(a.rates), flat(a.fields), float32(job.Beta*scale), float32(threshold))
	return gaps
}

// record counts the sweep for each probe, and returns the lanes of those that it ends.
func (a *laneBatch) record(job *model.Rate, gaps laneVector) (ended []int) {
	var wanted []int
	for lane := range a.probes {
		p := &a.probes[lane]
		if p.result == nil {
			continue
		}
		over := countSweep(job, p.result, gaps[lane])
		if over {
			ended = append(ended, lane)
		}
		if over || hopfield.Records(&job.Probing) {
			wanted = append(wanted, lane)
		}
	}
	a.exchange(wanted, false)
	for _, lane := range wanted {
		hopfield.RecordRates(job, a.probes[lane].result, a.probes[lane].target, a.probes[lane].rates)
	}
	for _, lane := range ended {
		p := &a.probes[lane]
		hopfield.FinishRates(job, p.result, p.target, p.rates)
		p.result = nil
	}
	return ended
}

// exchange copies the rates of some probes into their lanes, or out of them, a cached block at a time.
func (a *laneBatch) exchange(some []int, into bool) {
	n := len(a.probes[0].rates)
	for first := 0; first < n && len(some) > 0; first += block {
		vectors := a.rates[first:min(first+block, n)]
		for _, lane := range some {
			own := a.probes[lane].rates[first:][:len(vectors)]
			lane &= lanes - 1 // This spares the compiler's checks of the index.
			if into {
				for i, rate := range own {
					vectors[i][lane] = rate
				}
			} else {
				for i := range own {
					own[i] = vectors[i][lane]
				}
			}
		}
	}
}
