package hopfield

import (
	"cmp"
	"context"
	"math"

	networks "github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/datafile"
	"github.com/spinwalk/spinwalk/study/figure"
)

// SoftmaxRule is the rule for real values. It runs on no backend, and so is no [model.Rule].
const SoftmaxRule = "softmax"

// A Network is a memory that a user has stored, or has given the weights of.
type Network struct {
	// Memory has no patterns if there are only weights.
	*datafile.Memory
	// Weights, if not nil, take the place of the rule's.
	Weights *model.Weights
	// Beta is that of the softmax rule, or 0 for the default.
	Beta float64
}

// A State is that of a [Network], or one of its patterns. It has Values under the softmax rule, with NaN for those that
// are hidden, and is otherwise Packed.
type State struct {
	Packed model.Bits
	Values []float32
}

func stateOf(memory *datafile.Memory, mu int) State {
	if memory.Real != nil {
		return State{Values: memory.Real.Rows[mu]}
	}
	return State{Packed: memory.Rows[mu]}
}

func (s State) picture(caption string) figure.Picture {
	return figure.Picture{Caption: caption, Pattern: s.Packed, Values: s.Values}
}

// overlap is that of ±1 values, or the correlation of real ones.
func (n Network) overlap(pattern, state State) float64 {
	if n.Real != nil {
		return networks.Correlation(pattern.Values, state.Values)
	}
	return networks.Overlap(&model.Memory{N: n.N}, pattern.Packed, state.Packed)
}

// overlaps returns the overlap of a state with each stored pattern.
func (n Network) overlaps(state State) []float64 {
	overlaps := make([]float64, n.Len())
	for mu := range overlaps {
		overlaps[mu] = n.overlap(stateOf(n.Memory, mu), state)
	}
	return overlaps
}

// binary returns the network of ±1 neurons.
func (n Network) binary() (memory model.Memory, err error) {
	if n.Len() == 0 && n.Weights != nil {
		return model.Wired(n.Weights), nil
	}
	memory = Remember(&n.Patterns, model.Rule(n.Rule))
	if n.Weights != nil {
		// They take the place of any rule, that without weights too.
		memory = model.Memorise(&n.Patterns, model.Hebb)
		memory.Weights = n.Weights
	} else if n.Order != "" {
		memory.Order, err = model.ParseOrder(n.Order)
	}
	return memory, err
}

func (n Network) softmax() networks.Softmax {
	span := float64(n.Real.White) - float64(n.Real.Black)
	return networks.Softmax{Patterns: n.Real.Rows, Beta: cmp.Or(n.Beta, networks.DefaultBeta(span)), Span: span}
}

// Validate returns a [model.InputError] if the network cannot be run.
func (n Network) Validate() error {
	isSoftmax := n.Rule == SoftmaxRule
	switch {
	case isSoftmax != (n.Real != nil):
		return model.Invalid("the memory's rule is %.40q, but real values go with %s alone", n.Rule, SoftmaxRule)
	case !isSoftmax && n.Beta != 0:
		return model.Invalid("--beta needs a memory of the rule %s", SoftmaxRule)
	case isSoftmax && n.Weights != nil:
		return model.Invalid("the %s rule has no weights, and so takes none", SoftmaxRule)
	case isSoftmax:
		return nil
	}
	memory, err := n.binary()
	if err != nil {
		return err
	}
	job := model.NewRecall(memory)
	// Weights without patterns can be run only from a cue, and any will do.
	job.Cues = &model.Patterns{N: n.N, Rows: []model.Bits{packed.New(n.N)}}
	return validateRecall(job)
}

func validateRecall(job model.Recall) error {
	if networks.IsWide(&job.Memory) {
		return networks.ValidateWide(job)
	}
	return job.Validate()
}

// NeedsBackend reports whether a valid network runs on a backend. The others ignore the one that they are given.
func (n Network) NeedsBackend() bool {
	if n.Real != nil {
		return false
	}
	memory, err := n.binary()
	return err != nil || !networks.IsWide(&memory)
}

// Unstable lists the patterns of a valid network that are no fixed points.
func (n Network) Unstable(ctx context.Context, backend model.Backend) ([]int, error) {
	if n.Real != nil {
		return n.softmax().Unstable(ctx)
	}
	memory, err := n.binary()
	if err != nil {
		return nil, err
	}
	// With their diagonal, the weights project each pattern onto itself. A wide network keeps it at any load.
	if networks.IsWide(&memory) || memory.Rule == model.Projection && memory.SelfCoupling {
		return nil, nil
	}
	return Unstable(ctx, backend, memory)
}

// sheet returns an empty sheet for patterns in rows of that width. Those that are no pictures are shown as squares.
func (n Network) sheet(width int) figure.Sheet {
	sheet := figure.Sheet{N: n.N, Width: cmp.Or(width, int(math.Ceil(math.Sqrt(float64(n.N)))))}
	if n.Real != nil {
		sheet.Black, sheet.White = n.Real.Black, n.Real.White
	}
	return sheet
}
