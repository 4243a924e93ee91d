// Host twins of the CUDA built-ins that the kernels use, written from the CUDA programming guide.
#pragma once

#include <cstring>

#include "standin.h"

using standin::blockDim, standin::blockIdx, standin::gridDim, standin::threadIdx;

#define __device__
#define __forceinline__ inline

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

inline uint4 *sharedMemory() { return static_cast<uint4 *>(standin::shared); }

inline long long clock64() { return standin::threadClock(); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __ffs(unsigned x) { return __builtin_ffs(x); }
inline int __clz(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }

// Each of the selector's four low nibbles picks one of the eight bytes of y:x.
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    unsigned long long bytes = (unsigned long long)y << 32 | x;
    unsigned picked = 0;
    for (int k = 0; k < 4; k++) picked |= unsigned(bytes >> 8 * (selector >> 4 * k & 7) & 0xFF) << 8 * k;
    return picked;
}

inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }

// Only one thread runs at a time.
template <class T, class U>
T atomicAdd(T *address, U value) {
    T old = *address;
    *address += value;
    return old;
}

template <class T>
T atomicMax(T *address, T value) {
    T old = *address;
    if (value > old) *address = value;
    return old;
}

inline unsigned atomicOr(unsigned *address, unsigned value) {
    unsigned old = *address;
    *address |= value;
    return old;
}

inline void __syncthreads() { standin::meetBlock(false); }

inline void __syncwarp(unsigned mask = ~0u) { standin::meetWarp("__syncwarp", mask, {}); }

inline unsigned votes(const char *call, unsigned mask, bool vote) {
    const standin::Offer *offers = standin::meetWarp(call, mask, {{vote}});
    unsigned all = 0;
    for (unsigned rest = mask; rest != 0; rest &= rest - 1) all |= offers[__builtin_ctz(rest)].words[0] << __builtin_ctz(rest);
    return all;
}

inline unsigned __ballot_sync(unsigned mask, bool vote) { return votes("__ballot_sync", mask, vote); }
inline bool __any_sync(unsigned mask, bool vote) { return votes("__any_sync", mask, vote) != 0; }

template <class T>
T shuffle(const char *call, unsigned mask, T value, unsigned source) {
    standin::Offer offer;
    memcpy(&offer, &value, sizeof value);
    const standin::Offer *offers = standin::meetWarp(call, mask, offer);
    if (!(mask >> source & 1)) standin::fault(std::string(call) + " reads a lane outside its mask");
    memcpy(&value, offers + source, sizeof value);
    return value;
}

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned source, unsigned width = 32) {
    return shuffle("__shfl_sync", mask, value, threadIdx.x % 32 / width * width + source % width);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, unsigned width = 32) {
    unsigned lane = threadIdx.x % 32;
    return shuffle("__shfl_up_sync", mask, value, lane % width >= distance ? lane - distance : lane);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flip, unsigned width = 32) {
    unsigned lane = threadIdx.x % 32;
    return shuffle("__shfl_xor_sync", mask, value, (lane ^ flip) / width > lane / width ? lane : lane ^ flip);
}
