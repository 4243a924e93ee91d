// Fully connected populations. Spikes act in the very next step, so one block runs a whole seed.
#include "membrane.cuh"

struct PopulationShared {
    NoiseTable noise;
    // The common trace follows those of the patterns.
    float traces[maxTraces];
    // A pattern's hits are the spikes of its neurons in this step.
    u32 hits[maxTraces];
    // Steps use these by turns, so that one pair can be cleared while the other is read.
    u32 spikes[2], allHits[2];
};
static_assert(sizeof(PopulationShared) == populationSharedBytes);

// Returns the value of a trace in the next step.
INLINE float advance(const PulseTrace &trace, float value, u32 hits, u32 spikes) {
    return value * trace.decay + (float(hits) * trace.perHit + float(spikes) * trace.perSpike);
}

INLINE void advanceNeurons(const PopulationPlan &plan, u8 *batch, PopulationShared &shared, u32 step,
                           const float *bias) {
    const u32 *lists = plan.patternLists.in(batch);
    float common = shared.traces[plan.patterns];
    u32 spikes = 0, allHits = 0;
    for (u32 i = threadIdx.x; i < plan.n; i += blockDim.x) {
        Cell cell = plan.cells.in(batch)[i];
        float input = bias[i];
#pragma unroll 1
        for (u32 k = cell.from; k < cell.to; k++) input += shared.traces[lists[k]];
        if (advance(plan.membrane, cell, step, input + common, shared.noise)) {
#pragma unroll 1
            for (u32 k = cell.from; k < cell.to; k++) atomicAdd(&shared.hits[lists[k]], 1u);
            record(plan.recorded, batch, i, step);
            spikes++;
            allHits += cell.to - cell.from;
        }
        plan.cells.in(batch)[i] = cell;
    }
    if (spikes == 0) return;
    atomicAdd(&shared.spikes[step % 2], spikes);
    atomicAdd(&shared.allHits[step % 2], allHits);
}

INLINE void advanceTraces(const PopulationPlan &plan, u8 *batch, PopulationShared &shared, u32 step) {
    u32 spikes = shared.spikes[step % 2];
    for (u32 mu = threadIdx.x; mu <= plan.patterns; mu += blockDim.x) {
        u32 counted = shared.hits[mu];
        if (mu < plan.patterns) {
            shared.traces[mu] = advance(plan.pattern, shared.traces[mu], counted, spikes);
            shared.hits[mu] = 0;
        } else {
            shared.traces[mu] = advance(plan.common, shared.traces[mu], shared.allHits[step % 2], spikes);
            shared.spikes[1 - step % 2] = 0;
            shared.allHits[1 - step % 2] = 0;
            counted = spikes;
        }
        // No other thread has this count. But a thread need not wait for an atomic whose result it does not use.
        if (counted > 0) atomicAdd(plan.counts.in(batch) + step / plan.binSteps * (plan.patterns + 1) + mu, counted);
    }
}

KERNEL(spikePopulations, populationThreads, 1, LAUNCH_PLAN_PARAMETERS) {
    const PopulationPlan plan = planOf<PopulationPlan>(batch, blockIdx.x);
    u64 first = slice * plan.stepsPerSlice;
    if (first >= plan.steps) return;
    PopulationShared &shared = *reinterpret_cast<PopulationShared *>(sharedMemory());
    float *traces = plan.traces.in(batch);
    copyNoise(shared.noise, *plan.noise.in(batch));
    for (u32 mu = threadIdx.x; mu <= plan.patterns; mu += blockDim.x) {
        shared.traces[mu] = traces[mu];
        shared.hits[mu] = 0;
    }
    if (threadIdx.x < 2) {
        shared.spikes[threadIdx.x] = 0;
        shared.allHits[threadIdx.x] = 0;
    }
    __syncthreads();

    u32 end = smaller(u32(first) + plan.stepsPerSlice, plan.steps);
    for (u32 step = first, phase = 0; step < end; phase++) {
        u32 phaseEnd = smaller(end, plan.phaseEnds.in(batch)[phase]);
        for (; step < phaseEnd; step++) {
            advanceNeurons(plan, batch, shared, step, plan.biases.in(batch) + phase * plan.n);
            __syncthreads();
            advanceTraces(plan, batch, shared, step);
            __syncthreads();
        }
    }
    for (u32 mu = threadIdx.x; mu <= plan.patterns; mu += blockDim.x) traces[mu] = shared.traces[mu];
}
