// A table of the states among which a trapped walker circles, and a fast way to its state many moves later.
//
// Draws come from a counter, so the lanes of a warp can each make another stretch of the walker's moves. A stretch
// does not know where it will start, so it is made once from each state.
#pragma once

#include "../common/random.cuh"
#include "../common/lanes.cuh"
#include "plan.gen.cuh"

// A state is even or odd as the number of moves that lead to it is. Double flips can reach the same weights both ways,
// which then stand twice. The even states have the numbers from 0 on, and the odd from 32 on.
constexpr u32 statesPerParity = 32, maxTableMoves = 15, maxFreeWeights = 32;

struct TableState {
    u32 flipped;  // a bit for each free weight that differs from state 0
    u8 moveCount;
    u8 next[maxTableMoves];  // by the rank of the move
};

// Each warp has one in shared memory. All lanes of the warp call its methods together.
struct TransitionTable {
    TableState states[2 * statesPerParity];
    u32 freeWeights[maxFreeWeights];  // the weights that some move flips

    // Makes an even number of moves in one lane.
    INLINE u32 follow(u32 state, SplitMix random, u32 moves) const {
#pragma unroll 1
        for (; moves > 0; moves -= 2) {
            u64 first = random.next();
            u64 second = random.next();
            state = states[state].next[below(first, states[state].moveCount)];
            state = states[state].next[below(second, states[state].moveCount)];
        }
        return state;
    }
};
static_assert(sizeof(TransitionTable) <= tableBytes, "the host leaves too little room for a table");

// A walker in a table, at an even state. All lanes of the warp hold the same values.
struct TableWalk {
    const TransitionTable &table;
    u32 evenStates;
    u32 state;
    SplitMix random;
    u64 movesLeft;

    INLINE void advance(u32 to, u64 moves) {
        state = to;
        random.skip(moves);
        movesLeft -= moves;
    }

    // If the last draws lead from all states to the same one, the draws before them do not matter. That is coupling
    // from the past, and it is exact.
    INLINE void jumpIfLastMovesDecide() {
        constexpr u32 lastMoves = 128;
        u64 moves = movesLeft / 2 * 2;
        if (moves < lastMoves) return;
        SplitMix late = random;
        late.skip(moves - lastMoves);
        u32 end = table.follow(warp().lane() < evenStates ? warp().lane() : 0, late, lastMoves);
        if (warp().ballot(end != warp().from(0, end)) == 0) advance(end, moves);
    }

    // Makes as many stretches of moves at once as the warp has lanes for. Returns false if too few moves are left.
    INLINE bool followStretches() {
        constexpr u32 longestStretch = 4096;
        u32 stretches = 32 / evenStates;
        u32 length = u32(min(movesLeft, u64(stretches * longestStretch))) / stretches / 2 * 2;
        if (length == 0) return false;
        SplitMix own = random;
        own.skip(warp().lane() / evenStates * length);
        u32 end = table.follow(warp().lane() % evenStates, own, length);
        u32 reached = state;
#pragma unroll 1
        for (u32 stretch = 0; stretch < stretches; stretch++) {
            reached = warp().from(stretch * evenStates + reached, end);
        }
        advance(reached, stretches * length);
        return true;
    }
};
