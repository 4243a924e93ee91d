package spiking

import (
	"strings"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/stats"
	"github.com/spinwalk/spinwalk/study/sweep"
	"github.com/spinwalk/spinwalk/study/table"
)

// quantity declares a parameter whose field and axis name its unit.
func quantity(name string, unit sweep.Unit, value, usage string) sweep.Param {
	field := strings.NewReplacer("-", "_", "/", "_per_").Replace(strings.ToLower(name + "_" + string(unit)))
	return sweep.Param{
		Name: name, Kind: sweep.Float, Unit: unit, Default: value, Usage: usage, Field: field, Label: name + " (" + string(unit) + ")",
	}
}

func timeParam(name, value, usage string) sweep.Param {
	return quantity(name, sweep.Millisecond, value, usage)
}

func prominent(p sweep.Param, symbol string) sweep.Param {
	p.Prominent, p.Symbol = true, symbol
	return p
}

// inputParam declares mu or sigma, whose unit is in the field input_unit.
func inputParam(name, symbol, value, usage string) sweep.Param {
	p := prominent(quantity(name, sweep.Millivolt, value, usage), symbol)
	p.Field, p.Label = name, symbol+" (mV)"
	return p
}

func sizeParam(value string) sweep.Param {
	return sweep.Param{Name: "n", Kind: sweep.Int, Default: value, Usage: "the number of neurons", Label: "N", Symbol: "N", Prominent: true}
}

func numberParam(name, value, usage string) sweep.Param {
	return sweep.Param{Name: name, Kind: sweep.Float, Default: value, Usage: usage}
}

var synapseParam = timeParam("synapse", "10", "the time constant of a spike's current pulse")

// withNeuron appends the step and the constants of the integrate-and-fire neuron.
func withNeuron(dt string, params ...sweep.Param) []sweep.Param {
	standard := model.StandardLIF()
	return append(params,
		timeParam("dt", dt, "the time step"),
		timeParam("tau", sweep.Text(standard.Tau), "the membrane's time constant"),
		timeParam("refractory", sweep.Text(standard.Refractory), "the time after a spike in which input is dropped"),
		quantity("threshold", sweep.Millivolt, sweep.Text(standard.Threshold), "the potential above rest at which a neuron fires"),
		quantity("reset", sweep.Millivolt, sweep.Text(standard.Reset), "the potential after a spike"),
	)
}

func number(p sweep.Point, name string) float64 { return sweep.Get[float64](p, name) }

// numberOr returns the fallback for a parameter that is none.
func numberOr(p sweep.Point, name string, fallback float64) float64 {
	if p.Value(name) == nil {
		return fallback
	}
	return number(p, name)
}

func step(p sweep.Point) model.TimeStep { return model.TimeStep(number(p, "dt")) }

func lif(p sweep.Point) model.LIF {
	return model.LIF{Tau: number(p, "tau"), Refractory: number(p, "refractory"), Threshold: number(p, "threshold"), Reset: number(p, "reset")}
}

// population returns what the mean field and the memory have in common.
func population(p sweep.Point) model.Population {
	return model.Population{
		N: sweep.Get[int](p, "n"), LIF: lif(p), Mu: number(p, "mu"), Sigma: number(p, "sigma"), Synapse: number(p, "synapse"), Step: step(p),
	}
}

// hertz returns the rate of each neuron, given the spikes of all in a time in ms.
func hertz(spikes float64, neurons int, ms float64) float64 {
	return 1000 * spikes / (float64(neurons) * ms)
}

func meanFields(name string, m *stats.Moments) table.Record {
	return table.Record{{Name: name + "_mean", Value: m.Mean()}, {Name: name + "_sem", Value: m.SEM()}}
}

var (
	rateUnit       = table.Field{Name: "rate_unit", Value: "Hz"}
	millivoltInput = table.Field{Name: "input_unit", Value: "mV"}
)

const (
	rateAxis = "rate (Hz)"
	timeAxis = "time (ms)"
)

// join makes a legend's entry from a point's label, which may be empty, and a curve's name.
func join(label, name string) string { return strings.TrimPrefix(label+", "+name, ", ") }
