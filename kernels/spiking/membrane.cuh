// Noise and the integrate-and-fire step: the twins of those on the host.
#pragma once

#include "../common/lanes.cuh"
#include "../common/random.cuh"
#include "plan.gen.cuh"

// Returns the plan of one of the units with which a batch begins.
template <class Plan>
INLINE const Plan &planOf(u8 *batch, u32 unit) {
    return reinterpret_cast<const Plan *>(batch)[unit];
}

// Returns the next draw of the generator xoshiro128++.
INLINE u32 next(Quad &s) {
    u32 draw = rotate(s.x + s.w, 7) + s.x;
    u32 c = s.z ^ s.x, d = s.w ^ s.y;
    s = {s.x ^ d, s.y ^ c, c ^ s.y << 9, rotate(d, 11)};
    return draw;
}

constexpr u32 noiseLevels = sizeof(NoiseTable::entries) / sizeof(int);

// The whole block calls this, and needs a barrier before it draws from the copy.
INLINE void copyNoise(NoiseTable &to, const NoiseTable &from) {
    for (u32 k = threadIdx.x; k < noiseLevels; k += blockDim.x) to.entries[k] = from.entries[k];
    if (threadIdx.x == 0) to.lowest = from.lowest;
}

// The low bits of a draw choose a level, and the others decide between that level and its alias.
INLINE int drawNoise(const NoiseTable &table, Quad &generator) {
    constexpr u32 mask = noiseLevels - 1;
    u32 random = next(generator);
    int entry = table.entries[random & mask];
    u32 level = (int(random | mask) < entry ? random : u32(entry)) & mask;
    return int(level) + table.lowest;
}

// Makes a step, and returns whether the neuron fired.
INLINE bool advance(const Membrane &membrane, Cell &cell, u32 step, float input, const NoiseTable &noise) {
    float u = cell.u * membrane.decay + (input + float(drawNoise(noise, cell.random)) * membrane.kick);
    cell.u = step < cell.free ? membrane.reset : u;
    bool fired = cell.u >= membrane.threshold;
    if (fired) {
        cell.u = membrane.reset;
        cell.free = step + 1 + membrane.refractory;
    }
    return fired;
}

// Adds a spike to the list, if its neuron is among those recorded.
INLINE void record(const SpikeList &list, u8 *batch, u32 neuron, u32 step) {
    if (neuron >= list.neurons) return;
    u32 place = atomicAdd(list.count.in(batch), 1u);
    list.spikes.in(batch)[place] = u64(step) << 32 | neuron;
}
