package spiking

import (
	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// The launch plan has the parameters of every spiking kernel. The batch begins with the plans of its units, which hold
// offsets into it.
//
//cuda:parameters
type launchPlan struct {
	batch device.Pointer[byte]
	// A unit's time is cut into slices, and a launch runs one of them for every unit.
	slice         uint64
	blocksPerUnit int
	// Wiring may take several launches, and this one begins with that block.
	firstBlock int
}

// A noise table turns random bits into a whole number by Walker's alias method.
type noiseTable = spiking.NoiseTable

// A membrane has the constants of an integrate-and-fire neuron.
type membrane = spiking.Membrane

// A cell is the state of one neuron.
//
//cuda:align 16
type cell struct {
	random device.Quad
	u      float32
	// This is the first step in which the neuron is no longer refractory.
	free uint32
	// These bound the neuron's place in a list of patterns, or the steps in which its spikes are counted.
	from, to uint32
}

// A block of lone neurons has this many threads, each with one seed.
const neuronThreads = 128

// These describe the squid axon, and the table of its gates. Package internal/spiking explains them.
const (
	sodiumConductance    float32 = spiking.SodiumConductance
	sodiumReversal       float32 = spiking.SodiumReversal
	potassiumConductance float32 = spiking.PotassiumConductance
	potassiumReversal    float32 = spiking.PotassiumReversal
	leakConductance      float32 = spiking.LeakConductance
	leakReversal         float32 = spiking.LeakReversal
	spikePotential       float32 = spiking.SpikePotential
	rearmPotential       float32 = spiking.RearmPotential
	lowestGatePotential  float32 = spiking.LowestGatePotential
	gateRowsPerMV        float32 = spiking.GateRowsPerMV
	lastRow              float32 = spiking.GateRows - 1
)

// An axon has the constants of a Hodgkin–Huxley neuron.
type axon = spiking.Axon

// An axon's state is its potential and the gates m, h and n.
type axonState = spiking.AxonState

// A gate becomes gain + keep·gate in a step. Each of the two has its value at a row of the table, and its rise from
// there to the next row.
//
//cuda:align 16
type gate = struct{ Gain, Keep [2]float32 }

// A neuron plan is a unit of lone neurons: up to neuronThreads seeds of one job.
type neuronPlan struct {
	noise                               device.Offset[noiseTable]
	gates                               device.Offset[gate]
	cells                               device.Offset[cell]
	axons                               device.Offset[axonState]
	counts                              device.Offset[uint32]
	seeds, steps, stepsPerSlice, isAxon uint32
	membrane                            membrane
	axon                                axon
	input                               float32
}

const (
	// A block of a random network has a tile of this many neurons.
	tileSize  = 256
	tileWords = tileSize / 32
	// A launch runs an epoch of at most this many steps.
	longestEpoch = 16
	// A block keeps the spikes that arrive in an epoch, and two noise tables.
	networkSharedBytes = 4*longestEpoch*tileSize + 2*noiseTableBytes
)

// The jumps are the weights of a random network.
type jumps = spiking.Jumps

// The intervals sum up the spike train of one neuron.
//
//cuda:align 16
type intervals = model.Intervals

// A spike list takes the spikes of the first neurons of a seed, in any order.
type spikeList struct {
	// A spike has its step in the high half, and its neuron in the low half.
	spikes  device.Offset[uint64]
	count   device.Offset[uint32]
	neurons uint32
}

// A network plan is a unit of one seed of a random network.
type networkPlan struct {
	seed uint64
	// These are the external spikes at the usual rate, and during the step of the input.
	low, high device.Offset[noiseTable]
	cells     device.Offset[cell]
	// For each tile and source, the wiring has a bit for each of the tile's neurons.
	wiring device.Offset[device.Quad]
	// The lists of the neurons that fired are kept for two delays, and each has room for all. The activity holds
	// their lengths.
	lists, activity device.Offset[uint32]
	intervals       device.Offset[intervals]
	recorded        spikeList

	n, excitatory, excitatoryDegree, inhibitoryDegree uint32
	steps, delay, warmUp, stepAt, stepUntil           uint32
	membrane                                          membrane
	jumps                                             jumps
}

const (
	// The block of a population has at most this many threads.
	populationThreads = 1024
	// Each pattern has a trace, and one more is common to all neurons.
	maxTraces = model.MaxAssemblies + 1
	// A block keeps a noise table, the traces with their hits, and four counters.
	populationSharedBytes = noiseTableBytes + 8*maxTraces + 16
)

// A pulse trace is the sum of the decaying pulses of earlier spikes.
type pulseTrace = spiking.PulseTrace

// A population plan is a unit of one seed of a fully connected population.
type populationPlan struct {
	noise device.Offset[noiseTable]
	cells device.Offset[cell]
	// Each cell names its stretch of this list of the patterns that it belongs to.
	patternLists device.Offset[uint32]
	// The stimuli cut the time into phases, in each of which every neuron has a constant bias.
	phaseEnds      device.Offset[uint32]
	biases, traces device.Offset[float32]
	counts         device.Offset[uint32]
	recorded       spikeList

	n, patterns, steps, stepsPerSlice, binSteps uint32
	membrane                                    membrane
	pattern, common                             pulseTrace
}
