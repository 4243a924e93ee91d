package hopfieldtest

import (
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/model"
)

// couplings returns the weights of a seed times scale, as whole numbers.
func couplings(m *model.Memory, seed uint64) (w [][]int64, scale float64) {
	w = make([][]int64, m.N)
	for i := range w {
		w[i] = make([]int64, m.N)
	}
	if m.NeedsMatrix() {
		rounded := hopfield.CouplingsOf(PlainMatrix(m, seed), linear.KernelsOf(isa.Portable))
		for i := range w {
			for j, coupling := range rounded.Row(nil, i) {
				w[i][j] = int64(coupling)
			}
		}
		return w, rounded.Scale
	}
	rule := hopfield.HebbianOf(m)
	for _, pattern := range m.Patterns(seed).Rows {
		p := values(pattern, m.N, 0)
		for i := range w {
			for j := range w {
				if i != j || m.SelfCoupling {
					w[i][j] += (rule.Unit*p[i] - rule.Offset) * (rule.Unit*p[j] - rule.Activity)
				}
			}
		}
	}
	return w, float64(rule.Scale)
}

func values(state model.Bits, n int, silent int64) []int64 {
	s := slices.Repeat([]int64{silent}, n)
	for i := range s {
		if state.Has(i) {
			s[i] = 1
		}
	}
	return s
}

func pack(s []int64) model.Bits {
	state := packed.New(len(s))
	for i, value := range s {
		if value == 1 {
			state.Flip(i)
		}
	}
	return state
}

func dot[T int64 | float64](a, b []T) (sum T) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func aim(m *model.Memory, p *model.Probing, seed uint64, probe int) (target, cue model.Bits) {
	target = packed.New(m.N)
	cue = packed.New(m.N)
	hopfield.Target(p, target, m, seed, probe)
	hopfield.Cue(p, cue, target, m, seed, probe)
	return target, cue
}

// PlainRecall runs one seed of a binary network.
func PlainRecall(job model.Recall, seed uint64) model.RecallResult {
	result := model.RecallResult{Seed: seed}
	var network plainNetwork
	var firing hopfield.Firing
	if job.Rule == model.Dense {
		network = newPlainDense(&job.Memory, seed)
	} else {
		w, scale := couplings(&job.Memory, seed)
		network = plainMatrix{w: w, scale: scale, threshold: job.Threshold}
		firing = hopfield.FiringOf(&job, &hopfield.Couplings{Scale: scale})
	}
	for probe := range job.Probes {
		result.Probes = append(result.Probes, plainProbe(&job, network, firing, seed, probe))
	}
	return result
}

// A plainNetwork gives the field on a neuron, and the energy per neuron, in a state.
type plainNetwork interface {
	field(i int, s []int64) int64
	energy(s []int64) float64
}

// A plainMatrix has the weights times scale.
type plainMatrix struct {
	w                [][]int64
	scale, threshold float64
}

func (m plainMatrix) field(i int, s []int64) int64 { return dot(m.w[i], s) }

func (m plainMatrix) energy(s []int64) (energy float64) {
	for i := range s {
		energy += float64(s[i]) * (m.threshold - float64(m.field(i, s))/m.scale/2)
	}
	return energy / float64(len(s))
}

func plainProbe(job *model.Recall, network plainNetwork, firing hopfield.Firing, seed uint64, probe int,
) model.Recalled {
	silent := int64(-1)
	if job.LowActivity() {
		silent = 0
	}
	target, cue := aim(&job.Memory, &job.Probing, seed, probe)
	order, heat := hopfield.Generators(job, seed, probe)
	turns := make([]int, job.N)
	for i := range turns {
		turns[i] = i
	}
	r := model.Recalled{N: job.N}
	s := values(cue, job.N, silent)
	var old, older []int64
	for ; ; r.Sweeps++ {
		r.Packed = pack(s)
		r.Overlap = hopfield.Overlap(&job.Memory, target, r.Packed)
		if job.History {
			r.History = append(r.History, r.Packed)
		}
		if job.Trace {
			r.Trace = append(r.Trace, model.Moment{Overlap: r.Overlap, Energy: network.energy(s)})
		}
		switch {
		case job.Temperature == 0 && slices.Equal(s, old):
			r.End = model.FixedPoint
		case job.Temperature == 0 && job.Dynamics == model.Sync && slices.Equal(s, older):
			r.End = model.TwoCycle
		case r.Sweeps == job.Sweeps:
			r.End = model.SweepLimit
		}
		if r.End != 0 {
			return r
		}
		older, old = old, slices.Clone(s)
		for t := range turns {
			inputs := old
			if job.Dynamics == model.Async {
				other := t + order.Below(job.N-t)
				turns[t], turns[other], inputs = turns[other], turns[t], s
			}
			if i := turns[t]; firing.Fires(network.field(i, inputs), &heat) {
				s[i] = 1
			} else {
				s[i] = silent
			}
		}
	}
}

// PlainRate runs one seed of a rate network in float64, for all the job's sweeps. It returns each
// probe's rates and overlaps, at the start and after every sweep.
func PlainRate(job model.Rate, seed uint64) (rates [][][]float64, overlaps [][]float64) {
	whole, scale := couplings(&job.Memory, seed)
	w := make([][]float64, job.N)
	for i, row := range whole {
		for _, coupling := range row {
			w[i] = append(w[i], hopfield.WeightFactor(&job)*float64(coupling)/scale)
		}
	}
	rates = make([][][]float64, job.Probes)
	overlaps = make([][]float64, job.Probes)
	for probe := range rates {
		target, cue := aim(&job.Memory, &job.Probing, seed, probe)
		f := make([]float64, job.N)
		for i, on := range values(cue, job.N, 0) {
			f[i] = float64(hopfield.StartLevels(&job)[on])
		}
		activity := job.Activity
		if job.LowActivity() && !job.NominalOverlap {
			activity = float64(target.Count()) / float64(job.N)
		}
		for range job.Sweeps + 1 {
			old := slices.Clone(f)
			rates[probe] = append(
				rates[probe],
				old,
			)
			overlaps[probe] = append(
				overlaps[probe],
				rateOverlap(activity, target, f),
			)
			inputs := slices.Clone(f)
			if job.Centred && job.Weights == nil && job.Activity == 0 {
				for j := range inputs {
					inputs[j] -= 0.5
				}
			}
			for i := range f {
				f[i] += job.TimeStep * (job.Gain.At(job.Beta*(dot(w[i], inputs)-job.Threshold)) - f[i])
			}
		}
	}
	return rates, overlaps
}

func rateOverlap(a float64, target model.Bits, rates []float64) (m float64) {
	for i, p := range values(target, len(rates), 0) {
		if a == 0 {
			m += float64(2*p-1) * (2*rates[i] - 1)
		} else {
			m += (float64(p) - a) * rates[i] / (a * (1 - a))
		}
	}
	return m / float64(len(rates))
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }
