package hopfield

import (
	"context"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/internal/ram"
	"github.com/spinwalk/spinwalk/model"
)

// MaxWideValues limits N·P in a [Wide] network.
const MaxWideValues = 1 << 27

// wideScale turns a field into the whole number that [Firing] takes.
const wideScale = 1 << 30

// A Wide network runs the projection rule, diagonal included, with N·P numbers in place of the N×N weights. The field
// on neuron i is Σ ξᵢa over the patterns, where the amplitude a is twice the product of the state with ξ's partner.
type Wide struct {
	patterns *model.Patterns
	partners linear.Partners
}

// IsWide reports whether a memory has the projection rule, and too many neurons for its weights.
func IsWide(m *model.Memory) bool {
	return m.Rule == model.Projection && m.Weights == nil && m.N > model.MaxMatrixNeurons
}

// ValidateWide takes the place of [model.Recall.Validate] for a wide memory.
func ValidateWide(job model.Recall) error {
	if job.P > MaxWideValues/job.N {
		return model.Invalid("the %s rule takes up to %d patterns at n=%d, not %d",
			job.Rule, MaxWideValues/job.N, job.N, job.P)
	}
	// All other limits are those of a rule that needs no matrix.
	job.Rule = model.Hebb
	return job.Validate()
}

// NewWide returns the network that has stored the patterns.
func NewWide(ctx context.Context, patterns *model.Patterns) (*Wide, error) {
	// Each pattern has a partner, and a row in Cholesky's factor and in its transpose.
	count := len(patterns.Rows)
	if err := ram.AtHand().Check("the projection rule", int64(8*count*(patterns.N+2*count))); err != nil {
		return nil, err
	}
	memory := model.Memorise(patterns, model.Projection)
	partners, err := linear.PartnersOf(ctx, linear.Fastest(), &memory, 0)
	return &Wide{patterns, partners}, err
}

// Recall runs one probe of a valid job, with the cue and the random numbers that a backend would use.
func (w *Wide) Recall(ctx context.Context, job *model.Recall, seed uint64, probe int) (model.Recalled, error) {
	target, state := packed.New(job.N), packed.New(job.N)
	Target(&job.Probing, target, &job.Memory, seed, probe)
	Cue(&job.Probing, state, target, &job.Memory, seed, probe)
	order, heat := Generators(job, seed, probe)
	firing := FiringOf(job, &Couplings{Scale: wideScale})
	amplitudes := w.amplitudes(state)
	turns := make([]int, job.N)
	for i := range turns {
		turns[i] = i
	}
	result := model.Recalled{N: job.N}
	w.record(job, &result, target, state, amplitudes)
	var older model.Bits
	for result.End == 0 {
		if err := ctx.Err(); err != nil {
			return result, err
		}
		next := slices.Clone(state)
		// Under async, a flip changes the fields at once. Under sync they wait for the end of the sweep.
		changing := amplitudes
		if job.Dynamics == model.Sync {
			changing = slices.Clone(amplitudes)
		}
		for t := range turns {
			if job.Dynamics == model.Async {
				other := t + order.Below(job.N-t)
				turns[t], turns[other] = turns[other], turns[t]
			}
			i := turns[t]
			if firing.Fires(w.field(amplitudes, i), &heat) != state.Has(i) {
				next.Flip(i)
				w.partners.AddNeuron(changing, i, 4*signOf(next, i))
			}
		}
		result.Sweeps++
		result.End = EndOf(job, result.Sweeps, older, state, next)
		older, state = state, next
		amplitudes = changing
		w.record(job, &result, target, state, amplitudes)
	}
	result.Packed = state
	result.Overlap = Overlap(&job.Memory, target, state)
	return result, nil
}

func signOf(state model.Bits, i int) float64 { return float64(2*int(state[i>>6]>>(i&63)&1) - 1) }

func (w *Wide) amplitudes(state model.Bits) []float64 {
	amplitudes := make([]float64, len(w.patterns.Rows))
	for i := range w.patterns.N {
		w.partners.AddNeuron(amplitudes, i, 2*signOf(state, i))
	}
	return amplitudes
}

func (w *Wide) field(amplitudes []float64, i int) int64 {
	var field float64
	for mu, pattern := range w.patterns.Rows {
		field += signOf(pattern, i) * amplitudes[mu]
	}
	return int64(math.Round(field * wideScale))
}

func (w *Wide) record(job *model.Recall, result *model.Recalled, target, state model.Bits, amplitudes []float64) {
	if job.History {
		result.History = append(result.History, state)
	}
	if !job.Trace {
		return
	}
	moment := model.Moment{Overlap: Overlap(&job.Memory, target, state)}
	for mu, pattern := range w.patterns.Rows {
		moment.Energy -= amplitudes[mu] * Overlap(&job.Memory, pattern, state) / 2
	}
	result.Trace = append(result.Trace, moment)
}
