package hopfield

import (
	"math"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/sweep"
)

// The loads if none is given. The rate network's theory holds only for few patterns.
const (
	binaryLoad = 0.1
	rateLoad   = 0.01
)

// retrievedOverlap is the least overlap of a probe that counts as retrieved.
const retrievedOverlap = 0.9

// The parameters that both experiments have.
var (
	memoryParams = []sweep.Param{
		{Name: "n", Kind: sweep.Int, Default: "1000", Prominent: true, Label: "number of neurons N", Symbol: "N", Usage: "number of neurons"},
		{Name: "alpha", Kind: sweep.Float, Default: sweep.None, Label: "load α", Symbol: "α",
			Usage: "patterns per neuron, rounded to whole patterns; without it or --patterns, 0.1 for capacity and 0.01 for rate"},
		{Name: "patterns", Kind: sweep.Int, Default: sweep.None, Label: "number of patterns P", Symbol: "P", Usage: "number of patterns, in place of --alpha"},
		{Name: "rule", Kind: sweep.Word, Default: string(model.Hebb), Usage: "one of hebb, storkey, projection"},
		{Name: "self-coupling", Kind: sweep.Switch, Default: "false", Usage: "keep the diagonal of the weights"},
		{Name: "correlation", Kind: sweep.Float, Default: "0", Label: "mean overlap between patterns", Usage: "mean overlap between two patterns"},
		{Name: "activity", Kind: sweep.Float, Default: sweep.None, Label: "activity a", Symbol: "a",
			Usage: "share of active neurons in a pattern; selects the low-activity rule"},
		{Name: "offset", Kind: sweep.Float, Default: sweep.None, Label: "offset c", Symbol: "c",
			Usage: "offset of the low-activity rule; the activity unless given"},
		{Name: "threshold", Kind: sweep.Float, Default: sweep.None, Label: "threshold θ", Symbol: "θ",
			Usage: "threshold of the neurons; 0.5 with --activity, and otherwise 0, unless given"},
	}
	probingParams = []sweep.Param{
		{Name: "noise", Kind: sweep.Float, Default: "0", Label: "cue noise", Usage: "share of the cue's neurons that are flipped"},
		{Name: "probes", Kind: sweep.Int, Default: "1", Usage: "cues for each network, from one pattern after another"},
		{Name: "sweeps", Kind: sweep.Int, Default: "1000", Label: "most sweeps", Usage: "most sweeps of a probe"},
		{Name: "trace", Kind: sweep.Switch, Default: "false", Usage: "record the course over time, for --curves and --plot"},
		study.DataParam, study.WeightsParam,
	}
)

// valueOr returns a parameter that may be absent.
func valueOr(p sweep.Point, name string, absent float64) float64 {
	if value, given := p.Value(name).(float64); given {
		return value
	}
	return absent
}

func memory(p sweep.Point, defaultLoad float64) model.Memory {
	m := model.Memory{
		N: sweep.Get[int](p, "n"), P: sweep.Get[int](p, "patterns"), Rule: model.Rule(sweep.Get[string](p, "rule")),
		SelfCoupling: sweep.Get[bool](p, "self-coupling"), Correlation: sweep.Get[float64](p, "correlation"),
		Activity: sweep.Get[float64](p, "activity"),
	}
	if m.Offset = valueOr(p, "offset", m.Activity); p.Value("patterns") == nil {
		m.P = int(min(max(math.Round(valueOr(p, "alpha", defaultLoad)*float64(m.N)), math.MinInt32), math.MaxInt32))
	}
	if m.Weights = p.Weights; p.Data != nil {
		m.Stored = &model.Patterns{N: p.Data.N, Rows: p.Data.Rows[:min(max(0, m.P), len(p.Data.Rows))]}
	}
	return m
}

// hasTheory reports whether the point is free of users' own inputs, which no theory covers.
func hasTheory(p sweep.Point) bool {
	return p.Value(study.DataParam.Name) == nil && p.Value(study.WeightsParam.Name) == nil
}

func probing(p sweep.Point) model.Probing {
	return model.Probing{
		Probes: sweep.Get[int](p, "probes"), Noise: sweep.Get[float64](p, "noise"),
		Sweeps: sweep.Get[int](p, "sweeps"), Trace: sweep.Get[bool](p, "trace"),
	}
}

func checkNetwork(p sweep.Point) error {
	const mostTracedSweeps = 100_000
	switch probing := probing(p); {
	case p.Value("alpha") != nil && p.Value("patterns") != nil:
		return model.Invalid("--alpha and --patterns both set the load: give one of them")
	case p.Value("activity") == 0.0:
		return model.Invalid("activity is 0, but must be above 0; leave it out for ±1 patterns")
	case p.Weights != nil && (p.Value("rule") != string(model.Hebb) || sweep.Get[bool](p, "self-coupling")):
		return model.Invalid("--weights are used as they are, without a --rule or --self-coupling")
	case probing.Trace && probing.Sweeps > mostTracedSweeps:
		return model.Invalid("sweeps is %d, but a trace holds at most %d", probing.Sweeps, mostTracedSweeps)
	}
	return nil
}

func share(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// meanOf sets values to the mean over the probes of what measure gives.
func meanOf[P any](values []float64, probes []P, measure func(*P) [6]float64) []float64 {
	var sums [6]float64
	for i := range probes {
		for k, value := range measure(&probes[i]) {
			sums[k] += value
		}
	}
	values = values[:0]
	for _, sum := range sums {
		values = append(values, sum/float64(len(probes)))
	}
	return values
}
