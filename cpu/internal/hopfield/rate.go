package hopfield

import (
	"context"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/model"
)

// NewRates returns a pool of that many threads for rate networks.
func NewRates(threads int) *Pool[model.Rate, model.Relaxed] {
	return &Pool[model.Rate, model.Relaxed]{threads: threads, kind: new(rateNetworks)}
}

type rateNetworks struct {
	cache hopfield.MatrixCache[weightPanels]
}

func (*rateNetworks) NewRunner() runner[model.Rate, model.Relaxed] { return new(rateRunner) }

func (r *rateNetworks) Build(ctx context.Context, n *network, job *model.Rate, seed uint64) (probes int, err error) {
	changed := n.load(&job.Memory, seed)
	inLanes := !job.NeedsMatrix() && job.Probes >= leastLaneProbes && job.N*job.P <= n.mostLaneValues
	if !changed && inLanes == n.inLanes {
		return job.Probes, nil
	}
	n.inLanes = inLanes
	switch {
	case job.NeedsMatrix():
		n.weights, err = panelsOf(ctx, n, &r.cache, n.layWeights)
	case inLanes:
		n.prepareLanes()
	default:
		n.prepareRates()
	}
	return job.Probes, err
}

// A rateProbe is the state of a rate network. Its vectors are padded to whole blocks.
type rateProbe struct {
	result        *model.Relaxed
	target        model.Bits
	rates, fields []float32
	// inputs is what a matrix multiplies: the rates, less the job's centre.
	inputs []float32
	// A Hebbian network has its overlaps in whole numbers, and multiplies by them as x, at this scale.
	overlaps []int64
	product
	scale float64
}

type rateRunner struct {
	laneBatch laneBatch

	pool  []rateProbe
	batch []*rateProbe
	cue   model.Bits
	rates []float32

	// centred holds the inputs of the batch to a matrix, where they differ from the rates.
	centred []float32

	// A Hebbian sweep uses these.
	products    []*product
	parts, sums []int32
	tables      []table
	// ofCentre is the share of the centre rate in each overlap.
	ofCentre []int64
}

func (r *rateRunner) Run(ctx context.Context, n *network, job *model.Rate, first int, results []model.Relaxed) error {
	if n.inLanes {
		return r.laneBatch.run(ctx, n, job, first, results)
	}
	batch := r.start(n, job, first, results)
	if !job.NeedsMatrix() {
		r.findShareOfCentre(n, hopfield.Centre(job))
	}
	// Fields leave out the weights' factor, so the gain takes it in.
	beta := float32(job.Beta * hopfield.WeightFactor(job))
	threshold := float32(job.Threshold / hopfield.WeightFactor(job))
	for len(batch) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		if job.NeedsMatrix() {
			r.centreInputs(job, batch)
			if err := n.weights.findFields(ctx, n.kernels, batch); err != nil {
				return err
			}
		} else {
			r.findFields(n, batch, hopfield.Centre(job))
		}
		batch = slices.DeleteFunc(batch, func(p *rateProbe) bool {
			var gaps laneVector
			rates := p.rates[:job.N]
			n.relaxAll(&gaps, job, rates, p.fields, beta, threshold)
			hopfield.RecordRates(job, p.result, p.target, rates)
			over := countSweep(job, p.result, gaps.widest())
			if over {
				hopfield.FinishRates(job, p.result, p.target, rates)
			}
			return over
		})
	}
	return nil
}

// centreInputs sets the inputs of each probe to a matrix.
func (r *rateRunner) centreInputs(job *model.Rate, batch []*rateProbe) {
	centre := float32(hopfield.Centre(job))
	if centre == 0 {
		for _, p := range batch {
			p.inputs = p.rates
		}
		return
	}
	r.centred = buffer.Resized(r.centred, len(r.rates))
	stride := len(r.rates) / len(r.pool)
	for k, p := range batch {
		inputs := r.centred[k*stride:][:len(p.rates)]
		for i, rate := range p.rates {
			inputs[i] = rate - centre
		}
		p.inputs = inputs
	}
}

// widest returns the largest of the gaps. None is negative, so their bits are in their order, and compare faster.
func (gaps *laneVector) widest() float32 {
	var widest uint32
	for _, gap := range gaps {
		widest = max(widest, math.Float32bits(gap))
	}
	return math.Float32frombits(widest)
}

// countSweep reports whether a sweep with that widest gap ends a probe.
func countSweep(job *model.Rate, result *model.Relaxed, gap float32) bool {
	result.Sweeps++
	switch {
	case gap < float32(job.Tolerance):
		result.End = model.FixedPoint
	case result.Sweeps == job.Sweeps:
		result.End = model.SweepLimit
	}
	return result.End != 0
}

func (r *rateRunner) start(n *network, job *model.Rate, first int, results []model.Relaxed) []*rateProbe {
	r.pool = buffer.Resized(r.pool, len(results))
	r.batch = r.batch[:0]
	r.cue = buffer.Resized(r.cue, n.words)
	padded := n.words * block
	// A spare cache line keeps the probes of a tile out of each other's cache sets.
	stride := padded + 16
	r.rates = buffer.Resized(r.rates, len(results)*stride)
	for k := range r.pool {
		p := &r.pool[k]
		p.result = &results[k]
		p.target = buffer.Resized(p.target, n.words)
		p.fields = buffer.Resized(p.fields, padded)
		p.rates = r.rates[k*stride:][:padded]
		n.writeTargetAndCue(&job.Probing, first+k, p.target, r.cue)
		hopfield.StartRates(job, p.rates, r.cue)
		clear(p.rates[job.N:])
		hopfield.RecordRates(job, p.result, p.target, p.rates[:job.N])
		r.batch = append(r.batch, p)
	}
	return r.batch
}
