// What the kernels of the random network share. A block has one tile of a network's neurons.
#pragma once

#include "../common/team.cuh"
#include "membrane.cuh"

constexpr u32 tileSize = 256, tileWords = tileSize / 32, longestEpoch = 16;

struct RandomNetworkPlan {
    u64 seed, low, high, cells;
    // For each tile and source, the wiring has a bit for each of the tile's neurons.
    u64 wiring;
    // The lists of the neurons that fired are kept for two delays, and each has room for all.
    // The activity holds their lengths.
    u64 lists, activity;
    u64 intervals, recordedCount, recorded;
    u32 n, excitatory, excitatoryDegree, inhibitoryDegree;
    u32 steps, delay, warmUp, stepAt, stepUntil, record;
    Membrane membrane;
    float excitatoryJump, inhibitoryJump;
};
