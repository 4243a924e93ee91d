// The life of a team: take a seed, run its protocol, report, and take the next.
#pragma once

#include "maxstability.cuh"
#include "pairs.cuh"
#include "relearning.cuh"

template <class S>
INLINE bool takeSeed(Walker<S> &w) {
    u32 number = w.lane() == 0 ? atomicAdd(&w.plan.tally->taken, 1) : 0;
    number = Walker<S>::Lanes::alone().from(0, number);
    if (number >= w.plan.ticketCount) return false;
    assign(w, w.plan.tickets[number]);
    if constexpr (S::pairs) forgetPairs(w);
    return true;
}

template <class S>
INLINE void report(Walker<S> &w) {
    auto team = Walker<S>::Lanes::alone();
    u32 number = team.from(0, w.lane() == 0 ? atomicAdd(&w.plan.tally->finished, 1) : 0);
    Result *result = reinterpret_cast<Result *>(w.plan.results + number * w.plan.resultBytes);
    if (w.lane() == 0) *result = {w.ticket, w.moves, w.learned, w.reached, w.stop, w.restarts, w.rounds, 0};
    if (w.stop == Outgrown) return;
    Quad *weights = reinterpret_cast<Quad *>(result + 1);
    w.eachQuad([&](u32 q) { weights[q] = w.vector(Settled)[q]; });
    team.sync();
    if (w.plan.traces)
        for (u32 mu = w.lane(); mu < w.learned; mu += S::lanes) weights[w.plan.quads + mu] = w.template array<Quad>(w.plan.traceAt)[mu];
    team.sync();
}

template <class S>
INLINE Errand nextErrand(Walker<S> &w, Stop end) {
    if constexpr (!S::pairs)
        if (w.plan.protocol == Maximising) return maxStability(w, end);
    return w.plan.protocol == Relearning ? walkLearning(w, end) : learnInOrder(w, end);
}

// Runs errands, after a walk that ended as given or for a team without a walker, until moves are
// needed. Returns false if no seed is left.
template <class S>
INLINE bool attend(Walker<S> &w, bool live, Stop end) {
    if (live && w.fewest == 0)
        w.onPattern(w.target, [&](auto &counter, u32 bit) {
            counter.watched &= ~bit;
            if (end != Arrived) counter.ignored |= bit;
        });
    for (;;) {
        if (!live) {
            if (!takeSeed(w)) return false;
            live = true, end = Fresh;
        }
        w.fewest = 0;
        Errand errand = nextErrand(w, end);
        if (errand == Loosen) return true;
        if (errand == Learn && w.target < w.plan.room) {
            if (w.target == 32 * w.drawn) drawBlock(w);
            w.began = w.moves;
            w.deadline = w.moves + w.plan.moveLimit;
            if (!track(w, w.target)) return true;
            end = Arrived;
        } else {
            if (errand == Learn) w.stop = Outgrown;
            report(w);
            live = false;
        }
    }
}

// Walks for about the given number of clock cycles, and leaves unfinished walkers in their slots.
template <class S>
INLINE void walk(const Plan &plan, u64 cycles) {
    // The clock is read at least this often.
    constexpr u64 longestRun = S::wide ? 32 : 256;
    u64 launched = clock64();
    u32 team = (blockIdx.x * walkThreads + threadIdx.x) / S::lanes;
    bool enrolled = team < plan.teams, live = team < plan.resumed;
    if (!__any_sync(wholeWarp, enrolled)) return;
    u32 slot = enrolled ? plan.roster[team] : 0;
    Walker<S> w(plan, plan.slots + slot * plan.slotBytes);
    if (live) static_cast<State<S> &>(w) = w.saved();

    bool due = enrolled && !live;
    Stop end = Fresh;
    for (;;) {
        if (due) live = attend(w, live, end);
        if (!live) w.rest();
        __syncwarp(wholeWarp);
        if (!__any_sync(wholeWarp, live) || __any_sync(wholeWarp, clock64() - launched > cycles)) break;

        bool halted, arrived;
        if constexpr (S::pairs) {
            halted = moveByPair(w, arrived);
        } else {
            u64 left = w.deadline - w.moves;
            halted = moveByFlips(w, live, u32(left < longestRun ? left : longestRun), arrived);
        }
        due = live && (halted || w.moves == w.deadline);
        end = arrived ? Arrived : w.moves == w.deadline ? Timeout : Frozen;
    }

    if (live) w.saved() = w;
    if (enrolled && w.lane() == 0) plan.occupied[slot] = live;
}

// Defines the kernel for the Shape with the given arguments.
#define WALK_KERNEL(name, ...)                                                                \
    KERNEL(name, walkThreads, (Shape<__VA_ARGS__>::blocks), WALK_PLAN(AS_PARAMETER) u64 cycles) { \
        walk<Shape<__VA_ARGS__>>({WALK_PLAN(AS_ARGUMENT)}, cycles);                           \
    }
