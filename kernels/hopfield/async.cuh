// Asynchronous dynamics, with a warp for each probe. Its lanes take the next 32 turns. The first
// whose neuron flips does so, the others add that to their fields, and so on.
#pragma once

#include "matrix.cuh"

struct HebbianInputs {
    const Plan &plan;
    Network net;
    u32 *matches, active, total;

    INLINE HebbianInputs(const Plan &plan, Group<1> &group, u32) : plan(plan), net(plan, group.seed) {
        BitVectors state = group.state(plan, 0);
        matches = group.take<u32>(plan.paddedP), active = countBits(state, 0, plan.paddedN), total = 0;
        for (u32 first = 0; first < plan.p; first += 32) {
            u32 mu = first + warp().lane(), both = CountingTile(net.rows, first, plan.n, plan.paddedN, state, 1).sums[0][0];
            if (mu < plan.p) total += matches[mu] = Hebbian{plan}.match(both, net.sizes[mu], active);
        }
        total = warp().sum(total);
    }

    INLINE i64 field(u32 i, u32 on) const {
        u32 sum = 0;
        for (u32 w = 0; 32 * w < plan.p; w++) {
            u32 word = net.columns.word(i, w);
#pragma unroll
            for (u32 k = 0; k < 32; k += 4) {
                Quad four = reinterpret_cast<const Quad *>(matches)[8 * w + k / 4];
                sum += (word >> k & 1 ? four.x : 0) + (word >> k & 2 ? four.y : 0) + (word >> k & 4 ? four.z : 0) + (word >> k & 8 ? four.w : 0);
            }
        }
        return Levels::of(plan, active, total, 0).field(plan, sum, net.counts[i], on);
    }

    // Neuron j turns on (1) or off (-1). Returns what that adds to the field of neuron i.
    INLINE i64 flip(u32 j, int change, u32 i) {
        Hebbian rule{plan};
        for (u32 mu = warp().lane(); mu < plan.p; mu += 32) matches[mu] += change * rule.value(net.columns.bit(j, mu));
        active += change, total += change * (plan.lowActivity ? net.counts[j] : 2 * net.counts[j] - plan.p);
        u32 both = 0;
        for (u32 q = 0; 128 * q < plan.p; q++) both += count(net.columns.quad(i, q) & net.columns.quad(j, q));
        return rule.weight(net.counts[i], net.counts[j], both) * change * (rule.value(1) - rule.value(0));
    }
};

struct MatrixInputs {
    const Plan &plan;
    Network net;
    u32 *fields;

    INLINE MatrixInputs(const Plan &plan, Group<1> &group, u32 sweeps) : plan(plan), net(plan, group.seed) {
        BitVectors state = group.state(plan, 0);
        fields = group.take<u32>(plan.paddedN);
        for (u32 i = warp().lane(); sweeps == 0 && i < plan.n; i += 32) fields[i] = sumInputs<false>(plan, net, i, state, state);
    }

    INLINE i64 field(u32 i, u32) const { return int(fields[i]); }

    INLINE i64 flip(u32 j, int change, u32 i) {
        const int *from = net.matrix + j * plan.n;
        for (u32 k = warp().lane(); k < plan.n; k += 32) fields[k] += u32(2 * change) * from[k];
        return i64(2 * change) * from[i];
    }
};

// Makes the swaps of 32 steps of the shuffle, and returns the neuron of this lane's step.
INLINE u32 nextTurns(const Plan &plan, u32 *turns, u32 t, u64 draw) {
    u32 other = t < plan.n ? t + below(draw, plan.n - t) : 0, neuron = 0;
    for (u32 lane = 0; lane < 32; lane++) {
        if (lane == warp().lane() && t < plan.n) neuron = turns[other], turns[other] = turns[t], turns[t] = neuron;
        warp().sync();
    }
    return neuron;
}

template <class Inputs>
INLINE void sweepAsync(const Plan &plan) {
    i64 deadline = clock64() + plan.cycles;
    Group<1> group(plan);
    Status status = plan.status[group.slot];
    if (status.end != Running) return;
    u32 *turns = group.take<u32>(plan.paddedN), lane = warp().lane();
    for (u32 i = lane; status.sweeps == 0 && i < plan.n; i += 32) turns[i] = i;
    BitVectors state = group.state(plan, 0);
    Inputs inputs(plan, group, status.sweeps);
    SplitMix order = generator(plan, group.seed, ForOrder, group.first), heat = generator(plan, group.seed, ForHeat, group.first);
    warp().sync();
    do {
        bool changed = false;
        for (u32 first = 0; first < plan.n; first += 32) {
            u64 update = u64(status.sweeps) * plan.n + first + lane;
            u32 i = nextTurns(plan, turns, first + lane, drawAt(order, update)), on = state.bit(0, i);
            i64 field = inputs.field(i, on);
            for (u32 waiting = firstBits(plan.n - first), flipping; (flipping = waiting & warp().ballot(fires(plan, group.seed, field, heat, update) != on));) {
                warp().sync();
                u32 turn = lowestBit(flipping), j = warp().from(turn, i);
                if (lane == turn) state.word(0, j / 32) ^= 1u << j % 32;
                field += inputs.flip(j, 1 - 2 * int(warp().from(turn, on)), i);
                waiting &= ~firstBits(turn + 1), changed = true;
            }
            warp().sync();
        }
        status.end = ++status.sweeps == plan.sweeps ? SweepLimit : Running;
        if (plan.cold && !changed) status.end = FixedPoint;
    } while (status.end == Running && warp().from(0, clock64() < deadline));
    if (lane == 0) plan.status[group.slot] = status;
    if (lane == 0 && status.end == Running) atomicAdd(plan.running, 1u);
}
