package walk

import (
	"math"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/walk"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// Patterns come in blocks, of which a 32-bit word has one bit each.
const blockPatterns, wordBytes = 32, 4

// learnableScale returns √N·log₂N, or twice that for pair flips. A walker learns about 0.55 times as many patterns.
func learnableScale(job *model.Walk) float64 {
	n := float64(job.N)
	// A lenient window multiplies that. No goal is higher than the bound, which keeps the product finite.
	scale := min(math.Sqrt(n)*math.Log2(n)*walk.Leniency(job), 2*model.MaxGoal)
	if walk.MoveOf(job.Strategy) == walk.PairFlip {
		return 2 * scale
	}
	return scale
}

func limitedByGoal(job *model.Walk, patterns int) int {
	if goal := walk.PatternGoal(job); goal > 0 {
		return min(patterns, goal)
	}
	return patterns
}

// maxPatterns returns the patterns that a slot has room for. Hardly any walker gets past them. One that does is run
// again with four times as many.
func maxPatterns(job *model.Walk, reruns int) int {
	spare := 16 * walk.MoveOf(job.Strategy).Flips()
	patterns := limitedByGoal(job, int(learnableScale(job))+spare)
	return whole.CeilDiv(patterns, blockPatterns) * blockPatterns << (2 * reruns)
}

// newPlan returns a plan with the job and the layout of a slot filled in.
func newPlan(job *model.Walk, k *kernel, patterns int) plan {
	quads := whole.CeilDiv(job.N, device.QuadBits)
	p := plan{
		n:                 job.N,
		margin:            int32(job.Margin),
		edgeShift:         walk.EdgeShift(job),
		moveLimit:         uint64(walk.MoveLimit(job)),
		goal:              walk.PatternGoal(job),
		protocol:          uint32(walk.ProtocolOf(job.Strategy)),
		flipsPerMove:      walk.MoveOf(job.Strategy).Flips(),
		hasTeacher:        job.Teacher,
		stopsAtTeacher:    walk.StopsAtTeacher(job),
		traces:            job.Trace,
		searchesTraps:     !job.EveryFlip,
		skipsTrappedMoves: walk.SkipsTrappedMoves(job),
		fractionParts:     uint64(walk.FractionParts(job)),
		fractionUnit:      walk.FractionUnit,
		maxRestarts:       job.MaxRestarts,
		setAside:          job.SetAside,
		pairTightLimit:    walk.PairTightLimit(job),
		pairTrials:        walk.PairTrials(job, 0),
		quads:             quads,
		parts:             whole.CeilDiv(quads, k.lanes),
		maxRows:           patterns << walk.EdgeShift(job),
	}
	if job.Given != nil {
		p.givenCount = len(job.Given.Rows)
	}
	p.layOutSlot(k)
	return p
}

// layOutSlot sets the offsets of a slot's arrays, and the sizes of a slot and of a result.
func (p *plan) layOutSlot(k *kernel) {
	rowBytes := p.quads * device.QuadBytes
	words := max(k.held, whole.CeilDiv(p.maxRows/blockPatterns, k.lanes))
	traceBytes := device.OneIf(p.traces) * p.maxRows * device.SizeOf[traceStep]()

	var slot device.Layout
	slot.Add(k.lanes * savedBytesPerLane)
	p.seedRefAt = slot.Add(device.SizeOf[seedRef]())
	p.vectorsAt = slot.Add(slotVectors * p.parts * k.lanes * device.QuadBytes)
	p.countersAt = slot.Add((words - k.held) * (k.planes + counterExtraFields) * k.lanes * wordBytes)
	p.asideAt = slot.Add(words * k.lanes * wordBytes)
	p.listAt = slot.Add(p.maxRows * wordBytes)
	p.traceAt = slot.Add(traceBytes)
	if k.recipes == pairRecipes {
		p.pairsAt = slot.Add(pairArrays * p.quads * device.QuadBits * wordBytes)
		p.memoAt = slot.Add(memoEntries * (memoBytes + rowBytes))
	}
	p.rowsAt = slot.Add(p.maxRows * rowBytes)
	p.columnsAt = uint64(slot.Add(words * p.n * k.lanes * wordBytes))

	p.slotBytes = uint64(slot.End())
	p.resultBytes = uint64(device.SizeOf[result]() + rowBytes + traceBytes)
}
