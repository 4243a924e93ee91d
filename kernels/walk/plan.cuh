// What the host and the walk kernels agree on. The twin is gpu/walkplan.go.
#pragma once

#include "../common/bits.cuh"
#include "../common/kernel.cuh"

constexpr u32 walkThreads = 128;
// A team's list of tight patterns is in shared memory up to this length, and in its slot beyond.
// Lists that are 80 bytes apart are read without bank conflicts.
constexpr u32 sharedListLength = 20;
constexpr u32 savedBytesPerLane = 384;

enum Stop : u32 {
    Arrived,
    Frozen,
    Timeout,
    ReachedGoal,
    FoundTeacher,
    Outgrown,  // the slot has no room for another pattern, so the host must run the seed again
    Fresh,     // in place of the end of a walk, where none went before
};

enum Protocol : u32 { Sequential, Maximising, Relearning };

struct alignas(16) Ticket {
    u64 seed;
    u32 walker, task;
};

// The weights follow a result, and after them its trace.
struct alignas(16) Result {
    Ticket ticket;
    u64 moves;
    u32 learned, reached, stop, restarts, rounds, unused;
};

struct alignas(16) Step {
    u64 moves;
    u32 frozenLearned, frozenMaximised;
};

struct Tally {
    u32 taken, finished;
};

// The parameters of a launch. They stay in the constant bank.
#define WALK_PLAN(FIELD)                                                                               \
    /* The job. */                                                                                     \
    FIELD(u32, n) FIELD(int, margin) FIELD(u64, moveLimit) FIELD(u32, goal) FIELD(u32, protocol)       \
    FIELD(u32, flipsPerMove) FIELD(u32, hasTeacher) FIELD(u32, stopsAtTeacher) FIELD(u32, traces)      \
    FIELD(u64, fractionParts) FIELD(u64, fractionUnit) FIELD(u32, maxRestarts)                         \
    FIELD(u32, pairTightLimit) FIELD(u32, pairTrials) FIELD(const Quad *, given) FIELD(u32, givenCount) \
    /* A slot, the memory of one walker: its sizes, and the offsets of its arrays. */                  \
    FIELD(u32, quads) FIELD(u32, parts) FIELD(u32, room) FIELD(u64, slotBytes) FIELD(u32, vectorsAt)   \
    FIELD(u32, countersAt) FIELD(u32, asideAt) FIELD(u32, listAt) FIELD(u32, traceAt)                  \
    FIELD(u32, pairsAt) FIELD(u32, memoAt) FIELD(u32, rowsAt) FIELD(u64, columnsAt)                    \
    /* The work. Team t has slot roster[t], and the first `resumed` teams have a walker in theirs. */  \
    FIELD(u8 *, slots) FIELD(const u32 *, roster) FIELD(u32, teams) FIELD(u32, resumed)                \
    FIELD(u8 *, occupied) FIELD(const Ticket *, tickets) FIELD(u32, ticketCount) FIELD(Tally *, tally) \
    FIELD(u8 *, results) FIELD(u64, resultBytes)

struct Plan {
    WALK_PLAN(AS_MEMBER)
};
