// Finding out that a walker is trapped, and taking it to the end of its time by a table.
//
// If a walk can reach only a few states, and neither arrives nor freezes in any, it is sure to time out. Its remaining
// moves then decide nothing but its final weights.
#pragma once

#include "flips.cuh"
#include "table.cuh"

// Lists the states that one walker of a warp can reach. All lanes of the warp call its methods together.
template <class S>
struct TrapSearch {
    Walker<S> &w;
    TransitionTable &table;
    u32 owner;  // the first lane of the walker

    u32 freeCount = 0, evenStates = 1, oddStates = 0;
    u32 flipped = 0;  // the state that the walker is in, as in a TableState

    static constexpr u32 noRoom = ~0u;

    INLINE bool isOwner() const { return S::Group::firstLane() == owner; }

    // Flips the walker's weights into a state of the table.
    INLINE void goTo(u32 state) {
        warp().sync();
        u32 wanted = table.states[state].flipped;
#pragma unroll 1
        for (u32 differing = flipped ^ wanted; differing != 0; differing &= differing - 1) {
            if (isOwner()) flip(w, S::Group::alone(), locateWeight<S>(table.freeWeights[lowestBit(differing)]));
        }
        flipped = wanted;
    }

    // Returns the place of a value in a list of up to 32, of which each lane looks after one entry. A new value is
    // appended.
    static INLINE u32 findOrAppend(u32 value, u32 &entry, u32 &length) {
        u32 equal = warp().ballot(warp().lane() < length && entry == value);
        if (equal != 0) return lowestBit(equal);
        if (length == 32) return noRoom;
        if (warp().lane() == length) entry = value;
        return length++;
    }

    // Returns the number of the state to which a change of some free weights leads from the present one.
    INLINE u32 stateAfter(u32 change, bool fromEven) {
        u32 first = fromEven ? statesPerParity : 0;
        u32 length = fromEven ? oddStates : evenStates;
        u32 found = findOrAppend(flipped ^ change, table.states[first + warp().lane()].flipped, length);
        oddStates = fromEven ? length : oddStates;
        evenStates = fromEven ? evenStates : length;
        return found == noRoom ? noRoom : first + found;
    }

    // Notes the moves of a state. Returns false if the walker arrives or freezes there, or if they do not fit.
    INLINE bool listMoves(u32 state) {
        auto group = S::Group::inStep();
        goTo(state);
        Choices choices = findFlippable(w, group);
        if (warp().ballot(isOwner() && (seesArrival(w, choices) || choices.total > maxTableMoves))) return false;
        u32 flippable = warp().from(owner, choices.total);
        // Drawing a second weight from what the first leaves of a draw is the same as drawing one ordered pair.
        bool isDouble = w.plan.flipsPerMove == 2;
        u32 seconds = isDouble ? flippable - 1 : 1;
        u32 moveCount = flippable * seconds;
        if (moveCount == 0 || moveCount > maxTableMoves) return false;

        // Lane k gets the bit of the flippable weight of rank k.
        u32 ownBit = 0;
#pragma unroll 1
        for (u32 rank = 0; rank < flippable; rank++) {
            Location at = locateRanked(w, choices, rank);
            u32 weight = warp().from(owner, at.share(group, at.weight()));
            u32 place = findOrAppend(weight, table.freeWeights[warp().lane()], freeCount);
            if (place == noRoom) return false;
            if (warp().lane() == rank) ownBit = 1u << place;
        }
#pragma unroll 1
        for (u32 move = 0; move < moveCount; move++) {
            u32 first = move / seconds, other = move % seconds;
            u32 second = isDouble ? other + (other >= first) : first;
            u32 next = stateAfter(warp().from(first, ownBit) | warp().from(second, ownBit), state < statesPerParity);
            if (next == noRoom) return false;
            if (warp().lane() == 0) table.states[state].next[move] = next;
        }
        if (warp().lane() == 0) table.states[state].moveCount = moveCount;
        return true;
    }

    // Fills the table from the present state, which becomes state 0, and returns whether the walker is trapped. It
    // leaves the walker in any of the states.
    INLINE bool provesTrapped() {
        warp().sync();
        if (warp().lane() == 0) table.states[0].flipped = 0;
        for (u32 evenDone = 0, oddDone = 0; evenDone < evenStates || oddDone < oddStates;) {
            u32 state = evenDone < evenStates ? evenDone++ : statesPerParity + oddDone++;
            if (!listMoves(state)) return false;
        }
        warp().sync();
        return true;
    }
};

INLINE u64 fromLane(u32 lane, u64 value) { return __shfl_sync(wholeWarp, value, lane); }

// Makes a trapped walker's moves up to the end of the launch, or but for a few up to its deadline. Returns the state
// that they lead to.
template <class S>
INLINE u32 stepByTable(const TrapSearch<S> &search, u64 launchEnd) {
    Walker<S> &w = search.w;
    SplitMix random{fromLane(search.owner, w.random.state)};
    TableWalk walk{search.table, search.evenStates, 0, random, fromLane(search.owner, w.movesLeft())};
    // If nobody wants the final weights, any state will do.
    if (w.plan.skipsTrappedMoves) walk.advance(0, walk.movesLeft);
    walk.jumpIfLastMovesDecide();
    while (walk.followStretches()) {
        if (isPast(launchEnd)) break;
    }
    if (search.isOwner()) {
        w.random = walk.random;
        w.moves = w.deadline - walk.movesLeft;
    }
    return walk.state;
}

// Checks the walkers of a warp that have walked for long, and steps those that are trapped.
template <class S>
INLINE void hastenTrapped(Walker<S> &w, bool walking, u64 launchEnd) {
    // So few moves are made faster than a table.
    constexpr u32 fewMoves = 128;
    // Searching each time that the walk has grown fourfold keeps the cost of vain searches small.
    bool isLong = w.movesInWalk() >= u64(firstTrapCheck) << 2 * w.vainSearches;
    bool isDue = walking && isLong && w.movesLeft() > fewMoves && w.plan.searchesTraps;
    serveGroups<S>(isDue, [&](u32 owner) {
        auto *tables = reinterpret_cast<TransitionTable *>(sharedListOf(walkThreads / S::lanes));
        TrapSearch<S> search{w, tables[threadIdx.x / 32], owner};
        bool isTrapped = search.provesTrapped();
        if (!isTrapped && search.isOwner()) w.vainSearches++;
        u32 state = isTrapped ? stepByTable(search, launchEnd) : 0;
        search.goTo(state);
    });
}
