// What the host and the solver kernels agree on. The twin is gpu/solveplan.go.
#pragma once

#include "../common/kernel.cuh"
#include "../common/random.cuh"
#include "../common/team.cuh"

constexpr u32 solveThreads = 128;

// A slot is the memory of one attempt. Vectors of weights and of patterns are padded to whole quads.
#define SOLVE_PLAN(FIELD)                                                                                  \
    /* The job. If the attempts share an instance, slot s is walker first + s of the seed `instance`. */   \
    FIELD(u32, n) FIELD(u32, load) FIELD(u32, farthest) FIELD(u32, sweepLimit) FIELD(u32, hasTeacher)      \
    FIELD(u32, shared) FIELD(u64, instance) FIELD(u64, first) FIELD(u32, slots)                            \
    FIELD(u32, stepBits) FIELD(u32, tiltBits) FIELD(u32, chance)                                           \
    /* The patterns. Quad q of pattern mu is rows[mu·patternStride + q·quadStride] of its instance. */     \
    FIELD(u32, weightQuads) FIELD(u32, patternQuads) FIELD(u32, patternStride) FIELD(u32, quadStride)      \
    FIELD(u64, instanceQuads) FIELD(const Quad *, given) FIELD(Quad *, rows) FIELD(Quad *, columns)        \
    /* The slots start as zeros. A slot's sweeps are set when its attempt is over. */                      \
    FIELD(const u8 *, tables) FIELD(u8 *, states) FIELD(u64, stateBytes) FIELD(u32 *, sweeps) FIELD(u32 *, best)

struct Plan {
    SOLVE_PLAN(AS_MEMBER)

    INLINE u64 seed(u32 slot) const { return shared ? instance : first + slot; }
    INLINE u32 walker(u32 slot) const { return shared ? u32(first) + slot : 0; }

    INLINE Quad draw(u32 slot, Purpose purpose, u32 index, u32 walker, u32 q) const {
        return streamQuad(seed(slot), n, purpose, index, walker, q) & inside(q, n);
    }

    INLINE u64 patternsAt(u32 slot) const { return shared ? 0 : slot * instanceQuads; }
    INLINE u32 *bestOf(u32 slot) const { return best + u64(slot) * 4 * weightQuads; }
};
