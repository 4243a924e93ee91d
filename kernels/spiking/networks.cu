// Runs random networks through one epoch, which is no longer than the delay. So all the spikes that arrive in it are
// known at its start, and blocks need not wait for each other. A block has one tile of a network's neurons.
#include "membrane.cuh"

struct NetworkShared {
    // The excitatory spikes that reach a neuron are in the low half, and the inhibitory ones in the high half.
    u32 arrivals[longestEpoch][tileSize];
    NoiseTable low, high;
};
static_assert(sizeof(NetworkShared) == networkSharedBytes);

// Returns the list of the neurons that fired in a step.
INLINE u32 *listOf(const NetworkPlan &plan, u8 *batch, u32 step) {
    return plan.lists.in(batch) + u64(step % (2 * plan.delay)) * plan.n;
}

// A warp counts the spikes that reach the tile in one step. Each lane loads the row of one source, which is a whole
// sector of memory. Once the rows are transposed, a word holds the inputs of one neuron from 32 sources.
INLINE void countArrivals(const NetworkPlan &plan, u8 *batch, u32 tile, u32 step, u32 *arrivals) {
    u32 lane = warp().lane(), sums[tileWords] = {};
    u32 count = step < plan.delay ? 0 : plan.activity.in(batch)[step - plan.delay];
    // The lists repeat after two delays, so this is that of one delay ago.
    const u32 *list = listOf(plan, batch, step + plan.delay);
    const Quad *rows = plan.wiring.in(batch) + 2 * u64(tile) * plan.n;
#pragma unroll 1
    for (u32 done = 0; done < count; done += 32) {
        u32 source = 0;
        Quad a = {}, b = {};
        if (done + lane < count) {
            source = list[done + lane];
            a = rows[2 * source];
            b = rows[2 * source + 1];
        }
        u32 inhibitory = warp().ballot(source >= plan.excitatory);
        u32 row[tileWords] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
#pragma unroll
        for (u32 k = 0; k < tileWords; k++) {
            u32 inputs = transposeWarp(row[k]);
            sums[k] += __popc(inputs & ~inhibitory) + (__popc(inputs & inhibitory) << 16);
        }
    }
#pragma unroll
    for (u32 k = 0; k < tileWords; k++) arrivals[32 * k + lane] = sums[k];
}

// Lists, records and counts a spike. The order in the lists varies from run to run, but sums of whole numbers do not
// depend on it, and the host sorts the recorded spikes.
INLINE void publish(const NetworkPlan &plan, u8 *batch, u32 neuron, u32 step, u32 interval) {
    u32 place = atomicAdd(plan.activity.in(batch) + step, 1u);
    listOf(plan, batch, step)[place] = neuron;
    record(plan.recorded, batch, neuron, step);
    if (step < plan.warmUp) return;
    Intervals train = plan.intervals.in(batch)[neuron];
    if (train.spikes > 0) {
        train.span += interval;
        train.squares += u64(interval) * interval;
    }
    train.spikes++;
    plan.intervals.in(batch)[neuron] = train;
}

KERNEL(spikeNetworks, tileSize, 4, LAUNCH_PLAN_PARAMETERS) {
    const NetworkPlan &plan = planOf<NetworkPlan>(batch, blockIdx.x / blocksPerUnit);
    u32 tile = blockIdx.x % blocksPerUnit, neuron = tile * tileSize + threadIdx.x;
    u32 epoch = smaller(plan.delay, longestEpoch), first = u32(slice) * epoch;
    if (first >= plan.steps || tile * tileSize >= plan.n) return;
    u32 steps = smaller(epoch, plan.steps - first);

    NetworkShared &shared = *reinterpret_cast<NetworkShared *>(sharedMemory());
    const u32 stepAt = plan.stepAt, stepUntil = plan.stepUntil;
    copyNoise(shared.low, *plan.low.in(batch));
    if (first + steps > stepAt && first < stepUntil) copyNoise(shared.high, *plan.high.in(batch));
    for (u32 s = threadIdx.x / 32; s < steps; s += tileWords) {
        countArrivals(plan, batch, tile, first + s, shared.arrivals[s]);
    }
    __syncthreads();
    if (neuron >= plan.n) return;

    Cell cell = plan.cells.in(batch)[neuron];
    const Membrane membrane = plan.membrane;
    const Jumps jumps = plan.jumps;
    u32 lastSpike = cell.free - 1 - membrane.refractory;
    u32 fired = 0;  // has a bit for each step of the epoch
    for (u32 s = 0; s < steps; s++) {
        u32 step = first + s, sums = shared.arrivals[s][threadIdx.x];
        float input = float(sums & 0xFFFF) * jumps.excitatory + float(sums >> 16) * jumps.inhibitory;
        const NoiseTable &drive = step >= stepAt && step < stepUntil ? shared.high : shared.low;
        fired |= u32(advance(membrane, cell, step, input, drive)) << s;
    }
    plan.cells.in(batch)[neuron] = cell;
    for (; fired != 0; fired &= fired - 1) {
        u32 step = first + lowestBit(fired);
        publish(plan, batch, neuron, step, step - lastSpike);
        lastSpike = step;
    }
}
