package hopfield

import (
	"context"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/random"
	"github.com/spinwalk/spinwalk/model"
)

// NewRecalls returns a pool of that many threads for binary networks.
func NewRecalls(threads int) *Pool[model.Recall, model.Recalled] {
	return &Pool[model.Recall, model.Recalled]{threads: threads, kind: new(binaryNetworks)}
}

type binaryNetworks struct {
	cache hopfield.MatrixCache[*couplingPanels]
	votes hopfield.VoteCache
}

func (*binaryNetworks) NewRunner() runner[model.Recall, model.Recalled] { return new(recallRunner) }

func (b *binaryNetworks) Build(
	ctx context.Context,
	n *network,
	job *model.Recall,
	seed uint64,
) (probes int, err error) {
	if job.Rule == model.Dense && (job.N != n.memory.N || job.Order != n.memory.Order) {
		n.votes = b.votes.Get(&job.Memory)
	}
	changed := n.load(&job.Memory, seed)
	switch {
	case job.NeedsMatrix() && changed:
		n.couplings, err = panelsOf(ctx, n, &b.cache, n.layCouplings)
	case !job.NeedsMatrix() && (job.Dynamics == model.Async || job.LowActivity()):
		n.findColumns()
	}
	return job.Probes, err
}

// A probe is the state of a binary network, with what its synapses keep about it.
type probe struct {
	result *model.Recalled
	// These are padded to the network's stride. A sweep fills next, which then becomes state.
	target, older, state, next model.Bits
	order, heat                random.SplitMix
	wordFields                 [64]int64
	turns                      []int32
	product
	denseProbe
	active         int64      // Hebbian: the active neurons
	quietTurns     int        // Hebbian: the turns under async since the last flip
	summed         model.Bits // matrix: the state that sums belongs to
	added, removed []int32    // matrix: the changes that are on their way into sums
}

// synapses give the fields of probes, as whole numbers.
type synapses interface {
	// begin readies a batch for its first sweep. Under async, flip then keeps it ready.
	begin(batch []*probe, async bool)
	// sum readies a batch for syncFields and settle.
	sum(batch []*probe)
	// syncFields finds the fields of the neurons from first on.
	syncFields(dst []int64, p *probe, first int)
	// settle sets next from all fields, without heat.
	settle(p *probe, firing hopfield.Firing)
	asyncField(p *probe, i int) int64
	// flip is told that neuron i has turned on (+1) or off (-1).
	flip(p *probe, i int, change int32)
}

type recallRunner struct {
	pool    []probe
	batch   []*probe
	hebbian hebbianSynapses
	dense   denseSynapses
}

func (r *recallRunner) Run(
	ctx context.Context,
	n *network,
	job *model.Recall,
	first int,
	results []model.Recalled,
) error {
	var s synapses = &r.hebbian
	r.hebbian.network = n
	if job.Rule == model.Dense {
		s = &r.dense
		r.dense.network = n
	}
	var couplings *hopfield.Couplings
	if job.NeedsMatrix() {
		s = matrixSynapses{n}
		couplings = n.couplings.Couplings
	}
	firing := hopfield.FiringOf(job, couplings)
	batch := r.start(n, job, first, results)
	record := func(p *probe) {
		energy := func() float64 { return matrixSynapses{n}.energy(p) }
		hopfield.RecordState(job, p.result, p.target[:n.words], p.state[:n.words], n.patterns, energy)
	}
	s.begin(batch, job.Dynamics == model.Async)
	for _, p := range batch {
		record(p)
	}
	for len(batch) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		if job.Dynamics == model.Sync {
			s.sum(batch)
		}
		batch = slices.DeleteFunc(batch, func(p *probe) bool {
			p.sweep(s, job, firing)
			p.result.Sweeps++
			p.result.End = hopfield.EndOf(job, p.result.Sweeps, p.older, p.state, p.next)
			p.older, p.state, p.next = p.state, p.next, p.older
			record(p)
			if p.result.End == 0 {
				return false
			}
			p.result.Packed = slices.Clone(p.state[:n.words])
			p.result.Overlap = hopfield.Overlap(&job.Memory, p.target[:n.words], p.result.Packed)
			return true
		})
	}
	// A cancelled sweep may have been left unfinished.
	return ctx.Err()
}

func (r *recallRunner) start(n *network, job *model.Recall, first int, results []model.Recalled) []*probe {
	r.pool = buffer.Resized(r.pool, len(results))
	r.batch = r.batch[:0]
	for k := range r.pool {
		p := &r.pool[k]
		p.result, results[k].N = &results[k], job.N
		p.target = buffer.Zeroed(p.target, n.stride)
		p.older = buffer.Zeroed(p.older, n.stride)
		p.state = buffer.Zeroed(p.state, n.stride)
		p.next = buffer.Zeroed(p.next, n.stride)
		p.sums = buffer.Resized(p.sums, n.words*block)
		n.writeTargetAndCue(&job.Probing, first+k, p.target[:n.words], p.state[:n.words])
		p.order, p.heat = hopfield.Generators(job, n.seed, first+k)
		if job.Dynamics == model.Async {
			p.turns = buffer.Resized(p.turns, job.N)
			for i := range p.turns {
				p.turns[i] = int32(i)
			}
		}
		r.batch = append(r.batch, p)
	}
	return r.batch
}

// sweep updates every neuron once, from state into next.
func (p *probe) sweep(s synapses, job *model.Recall, firing hopfield.Firing) {
	switch {
	case job.Dynamics == model.Async:
		copy(p.next, p.state)
		for t := range p.turns {
			other := t + p.order.Below(job.N-t)
			p.turns[t], p.turns[other] = p.turns[other], p.turns[t]
			// Neuron i has not had its turn, so state still holds its value.
			i := int(p.turns[t])
			if fires := firing.Fires(s.asyncField(p, i), &p.heat); fires != p.state.Has(i) {
				p.next.Flip(i)
				s.flip(p, i, int32(1-2*bit(p.state, i)))
			}
		}
	case firing.Heat == 0:
		s.settle(p, firing)
	default:
		p.decideEach(job.N, firing, s)
	}
}

// decideEach sets next from the fields, a word at a time.
func (p *probe) decideEach(n int, firing hopfield.Firing, s synapses) {
	clear(p.next)
	for first := 0; first < n; first += 64 {
		fields := p.wordFields[:min(64, n-first)]
		s.syncFields(fields, p, first)
		p.next[first/64] = firing.FireWord(fields, &p.heat)
	}
}

func bit(state model.Bits, i int) int64 { return int64(state[i>>6] >> (i & 63) & 1) }
