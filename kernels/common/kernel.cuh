// What differs between nvcc and the stand-in driver, which defines these for itself.
#pragma once

#ifdef __CUDACC__

// Declares a kernel, for blocks of that many threads, of which that many must fit on a multiprocessor.
#define KERNEL(name, threads, blocks, ...) extern "C" __global__ void __launch_bounds__(threads, blocks) name(__VA_ARGS__)

__device__ __forceinline__ uint4 *sharedMemory() {
    extern __shared__ uint4 memory[];
    return memory;
}

#endif

// The host passes every argument in 64 bits. Addresses must be declared as pointers all the same, or
// the compiler cannot know that they are of global memory.
template <class T>
struct Wire {
    using Type = unsigned long long;
};

template <class T>
struct Wire<T *> {
    using Type = T *;
};

// These turn a list of FIELD(type, name) into a struct's members, a kernel's parameters, and the
// initialisers of the one from the other.
#define AS_MEMBER(type, name) type name;
#define AS_PARAMETER(type, name) Wire<type>::Type name,
#define AS_ARGUMENT(type, name) static_cast<type>(name),
