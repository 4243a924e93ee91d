//go:build cuda && linux

// Hidden, so that the real driver's own calls never resolve to a forwarder.
#pragma GCC visibility push(default)
#include <dlfcn.h>
#include <stdlib.h>
#pragma GCC visibility push(hidden)
#include <cuda.h>

static void *driver;

// cu calls cuInit before main, when no driver is loaded. That one call must succeed.
static CUresult withoutDriver(void *call) { return call == (void *)cuInit ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED; }

#define CALL(name, version, parameters, arguments)                                      \
    CUresult name parameters {                                                          \
        if (!driver) return withoutDriver((void *)name);                                \
        CUresult(*real) parameters = (CUresult(*) parameters)dlsym(driver, #name version); \
        return real ? real arguments : CUDA_ERROR_NOT_SUPPORTED;                        \
    }
#include "cuda_calls.inc"

// Returns null, or why the driver cannot be loaded.
const char *loadDriver(void) {
    driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    return driver ? NULL : dlerror();
}
