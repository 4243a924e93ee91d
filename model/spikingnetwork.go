package model

import (
	"cmp"
	"math"
)

// The limits of a [RandomNetwork].
const (
	MaxNetworkNeurons = 200_000
	MaxInDegree       = math.MaxUint16
	MaxNetworkSteps   = 1 << 24
	MaxDelaySteps     = 1024
	// MaxRecordedSpikes limits the spikes that the recorded neurons could fire at their top rate.
	MaxRecordedSpikes = 1 << 29
	// maxExternalSpikes is the largest mean in a step whose Poisson distribution fits the backends' tables.
	maxExternalSpikes = 5000
)

// RandomNetwork is the job of running model A of Brunel (2000). The first four fifths of the neurons
// are excitatory and the rest inhibitory. Every seed has its own wiring.
type RandomNetwork struct {
	N   int
	LIF LIF
	// Connectivity is the fraction of each kind of neuron that a neuron has as its sources.
	Connectivity float64
	// A spike moves its targets by J mV, or by -G·J, after Delay ms.
	J, G, Delay float64
	// Eta is the Poisson drive, in units of the rate that would bring the mean potential to the
	// threshold. From StepAt to StepUntil, in ms, it is EtaHigh instead.
	Eta, EtaHigh, StepAt, StepUntil float64

	Step TimeStep
	// Duration includes the WarmUp, which the neurons' [Intervals] leave out. Both are in ms.
	Duration, WarmUp float64
	// Record is the number of neurons, from the first, whose spikes the result lists.
	Record int
}

// BrunelNetwork returns one second of the network with the paper's constants.
func BrunelNetwork(n int, g, eta float64) RandomNetwork {
	return RandomNetwork{
		N:            n,
		LIF:          StandardLIF(),
		Connectivity: 0.1,
		J:            0.1,
		G:            g,
		Delay:        1.5,
		Eta:          eta,
		Step:         0.1,
		Duration:     1000,
		WarmUp:       200,
	}
}

// Validate implements [Job].
func (j RandomNetwork) Validate() error {
	err := cmp.Or(
		checkQuantity("n", j.N, 5, MaxNetworkNeurons, ""),
		j.LIF.validate(j.Step),
		checkQuantity("connectivity", j.Connectivity, 0, 1, ""),
		checkQuantity("j", j.J, 1e-4, MaxPotential, " mV"),
		checkQuantity("g", j.G, 0, 1000, ""),
		j.Step.Check("delay", j.Delay, 1, MaxDelaySteps),
		j.Step.Check("duration", j.Duration, 1, MaxNetworkSteps),
		j.Step.Check("warm-up", j.WarmUp, 0, j.Steps()-1),
		j.Step.Check("step-at", j.StepAt, 0, j.Steps()),
		j.Step.Check("step-until", j.StepUntil, j.Step.Steps(j.StepAt), j.Steps()),
		checkQuantity("eta", j.Eta, 0, maxExternalSpikes/j.ExternalSpikes(1), ""),
		checkQuantity("eta-high", j.EtaHigh, 0, maxExternalSpikes/j.ExternalSpikes(1), ""),
	)
	if err != nil {
		return err
	}
	if excitatory, _ := j.InDegrees(); excitatory > MaxInDegree {
		return Invalid(
			"a neuron has %d excitatory sources, but the limit is %d: lower connectivity",
			excitatory,
			MaxInDegree,
		)
	}
	return checkRecord(j.Record, j.N, j.Duration/j.LIF.shortestInterval(j.Step))
}

// checkRecord takes the most spikes that one of n neurons can fire.
func checkRecord(record, n int, spikesEach float64) error {
	if err := checkQuantity("record", record, 0, n, ""); err != nil {
		return err
	}
	if most := float64(record) * spikesEach; most > MaxRecordedSpikes {
		return Invalid("%d recorded neurons could fire %.3g spikes, but the limit is %d: lower duration",
			record, most, MaxRecordedSpikes)
	}
	return nil
}

// Steps returns the length of the run.
func (j RandomNetwork) Steps() int { return j.Step.Steps(j.Duration) }

// Excitatory returns the number of excitatory neurons.
func (j RandomNetwork) Excitatory() int { return (4*j.N + 2) / 5 }

// InDegrees returns the number of sources of each kind that every neuron has.
func (j RandomNetwork) InDegrees() (excitatory, inhibitory int) {
	share := func(n int) int { return int(math.Round(j.Connectivity * float64(n))) }
	return share(j.Excitatory()), share(j.N - j.Excitatory())
}

// ExternalSpikes returns the mean number of external spikes that reach a neuron in a step, at the drive eta.
func (j RandomNetwork) ExternalSpikes(eta float64) float64 {
	return eta * j.LIF.Threshold * float64(j.Step) / (j.J * j.LIF.Tau)
}

// A NetworkResult is the outcome of one seed of a [RandomNetwork].
type NetworkResult struct {
	Seed uint64
	// Activity has the number of spikes in each step.
	Activity []uint32
	// Neurons describes each neuron's spikes after the warm-up.
	Neurons []Intervals
	// Spikes lists the spikes of the recorded neurons, by step and then by neuron.
	Spikes []Spike
}

// A Spike happens at the end of its step, which counts from 0.
type Spike struct{ Step, Neuron uint32 }

// Intervals sums up a spike train.
type Intervals struct {
	// Squares is the sum of the squared intervals, and Span the sum of the intervals, in steps.
	Squares uint64
	Span    uint32
	Spikes  uint32
}

// CV returns the mean coefficient of variation of the intervals, over the neurons that have at
// least two. It is NaN if none has.
func (r NetworkResult) CV() float64 {
	var sum, neurons float64
	for _, t := range r.Neurons {
		if t.Spikes >= 3 {
			span := float64(t.Span)
			sum += math.Sqrt(max(0, float64(t.Spikes-1)*float64(t.Squares)/(span*span)-1))
			neurons++
		}
	}
	return sum / neurons
}
