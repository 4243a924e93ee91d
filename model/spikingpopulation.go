package model

import (
	"cmp"
	"math"
)

// The limits of a [Population].
const (
	MaxPopulationNeurons = 1_000_000
	MaxAssemblies        = 1023
	MaxStimuli           = 32
	// MaxPopulationCounts limits the numbers in a result, and the sum of the patterns' sizes.
	MaxPopulationCounts = 1 << 24
)

// Population is the job of running fully connected integrate-and-fire neurons under white noise.
// Each spike gives a current pulse of unit area that decays exponentially.
//
// Without patterns all weights are J/N, so the mean input is Mu + J·A at the activity A. With
// patterns p, neuron i gets Mu + J Σ (pᵢ - c) m, where the overlap m of a pattern is
// Σ (pⱼ - a)·(pulses of neuron j) / (N a (1 - a)).
type Population struct {
	N   int
	LIF LIF
	// Mu and Sigma are in mV, J is in mV/Hz, and the pulse's time constant Synapse is in ms.
	Mu, Sigma, J, Synapse float64
	// StartRate is the activity in Hz that the pulses of a population without patterns begin with.
	StartRate float64

	// Each pattern has round(Activity·N) active neurons, which make up the fraction a. Offset is c.
	Patterns         int
	Activity, Offset float64
	Stimuli          []Stimulus

	Step TimeStep
	// Spikes are counted in bins of Bin ms, which divide the Duration.
	Duration, Bin float64
	// Record is the number of neurons, from the first, whose spikes the result lists.
	Record int
}

// A Stimulus cues a pattern from Start to Stop, in ms. A Fraction of the pattern's neurons get
// Strength mV more input, and all other neurons get Inhibition mV less.
type Stimulus struct {
	Pattern                        int
	Start, Stop                    float64
	Fraction, Strength, Inhibition float64
}

// A PopulationResult is the outcome of one seed of a [Population].
type PopulationResult struct {
	Seed uint64
	// Counts has Patterns+1 numbers for each bin: the spikes of each pattern's neurons, and of all.
	Counts []uint32
	// Spikes lists the spikes of the recorded neurons, by step and then by neuron.
	Spikes []Spike
}

// Validate implements [Job].
func (j Population) Validate() error {
	err := cmp.Or(
		checkQuantity("n", j.N, 1, MaxPopulationNeurons, ""),
		j.LIF.validateNoisy(j.Step, j.Mu, j.Sigma),
		checkQuantity("the coupling", j.J, -100, 100, " mV/Hz"),
		j.Step.checkTimeConstant("synapse", j.Synapse),
		checkQuantity("the starting rate", j.StartRate, 0, 1000/j.LIF.shortestInterval(j.Step), " Hz"),
		checkQuantity("patterns", j.Patterns, 0, MaxAssemblies, ""),
		checkQuantity("the number of cues", len(j.Stimuli), 0, MaxStimuli, ""),
		j.Step.Check("duration", j.Duration, 1, MaxTimeSteps),
		j.Step.Check("bin", j.Bin, 1, j.Steps()),
		checkRecord(j.Record, j.N, j.Duration/j.LIF.shortestInterval(j.Step)),
	)
	switch {
	case err != nil:
		return err
	case j.Steps()%j.Step.Steps(j.Bin) != 0:
		return Invalid("the duration of %g ms must be a whole number of bins of %g ms", j.Duration, j.Bin)
	case j.Bins() > MaxPopulationCounts/(j.Patterns+1):
		return Invalid(
			"%d bins of %d counts are more than the limit of %d: raise bin",
			j.Bins(),
			j.Patterns+1,
			MaxPopulationCounts,
		)
	case float64(j.N)*math.Ceil(j.Bin/j.LIF.shortestInterval(j.Step)) > math.MaxUint32:
		return Invalid(
			"%d neurons could fire more than 2³² spikes in one count of %g ms: lower n or that time",
			j.N,
			j.Bin,
		)
	}
	return j.validatePatterns()
}

func (j Population) validatePatterns() error {
	if j.Patterns == 0 {
		return checkQuantity("the number of cues without patterns", len(j.Stimuli), 0, 0, "")
	}
	err := cmp.Or(
		checkQuantity("activity", j.Activity, 0, 1, ""),
		checkQuantity("activity times n", j.Active(), 1, min(j.N-1, MaxPopulationCounts/j.Patterns), ""),
		checkQuantity("offset", j.Offset, 0, 1, ""),
		checkQuantity("the starting rate with patterns", j.StartRate, 0, 0, " Hz"),
	)
	for _, s := range j.Stimuli {
		err = cmp.Or(err,
			checkQuantity("the cued pattern", s.Pattern, 0, j.Patterns-1, ""),
			j.Step.Check("a cue's start", s.Start, 0, j.Steps()),
			j.Step.Check("a cue's end", s.Stop, j.Step.Steps(s.Start), j.Steps()),
			checkQuantity("cue-fraction", s.Fraction, 0, 1, ""),
			checkQuantity("cue", s.Strength, 0, MaxPotential, " mV"),
			checkQuantity("cue-inhibition", s.Inhibition, 0, MaxPotential, " mV"),
		)
	}
	return err
}

// Steps returns the length of the run.
func (j Population) Steps() int { return j.Step.Steps(j.Duration) }

// Bins returns the number of bins.
func (j Population) Bins() int { return j.Steps() / j.Step.Steps(j.Bin) }

// Active returns the number of active neurons in a pattern.
func (j Population) Active() int { return int(math.Round(j.Activity * float64(j.N))) }
