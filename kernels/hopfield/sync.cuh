// Synchronous dynamics. A block sweeps its probes in step, and warp k keeps the books of probe k.
#pragma once

#include "hebbian.cuh"
#include "streams.cuh"

// The twin of its size is in package gpu.
struct Books {
    Levels levels;
    SplitMix heat;
    u32 active, planes, running, goesOn;
};

constexpr u32 mostPlanes = 21;

template <u32 Probes>
struct Sweeper {
    const Plan &plan;
    Group<Probes> group;
    Network net;
    Books *books;
    Quad *states;  // the last three, in turn
    u32 own, sweep;

    INLINE explicit Sweeper(const Plan &plan) : plan(plan), group(plan), net(plan, group.seed) {
        books = reinterpret_cast<Books *>(sharedMemory()), own = threadIdx.x / 32, sweep = 0;
        states = group.template take<Quad>(3 * plan.paddedN / 32);
    }

    INLINE BitVectors stateAfter(u32 sweeps) const { return {states + sweeps % 3 * Probes * (plan.paddedN / 128), Probes}; }

    INLINE void decide(u32 &word, u32 probe, u32 i, i64 field) const {
        word |= u32(i < plan.n && fires(plan, group.seed, field, books[probe].heat, u64(sweep) * plan.n + i)) << i % 32;
    }

    // Calls step, which writes the next states, until the probes have ended or the time is up.
    template <class Step>
    INLINE void run(Step step) {
        i64 deadline = clock64() + plan.cycles;
        bool running = false;
        for (u32 k = 0; k < group.count; k++) {
            Status status = plan.status[group.slot + k];
            if (status.end == Running) running = true, sweep = status.sweeps;
        }
        if (!running) return;
        if (own < Probes) open();
        __syncthreads();
        for (bool goesOn = true; goesOn;) {
            step();
            if (threadIdx.x == 0) books[0].goesOn = clock64() < deadline;
            __syncthreads();
            sweep++, goesOn = books[0].goesOn;
            if (own < Probes && books[own].running) close(goesOn);
            __syncthreads();
            running = false;
            for (u32 k = 0; k < Probes; k++) running |= books[k].running;
            goesOn &= running;
        }
    }

    INLINE void open() {
        bool running = own < group.count && plan.status[group.slot + own].end == Running;
        for (u32 q = warp().lane(); running && sweep == 0 && q < plan.paddedN / 128; q += 32)
            stateAfter(0).quad(own, q) = group.state(plan, own).quad(0, q);
        warp().sync();
        u32 active = countBits(stateAfter(sweep), own, plan.paddedN);
        if (warp().lane() == 0) books[own] = {{}, generator(plan, group.seed, ForHeat, group.first + own), active, 0, running, true};
    }

    INLINE void close(bool goesOn) {
        bool changed = false, left = sweep < 2;
        u32 active = 0;
        for (u32 q = warp().lane(); q < plan.paddedN / 128; q += 32) {
            Quad now = stateAfter(sweep).quad(own, q);
            changed |= any(now ^ stateAfter(sweep + 2).quad(own, q)), left |= any(now ^ stateAfter(sweep + 1).quad(own, q));
            active += count(now);
        }
        changed = warp().ballot(changed), left = warp().ballot(left), active = warp().sum(active);
        End end = plan.cold && !changed ? FixedPoint : plan.cold && !left ? TwoCycle : sweep == plan.sweeps ? SweepLimit : Running;
        for (u32 q = warp().lane(); (end != Running || !goesOn) && q < plan.paddedN / 128; q += 32)
            group.state(plan, own).quad(0, q) = stateAfter(sweep).quad(own, q);
        if (warp().lane() != 0) return;
        books[own].active = active, books[own].running = end == Running, plan.status[group.slot + own] = {sweep, end};
        if (end == Running && !goesOn) atomicAdd(plan.running, 1u);
    }
};

// A warp cuts a probe's matches into planes of bits, counted from the least so that few are needed.
INLINE void slice(const Plan &plan, const u32 *matches, BitVectors planes, u32 probe, Books &books) {
    u32 floor = ~0u, ceiling = ~0u, total = 0;
    for (u32 mu = warp().lane(); mu < plan.p; mu += 32) floor = least(floor, matches[mu]), ceiling = least(ceiling, ~matches[mu]), total += matches[mu];
    floor = warp().least(floor), ceiling = ~warp().least(ceiling), total = warp().sum(total);
    u32 needed = 32 - __clz(ceiling - floor);
    for (u32 w = 0; 32 * w < plan.p; w++) {
        u32 mu = 32 * w + warp().lane(), digits = mu < plan.p ? matches[mu] - floor : 0, kept = 0;
        for (u32 plane = 0; plane < needed; plane++) {
            u32 word = warp().ballot(digits >> plane & 1);
            if (plane == warp().lane()) kept = word;
        }
        // Planes that only another probe of the group needs must be zero.
        if (warp().lane() < (planes.count > 1 ? mostPlanes : needed)) planes.word(probe, warp().lane() * (plan.paddedP / 32) + w) = kept;
    }
    if (warp().lane() == 0) books.levels = Levels::of(plan, books.active, total, floor), books.planes = needed;
}

template <class Tile>
INLINE void sweepHebbian(const Plan &plan) {
    Sweeper<Tile::probes> s(plan);
    BitVectors planes{s.group.template take<Quad>(mostPlanes * plan.paddedP / 32), Tile::probes};
    u32 *matches = s.group.template take<u32>(plan.paddedP);
    s.run([&] {
        BitVectors state = s.stateAfter(s.sweep), next = s.stateAfter(s.sweep + 1);
        for (u32 first = 32 * s.own; first < plan.p; first += blockDim.x) {
            Tile tile(s.net.rows, first, plan.n, plan.paddedN, state, 1);
#pragma unroll
            for (u32 k = 0; k < Tile::laneRows * Tile::laneProbes; k++) {
                u32 r = k / Tile::laneProbes, c = k % Tile::laneProbes, mu = first + Tile::row(r), probe = Tile::probe(c);
                matches[probe * plan.paddedP + mu] = Hebbian{plan}.match(tile.sums[r][c], s.net.sizes[mu], s.books[probe].active);
            }
        }
        __syncthreads();
        if (s.own < Tile::probes && s.books[s.own].running) slice(plan, matches + s.own * plan.paddedP, planes, s.own, s.books[s.own]);
        __syncthreads();
        u32 needed = 0;
        for (u32 k = 0; k < Tile::probes; k++) needed = needed > s.books[k].planes ? needed : s.books[k].planes;
        for (u32 first = 32 * s.own; first < plan.n; first += blockDim.x) {
            Tile tile(s.net.columns, first, plan.p, plan.paddedP, planes, needed);
#pragma unroll
            for (u32 c = 0; c < Tile::laneProbes; c++) {
                u32 probe = Tile::probe(c), old = state.word(probe, first / 32), word = 0;
                Levels levels = s.books[probe].levels;
#pragma unroll
                for (u32 r = 0; r < Tile::laneRows; r++) {
                    u32 i = first + Tile::row(r);
                    s.decide(word, probe, i, levels.field(plan, tile.sums[r][c], s.net.counts[i], old >> i % 32 & 1));
                }
                word = Tile::join(word);
                if (Tile::row(0) == 0) next.word(probe, first / 32) = word;
            }
        }
    });
}
