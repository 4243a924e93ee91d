// Code generated from gpu/internal/spiking/plan.go by make generate. DO NOT EDIT.
#pragma once

#include "../common/kernel.cuh"

// The launch plan has the parameters of every spiking kernel. The batch begins with the plans of its units, which hold
// offsets into it.
struct LaunchPlan {
    u8 *batch;
    // A unit's time is cut into slices, and a launch runs one of them for every unit.
    u64 slice;
    u32 blocksPerUnit;
    // Wiring may take several launches, and this one begins with that block.
    u32 firstBlock;
};

#define LAUNCH_PLAN_PARAMETERS \
    u8 *batch, u64 slice, u32 blocksPerUnit, u32 firstBlock

#define LAUNCH_PLAN_ARGUMENTS \
    batch, slice, blocksPerUnit, firstBlock

// A noise table turns random bits into a whole number by Walker's alias method.
struct NoiseTable {
    int entries[1024];
    int lowest;
};
static_assert(sizeof(NoiseTable) == 4100);
static_assert(offsetof(NoiseTable, entries) == 0 && sizeof(NoiseTable::entries) == 4096);
static_assert(offsetof(NoiseTable, lowest) == 4096 && sizeof(NoiseTable::lowest) == 4);

// A membrane has the constants of an integrate-and-fire neuron.
struct Membrane {
    float decay;
    float threshold;
    float reset;
    float kick;
    int refractory;
};
static_assert(sizeof(Membrane) == 20);
static_assert(offsetof(Membrane, decay) == 0 && sizeof(Membrane::decay) == 4);
static_assert(offsetof(Membrane, threshold) == 4 && sizeof(Membrane::threshold) == 4);
static_assert(offsetof(Membrane, reset) == 8 && sizeof(Membrane::reset) == 4);
static_assert(offsetof(Membrane, kick) == 12 && sizeof(Membrane::kick) == 4);
static_assert(offsetof(Membrane, refractory) == 16 && sizeof(Membrane::refractory) == 4);

// A cell is the state of one neuron.
struct alignas(16) Cell {
    Quad random;
    float u;
    // This is the first step in which the neuron is no longer refractory.
    u32 free;
    // These bound the neuron's place in a list of patterns, or the steps in which its spikes are counted.
    u32 from;
    u32 to;
};
static_assert(sizeof(Cell) == 32);
static_assert(offsetof(Cell, random) == 0 && sizeof(Cell::random) == 16);
static_assert(offsetof(Cell, u) == 16 && sizeof(Cell::u) == 4);
static_assert(offsetof(Cell, free) == 20 && sizeof(Cell::free) == 4);
static_assert(offsetof(Cell, from) == 24 && sizeof(Cell::from) == 4);
static_assert(offsetof(Cell, to) == 28 && sizeof(Cell::to) == 4);

// A block of lone neurons has this many threads, each with one seed.
constexpr u32 neuronThreads = 128;

// These describe the squid axon, and the table of its gates. Package internal/spiking explains them.
constexpr float sodiumConductance = 120.000000f;
constexpr float sodiumReversal = 115.000000f;
constexpr float potassiumConductance = 36.0000000f;
constexpr float potassiumReversal = -12.0000000f;
constexpr float leakConductance = 0.300000012f;
constexpr float leakReversal = 10.6000004f;
constexpr float spikePotential = 50.0000000f;
constexpr float rearmPotential = 20.0000000f;
constexpr float lowestGatePotential = -128.000000f;
constexpr float gateRowsPerMV = 8.00000000f;
constexpr float lastRow = 2559.00000f;

// An axon has the constants of a Hodgkin–Huxley neuron.
struct Axon {
    float step;
    float current;
    float kick;
};
static_assert(sizeof(Axon) == 12);
static_assert(offsetof(Axon, step) == 0 && sizeof(Axon::step) == 4);
static_assert(offsetof(Axon, current) == 4 && sizeof(Axon::current) == 4);
static_assert(offsetof(Axon, kick) == 8 && sizeof(Axon::kick) == 4);

// An axon's state is its potential and the gates m, h and n.
struct AxonState {
    float u;
    float gates[3];
    u32 spiking;
};
static_assert(sizeof(AxonState) == 20);
static_assert(offsetof(AxonState, u) == 0 && sizeof(AxonState::u) == 4);
static_assert(offsetof(AxonState, gates) == 4 && sizeof(AxonState::gates) == 12);
static_assert(offsetof(AxonState, spiking) == 16 && sizeof(AxonState::spiking) == 4);

// A gate becomes gain + keep·gate in a step. Each of the two has its value at a row of the table, and its rise from
// there to the next row.
struct alignas(16) Gate {
    float gain[2];
    float keep[2];
};
static_assert(sizeof(Gate) == 16);
static_assert(offsetof(Gate, gain) == 0 && sizeof(Gate::gain) == 8);
static_assert(offsetof(Gate, keep) == 8 && sizeof(Gate::keep) == 8);

// A neuron plan is a unit of lone neurons: up to neuronThreads seeds of one job.
struct NeuronPlan {
    Offset<NoiseTable> noise;
    Offset<Gate> gates;
    Offset<Cell> cells;
    Offset<AxonState> axons;
    Offset<u32> counts;
    u32 seeds;
    u32 steps;
    u32 stepsPerSlice;
    u32 isAxon;
    Membrane membrane;
    Axon axon;
    float input;
};
static_assert(sizeof(NeuronPlan) == 96);
static_assert(offsetof(NeuronPlan, noise) == 0 && sizeof(NeuronPlan::noise) == 8);
static_assert(offsetof(NeuronPlan, gates) == 8 && sizeof(NeuronPlan::gates) == 8);
static_assert(offsetof(NeuronPlan, cells) == 16 && sizeof(NeuronPlan::cells) == 8);
static_assert(offsetof(NeuronPlan, axons) == 24 && sizeof(NeuronPlan::axons) == 8);
static_assert(offsetof(NeuronPlan, counts) == 32 && sizeof(NeuronPlan::counts) == 8);
static_assert(offsetof(NeuronPlan, seeds) == 40 && sizeof(NeuronPlan::seeds) == 4);
static_assert(offsetof(NeuronPlan, steps) == 44 && sizeof(NeuronPlan::steps) == 4);
static_assert(offsetof(NeuronPlan, stepsPerSlice) == 48 && sizeof(NeuronPlan::stepsPerSlice) == 4);
static_assert(offsetof(NeuronPlan, isAxon) == 52 && sizeof(NeuronPlan::isAxon) == 4);
static_assert(offsetof(NeuronPlan, membrane) == 56 && sizeof(NeuronPlan::membrane) == 20);
static_assert(offsetof(NeuronPlan, axon) == 76 && sizeof(NeuronPlan::axon) == 12);
static_assert(offsetof(NeuronPlan, input) == 88 && sizeof(NeuronPlan::input) == 4);

// A block of a random network has a tile of this many neurons.
constexpr u32 tileSize = 256;
constexpr u32 tileWords = 8;
// A launch runs an epoch of at most this many steps.
constexpr u32 longestEpoch = 16;
// A block keeps the spikes that arrive in an epoch, and two noise tables.
constexpr u32 networkSharedBytes = 24584;

// The jumps are the weights of a random network.
struct Jumps {
    float excitatory;
    float inhibitory;
};
static_assert(sizeof(Jumps) == 8);
static_assert(offsetof(Jumps, excitatory) == 0 && sizeof(Jumps::excitatory) == 4);
static_assert(offsetof(Jumps, inhibitory) == 4 && sizeof(Jumps::inhibitory) == 4);

// The intervals sum up the spike train of one neuron.
struct alignas(16) Intervals {
    u64 squares;
    u32 span;
    u32 spikes;
};
static_assert(sizeof(Intervals) == 16);
static_assert(offsetof(Intervals, squares) == 0 && sizeof(Intervals::squares) == 8);
static_assert(offsetof(Intervals, span) == 8 && sizeof(Intervals::span) == 4);
static_assert(offsetof(Intervals, spikes) == 12 && sizeof(Intervals::spikes) == 4);

// A spike list takes the spikes of the first neurons of a seed, in any order.
struct SpikeList {
    // A spike has its step in the high half, and its neuron in the low half.
    Offset<u64> spikes;
    Offset<u32> count;
    u32 neurons;
};
static_assert(sizeof(SpikeList) == 24);
static_assert(offsetof(SpikeList, spikes) == 0 && sizeof(SpikeList::spikes) == 8);
static_assert(offsetof(SpikeList, count) == 8 && sizeof(SpikeList::count) == 8);
static_assert(offsetof(SpikeList, neurons) == 16 && sizeof(SpikeList::neurons) == 4);

// A network plan is a unit of one seed of a random network.
struct NetworkPlan {
    u64 seed;
    // These are the external spikes at the usual rate, and during the step of the input.
    Offset<NoiseTable> low;
    Offset<NoiseTable> high;
    Offset<Cell> cells;
    // For each tile and source, the wiring has a bit for each of the tile's neurons.
    Offset<Quad> wiring;
    // The lists of the neurons that fired are kept for two delays, and each has room for all. The activity holds
    // their lengths.
    Offset<u32> lists;
    Offset<u32> activity;
    Offset<Intervals> intervals;
    SpikeList recorded;
    u32 n;
    u32 excitatory;
    u32 excitatoryDegree;
    u32 inhibitoryDegree;
    u32 steps;
    u32 delay;
    u32 warmUp;
    u32 stepAt;
    u32 stepUntil;
    Membrane membrane;
    Jumps jumps;
};
static_assert(sizeof(NetworkPlan) == 152);
static_assert(offsetof(NetworkPlan, seed) == 0 && sizeof(NetworkPlan::seed) == 8);
static_assert(offsetof(NetworkPlan, low) == 8 && sizeof(NetworkPlan::low) == 8);
static_assert(offsetof(NetworkPlan, high) == 16 && sizeof(NetworkPlan::high) == 8);
static_assert(offsetof(NetworkPlan, cells) == 24 && sizeof(NetworkPlan::cells) == 8);
static_assert(offsetof(NetworkPlan, wiring) == 32 && sizeof(NetworkPlan::wiring) == 8);
static_assert(offsetof(NetworkPlan, lists) == 40 && sizeof(NetworkPlan::lists) == 8);
static_assert(offsetof(NetworkPlan, activity) == 48 && sizeof(NetworkPlan::activity) == 8);
static_assert(offsetof(NetworkPlan, intervals) == 56 && sizeof(NetworkPlan::intervals) == 8);
static_assert(offsetof(NetworkPlan, recorded) == 64 && sizeof(NetworkPlan::recorded) == 24);
static_assert(offsetof(NetworkPlan, n) == 88 && sizeof(NetworkPlan::n) == 4);
static_assert(offsetof(NetworkPlan, excitatory) == 92 && sizeof(NetworkPlan::excitatory) == 4);
static_assert(offsetof(NetworkPlan, excitatoryDegree) == 96 && sizeof(NetworkPlan::excitatoryDegree) == 4);
static_assert(offsetof(NetworkPlan, inhibitoryDegree) == 100 && sizeof(NetworkPlan::inhibitoryDegree) == 4);
static_assert(offsetof(NetworkPlan, steps) == 104 && sizeof(NetworkPlan::steps) == 4);
static_assert(offsetof(NetworkPlan, delay) == 108 && sizeof(NetworkPlan::delay) == 4);
static_assert(offsetof(NetworkPlan, warmUp) == 112 && sizeof(NetworkPlan::warmUp) == 4);
static_assert(offsetof(NetworkPlan, stepAt) == 116 && sizeof(NetworkPlan::stepAt) == 4);
static_assert(offsetof(NetworkPlan, stepUntil) == 120 && sizeof(NetworkPlan::stepUntil) == 4);
static_assert(offsetof(NetworkPlan, membrane) == 124 && sizeof(NetworkPlan::membrane) == 20);
static_assert(offsetof(NetworkPlan, jumps) == 144 && sizeof(NetworkPlan::jumps) == 8);

// The block of a population has at most this many threads.
constexpr u32 populationThreads = 1024;
// Each pattern has a trace, and one more is common to all neurons.
constexpr u32 maxTraces = 1024;
// A block keeps a noise table, the traces with their hits, and four counters.
constexpr u32 populationSharedBytes = 12308;

// A pulse trace is the sum of the decaying pulses of earlier spikes.
struct PulseTrace {
    float start;
    float decay;
    float perHit;
    float perSpike;
};
static_assert(sizeof(PulseTrace) == 16);
static_assert(offsetof(PulseTrace, start) == 0 && sizeof(PulseTrace::start) == 4);
static_assert(offsetof(PulseTrace, decay) == 4 && sizeof(PulseTrace::decay) == 4);
static_assert(offsetof(PulseTrace, perHit) == 8 && sizeof(PulseTrace::perHit) == 4);
static_assert(offsetof(PulseTrace, perSpike) == 12 && sizeof(PulseTrace::perSpike) == 4);

// A population plan is a unit of one seed of a fully connected population.
struct PopulationPlan {
    Offset<NoiseTable> noise;
    Offset<Cell> cells;
    // Each cell names its stretch of this list of the patterns that it belongs to.
    Offset<u32> patternLists;
    // The stimuli cut the time into phases, in each of which every neuron has a constant bias.
    Offset<u32> phaseEnds;
    Offset<float> biases;
    Offset<float> traces;
    Offset<u32> counts;
    SpikeList recorded;
    u32 n;
    u32 patterns;
    u32 steps;
    u32 stepsPerSlice;
    u32 binSteps;
    Membrane membrane;
    PulseTrace pattern;
    PulseTrace common;
};
static_assert(sizeof(PopulationPlan) == 152);
static_assert(offsetof(PopulationPlan, noise) == 0 && sizeof(PopulationPlan::noise) == 8);
static_assert(offsetof(PopulationPlan, cells) == 8 && sizeof(PopulationPlan::cells) == 8);
static_assert(offsetof(PopulationPlan, patternLists) == 16 && sizeof(PopulationPlan::patternLists) == 8);
static_assert(offsetof(PopulationPlan, phaseEnds) == 24 && sizeof(PopulationPlan::phaseEnds) == 8);
static_assert(offsetof(PopulationPlan, biases) == 32 && sizeof(PopulationPlan::biases) == 8);
static_assert(offsetof(PopulationPlan, traces) == 40 && sizeof(PopulationPlan::traces) == 8);
static_assert(offsetof(PopulationPlan, counts) == 48 && sizeof(PopulationPlan::counts) == 8);
static_assert(offsetof(PopulationPlan, recorded) == 56 && sizeof(PopulationPlan::recorded) == 24);
static_assert(offsetof(PopulationPlan, n) == 80 && sizeof(PopulationPlan::n) == 4);
static_assert(offsetof(PopulationPlan, patterns) == 84 && sizeof(PopulationPlan::patterns) == 4);
static_assert(offsetof(PopulationPlan, steps) == 88 && sizeof(PopulationPlan::steps) == 4);
static_assert(offsetof(PopulationPlan, stepsPerSlice) == 92 && sizeof(PopulationPlan::stepsPerSlice) == 4);
static_assert(offsetof(PopulationPlan, binSteps) == 96 && sizeof(PopulationPlan::binSteps) == 4);
static_assert(offsetof(PopulationPlan, membrane) == 100 && sizeof(PopulationPlan::membrane) == 20);
static_assert(offsetof(PopulationPlan, pattern) == 120 && sizeof(PopulationPlan::pattern) == 16);
static_assert(offsetof(PopulationPlan, common) == 136 && sizeof(PopulationPlan::common) == 16);
