// What differs between nvcc and the stand-in driver, which defines these for itself.
#pragma once

#ifdef __CUDACC__

// Declares a kernel, for blocks of that many threads, of which that many must fit on a multiprocessor.
#define KERNEL(name, threads, blocks, ...) extern "C" __global__ void __launch_bounds__(threads, blocks) name(__VA_ARGS__)

__device__ __forceinline__ uint4 *sharedMemory() {
    extern __shared__ uint4 memory[];
    return memory;
}

// Device addresses travel as integers. This tells the compiler that one is of global memory.
template <class T>
__device__ __forceinline__ T *global(unsigned long long address) {
    return static_cast<T *>(__cvta_global_to_generic(address));
}

#endif
