// Synchronous dynamics. A block sweeps the probes in its seats in step. Warp k keeps the books of
// seat k, and gives it to the group's next probe as soon as one ends.
#pragma once

#include "hebbian.cuh"
#include "streams.cuh"

struct Seat {
    Levels levels;
    SplitMix heat;
    u32 running, probe, sweeps, active, planes;
};

// The books are in shared memory, and in scratch memory between launches. They start as zeros.
template <u32 Seats>
struct Books {
    u32 turn, seated, goesOn;
    Seat seats[Seats];
};

// These are twins of those in package gpu.
constexpr u32 mostPlanes = 21, booksBytes = 64;

template <u32 Seats>
struct Sweeper {
    static_assert(sizeof(Books<Seats>) <= Seats * booksBytes);
    const Plan &plan;
    Group<Seats> group;
    Network net;
    Books<Seats> &books;
    u32 *savedBooks;
    Quad *states;  // the last three, in turn
    u32 own, turn;

    INLINE explicit Sweeper(const Plan &plan)
        : plan(plan), group(plan), net(plan, group.seed), books(*reinterpret_cast<Books<Seats> *>(sharedMemory())) {
        // The shuffle tells the compiler that a warp's lanes agree.
        own = warp().from(0, threadIdx.x / 32);
        savedBooks = group.template take<u32>(booksBytes / 4), states = group.template take<Quad>(3 * plan.paddedN / 32);
    }

    INLINE BitVectors stateAt(u32 turns) const { return {states + turns % 3 * Seats * (plan.paddedN / 128), Seats}; }
    INLINE BitVectors state() const { return stateAt(turn); }
    INLINE BitVectors next() const { return stateAt(turn + 1); }
    INLINE BitVectors previous() const { return stateAt(turn + 2); }

    INLINE bool decide(const Seat &seat, u32 i, i64 field) const { return fires(plan, group.seed, field, seat.heat, u64(seat.sweeps) * plan.n + i); }

    INLINE u32 running() const {
        u32 count = 0;
        for (u32 k = 0; k < Seats; k++) count += books.seats[k].running;
        return count;
    }

    // Calls step, which writes the next states, until the probes have ended or the time is up.
    template <class Step>
    INLINE void run(Step step) {
        i64 deadline = clock64() + plan.cycles;
        u32 *words = reinterpret_cast<u32 *>(&books);
        bool copies = threadIdx.x < sizeof books / 4;
        if (copies) words[threadIdx.x] = savedBooks[threadIdx.x];
        __syncthreads();
        turn = books.turn;
        if (own < Seats && !books.seats[own].running) fillSeat();
        __syncthreads();
        for (bool goesOn = true; goesOn && running();) {
            step();
            turn = (turn + 1) % 3;
            if (threadIdx.x == 0) books.turn = turn, books.goesOn = clock64() < deadline;
            __syncthreads();
            goesOn = books.goesOn;
            if (own < Seats && books.seats[own].running && close(goesOn)) fillSeat();
            __syncthreads();
        }
        if (copies) savedBooks[threadIdx.x] = words[threadIdx.x];
        if (threadIdx.x == 0 && running()) atomicAdd(plan.running, running());
    }

    INLINE void fillSeat() {
        u32 probe = warp().from(0, warp().lane() == 0 ? atomicAdd(&books.seated, 1u) : 0);
        if (probe >= group.count) return;
        BitVectors cue = group.state(plan, probe);
        for (u32 q = warp().lane(); q < plan.paddedN / 128; q += 32) state().quad(own, q) = cue.quad(0, q);
        u32 active = countBits(cue, 0, plan.paddedN);
        if (warp().lane() == 0) books.seats[own] = {{}, generator(plan, group.seed, ForHeat, group.first + probe), true, probe, 0, active, 0};
    }

    // Returns whether the probe has ended.
    INLINE bool close(bool goesOn) {
        Seat &seat = books.seats[own];
        u32 probe = seat.probe, sweeps = seat.sweeps + 1, active = 0;
        bool changed = false, left = sweeps < 2;
        for (u32 q = warp().lane(); q < plan.paddedN / 128; q += 32) {
            Quad now = state().quad(own, q);
            changed |= any(now ^ previous().quad(own, q)), left |= any(now ^ next().quad(own, q)), active += count(now);
        }
        changed = warp().ballot(changed), left = warp().ballot(left), active = warp().sum(active);
        End end = plan.cold && !changed ? FixedPoint : plan.cold && !left ? TwoCycle : sweeps == plan.sweeps ? SweepLimit : Running;
        for (u32 q = warp().lane(); (end != Running || !goesOn) && q < plan.paddedN / 128; q += 32)
            group.state(plan, probe).quad(0, q) = state().quad(own, q);
        warp().sync();
        if (warp().lane() == 0) seat.sweeps = sweeps, seat.active = active, seat.running = end == Running, plan.status[group.slot + probe] = {sweeps, end};
        return end != Running;
    }
};

// A warp cuts a probe's matches into planes of bits, counted from the least so that few are needed.
INLINE void slice(const Plan &plan, const u32 *matches, BitVectors planes, u32 vector, Seat &seat) {
    u32 floor = ~0u, ceiling = ~0u, total = 0;
    for (u32 mu = warp().lane(); mu < plan.p; mu += 32) floor = smaller(floor, matches[mu]), ceiling = smaller(ceiling, ~matches[mu]), total += matches[mu];
    floor = warp().least(floor), ceiling = ~warp().least(ceiling), total = warp().sum(total);
    for (u32 w = 0; 32 * w < plan.p; w++) {
        u32 mu = 32 * w + warp().lane(), word = transposeWarp(mu < plan.p ? matches[mu] - floor : 0);
        if (warp().lane() < mostPlanes) planes.word(vector, warp().lane() * (plan.paddedP / 32) + w) = word;
    }
    if (warp().lane() == 0) seat.levels = Levels::of(plan, seat.active, total, floor), seat.planes = 32 - __clz(ceiling - floor);
}

// Sets the next states. Plain is the Hebb rule at temperature 0, whose fields fit 32 bits.
template <class Tile, bool Plain>
INLINE void fire(const Plan &plan, const Sweeper<Tile::probes> &s, BitVectors planes) {
    u32 needed = 0;
    for (const Seat &seat : s.books.seats) needed = seat.running && seat.planes > needed ? seat.planes : needed;
    for (u32 first = 32 * s.own; first < plan.n; first += blockDim.x) {
        Tile tile(s.net.columns, first, plan.p, plan.paddedP, planes, needed);
        u32 counts[Tile::laneRows];
#pragma unroll
        for (u32 r = 0; r < Tile::laneRows; r++) counts[r] = s.net.counts[first + Tile::row(r)];
#pragma unroll
        for (u32 c = 0; c < Tile::laneProbes; c++) {
            const Seat &seat = s.books.seats[Tile::probe(c)];
            u32 old = s.state().word(Tile::probe(c), first / 32), word = 0;
#pragma unroll
            for (u32 r = 0; r < Tile::laneRows; r++) {
                u32 row = Tile::row(r), on = old >> row & 1;
                bool fires = Plain ? seat.levels.plainField(plan, tile.sums[r][c], counts[r], on) >= 0
                                   : s.decide(seat, first + row, seat.levels.field(plan, tile.sums[r][c], counts[r], on));
                word |= u32(fires) << row;
            }
            word = Tile::join(word) & firstBits(plan.n - first);
            if (Tile::row(0) == 0) s.next().word(Tile::probe(c), first / 32) = word;
        }
    }
}

template <class Tile>
INLINE void sweepHebbian(const Plan &plan) {
    Sweeper<Tile::probes> s(plan);
    BitVectors planes{s.group.template take<Quad>(mostPlanes * plan.paddedP / 32), Tile::probes};
    u32 *matches = s.group.template take<u32>(plan.paddedP);
    s.run([&] {
        for (u32 first = 32 * s.own; first < plan.p; first += blockDim.x) {
            Tile tile(s.net.rows, first, plan.n, plan.paddedN, s.state(), 1);
#pragma unroll
            for (u32 k = 0; k < Tile::laneRows * Tile::laneProbes; k++) {
                u32 r = k / Tile::laneProbes, c = k % Tile::laneProbes, mu = first + Tile::row(r), seat = Tile::probe(c);
                matches[seat * plan.paddedP + mu] = Hebbian{plan}.match(tile.sums[r][c], s.net.sizes[mu], s.books.seats[seat].active);
            }
        }
        __syncthreads();
        if (s.own < Tile::probes && s.books.seats[s.own].running) slice(plan, matches + s.own * plan.paddedP, planes, s.own, s.books.seats[s.own]);
        __syncthreads();
        if (plan.cold && !plan.lowActivity) fire<Tile, true>(plan, s, planes);
        else fire<Tile, false>(plan, s, planes);
    });
}
