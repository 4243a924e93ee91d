// The host twin of mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc, from the PTX manual.
#pragma once

#include "standin.h"

// Lane 4g + t holds word t of each half of A's rows g (a0, a2) and g + 8 (a1, a3), and of B's column
// g. It gets the columns 2t and 2t + 1 of the rows g (d0, d1) and g + 8 (d2, d3).
inline void mmaAndCount(unsigned &d0, unsigned &d1, unsigned &d2, unsigned &d3, unsigned a0, unsigned a1, unsigned a2, unsigned a3,
                        unsigned b0, unsigned b1) {
    const standin::Offer *lanes = standin::meetWarp("mma", ~0u, {{a0 | uint64_t(a2) << 32, a1 | uint64_t(a3) << 32, b0 | uint64_t(b1) << 32}});
    unsigned g = standin::threadIdx.x % 32 / 4, t = standin::threadIdx.x % 4, *d[] = {&d0, &d1, &d2, &d3};
    for (unsigned i = 0; i < 4; i++)
        for (unsigned word = 0; word < 4; word++)
            *d[i] += __builtin_popcountll(lanes[4 * g + word].words[i / 2] & lanes[4 * (2 * t + i % 2) + word].words[2]);
}
