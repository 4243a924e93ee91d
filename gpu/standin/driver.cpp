// The calls of the driver API that spinwalk makes. These variables are read at each call:
//
//   STANDIN_DEVICES     the number of GPUs (1), of which CUDA_VISIBLE_DEVICES may list some
//   STANDIN_DRIVER      the driver's version (12010)
//   STANDIN_CAPABILITY  ten times the compute capability (90)
//   STANDIN_MEMORY      the bytes of each GPU (256 MiB)
//   STANDIN_HIDDEN      how many of those another process takes without their showing as used (0)
//   STANDIN_ORDER       0 runs threads and blocks forward and 1 in reverse; otherwise launches alternate
//   STANDIN_FAIL        "init", "context", "compile", "launch" or "kernel": the step that fails
//   STANDIN_SPARE       how many launches of a GPU succeed before "launch" or "kernel" fails (0)
#include <cuda.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>
#include <vector>

#include "standin.h"

using namespace standin;

struct CUmod_st {
    std::string ptx;
    CUcontext context;
};

struct CUfunc_st {
    const Kernel *kernel;
    CUcontext context;
    unsigned mostShared;
};

struct CUstream_st {
    CUcontext context;
};

struct Launch {
    const Kernel *kernel;
    unsigned blocks, threads, sharedBytes;
    std::vector<uint64_t> arguments;
};

struct CUctx_st {
    std::map<CUdeviceptr, Region> memory;
    // Launches run only when something waits for them, which shows a wait that is missing.
    std::vector<Launch> launches;
    long launched, spared;
};

namespace {

constexpr int multiprocessors = 2, mostSharedBytes = 227 << 10;

std::mutex lock;
CUctx_st contexts[16];
thread_local CUcontext current;

std::map<std::string, Kernel> &kernels() {
    static std::map<std::string, Kernel> all;
    return all;
}

long setting(const char *name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }

bool fails(const char *step) { return getenv("STANDIN_FAIL") && !strcmp(getenv("STANDIN_FAIL"), step); }

bool failsAfterSpare(const char *step) { return fails(step) && current->spared++ >= setting("STANDIN_SPARE", 0); }

// Like the real list, this one ends before its first entry that names no GPU.
std::vector<int> visible() {
    int count = setting("STANDIN_DEVICES", 1);
    std::vector<int> devices;
    if (const char *list = getenv("CUDA_VISIBLE_DEVICES")) {
        std::istringstream in(list);
        for (int device; in >> device && device >= 0 && device < count; in.ignore()) devices.push_back(device);
    } else {
        for (int device = 0; device < count; device++) devices.push_back(device);
    }
    return devices;
}

CUresult refuse(CUresult status, const std::string &why) {
    fprintf(stderr, "stand-in driver: %s\n", why.c_str());
    return status;
}

long freeBytes() {
    long free = setting("STANDIN_MEMORY", 256 << 20);
    for (auto &[address, region] : current->memory) free -= region.bytes;
    return free;
}

CUresult run(const Launch &launch) {
    if (failsAfterSpare("kernel")) return CUDA_ERROR_ILLEGAL_ADDRESS;
    bool reverse = setting("STANDIN_ORDER", current->launched++) % 2;
    Region sharedRegion(launch.sharedBytes, 16);
    shared = sharedRegion.start, gridDim.x = launch.blocks, blockDim.x = launch.threads;
    for (unsigned k = 0; k < launch.blocks; k++) {
        blockIdx.x = reverse ? launch.blocks - 1 - k : k;
        sharedRegion.poison();
        std::string failure = runBlock(*launch.kernel, launch.arguments.data(), reverse);
        if (!failure.empty()) return refuse(CUDA_ERROR_LAUNCH_FAILED, launch.kernel->name + (": " + failure));
    }
    return CUDA_SUCCESS;
}

CUresult drain() {
    if (current->launches.empty()) return CUDA_SUCCESS;
    CUresult status = CUDA_SUCCESS;
    for (auto &[address, region] : current->memory) region.open(true);
    for (const Launch &launch : current->launches)
        if (status == CUDA_SUCCESS) status = run(launch);
    for (auto &[address, region] : current->memory) region.open(false);
    current->launches.clear();
    return status;
}

template <class Call>
CUresult inContext(Call call) {
    std::lock_guard<std::mutex> held(lock);
    return current ? call() : refuse(CUDA_ERROR_INVALID_CONTEXT, "a call from a thread without a context");
}

template <class Use>
CUresult onMemory(CUdeviceptr address, size_t bytes, Use use) {
    return inContext([&] {
        if (CUresult status = drain()) return status;
        auto after = current->memory.upper_bound(address);
        if (after == current->memory.begin() || address + bytes > std::prev(after)->first + std::prev(after)->second.bytes)
            return refuse(CUDA_ERROR_INVALID_VALUE, "a copy outside the memory of this context");
        Region &region = std::prev(after)->second;
        region.open(true);
        use(reinterpret_cast<void *>(address));
        region.open(false);
        return CUDA_SUCCESS;
    });
}

}  // namespace

bool standin::enrol(const Kernel &kernel) { return kernels().emplace(kernel.name, kernel).second; }

extern "C" {

CUresult cuInit(unsigned) { return fails("init") ? CUDA_ERROR_SYSTEM_DRIVER_MISMATCH : visible().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { return *version = setting("STANDIN_DRIVER", 12010), CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult, const char **name) { return *name = "CUDA_ERROR", CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char **text) { return *text = "a failure of the stand-in", CUDA_SUCCESS; }

CUresult cuDeviceGetCount(int *count) { return *count = visible().size(), CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = visible().at(ordinal), CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) { return snprintf(name, size, "stand-in %d", device), CUDA_SUCCESS; }
CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice) { return *bytes = setting("STANDIN_MEMORY", 256 << 20), CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
    switch (attribute) {
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = setting("STANDIN_CAPABILITY", 90) / 10; break;
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = setting("STANDIN_CAPABILITY", 90) % 10; break;
        case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = multiprocessors; break;
        case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: *value = 1000000; break;
        case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = mostSharedBytes; break;
        default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    std::lock_guard<std::mutex> held(lock);
    *context = contexts + device;
    (*context)->spared = 0;
    return fails("context") ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { return inContext(drain); }

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    if (flags != CU_STREAM_DEFAULT) return refuse(CUDA_ERROR_NOT_SUPPORTED, "a stream that does not wait for copies");
    return inContext([&] { return *stream = new CUstream_st{current}, CUDA_SUCCESS; });
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) {
    return inContext([&] { return *free = std::max(0L, freeBytes()), cuDeviceTotalMem_v2(total, 0); });
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    return inContext([&] {
        if (bytes == 0) return refuse(CUDA_ERROR_INVALID_VALUE, "an allocation of nothing");
        if (long(bytes) > freeBytes() - setting("STANDIN_HIDDEN", 0)) return CUDA_ERROR_OUT_OF_MEMORY;
        std::map<CUdeviceptr, Region> fresh;
        fresh.try_emplace(0, bytes, 128);
        auto node = fresh.extract(0);
        node.mapped().open(false);
        *address = node.key() = reinterpret_cast<CUdeviceptr>(node.mapped().start);
        current->memory.insert(std::move(node));
        return CUDA_SUCCESS;
    });
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    return inContext([&] {
        CUresult status = drain();
        return current->memory.erase(address) ? status : refuse(CUDA_ERROR_INVALID_VALUE, "freeing what was not allocated");
    });
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
    return onMemory(to, bytes, [&](void *memory) { memcpy(memory, from, bytes); });
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
    return onMemory(from, bytes, [&](void *memory) { memcpy(to, memory, bytes); });
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t bytes) {
    return onMemory(to, bytes, [&](void *memory) { memset(memory, value, bytes); });
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    const char *ptx = static_cast<const char *>(image), *target = strstr(ptx, ".target sm_");
    if (fails("compile") || !target || atoi(target + strlen(".target sm_")) > setting("STANDIN_CAPABILITY", 90)) return CUDA_ERROR_INVALID_PTX;
    return inContext([&] { return *module = new CUmod_st{ptx, current}, CUDA_SUCCESS; });
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    size_t at = module->ptx.find(std::string(".entry ") + name + "(");
    auto found = kernels().find(name);
    if (at == std::string::npos || found == kernels().end()) return refuse(CUDA_ERROR_NOT_FOUND, std::string("no kernel ") + name);
    unsigned parameters = 0;
    for (size_t end = module->ptx.find(')', at); (at = module->ptx.find(".param", at + 1)) < end;) parameters++;
    if (parameters != found->second.parameters) return refuse(CUDA_ERROR_INVALID_PTX, std::string("stale PTX for ") + name);
    *function = new CUfunc_st{&found->second, module->context, 48 << 10};
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > mostSharedBytes) return CUDA_ERROR_INVALID_VALUE;
    return function->mostShared = value, CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t sharedBytes) {
    return *blocks = unsigned(threads) <= function->kernel->mostThreads && sharedBytes <= function->mostShared, CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned gridY, unsigned gridZ, unsigned threads, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream, void **parameters, void **extra) {
    return inContext([&] {
        if (function->context != current || (stream && stream->context != current))
            return refuse(CUDA_ERROR_INVALID_HANDLE, "a launch with a kernel or stream of another context");
        if (blocks == 0 || blocks > INT32_MAX || threads == 0 || threads > function->kernel->mostThreads ||
            gridY * gridZ * blockY * blockZ != 1 || sharedBytes > function->mostShared || extra)
            return refuse(CUDA_ERROR_INVALID_VALUE, std::string("a launch past the limits of ") + function->kernel->name);
        if (failsAfterSpare("launch")) return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
        Launch launch{function->kernel, blocks, threads, sharedBytes, {}};
        for (unsigned i = 0; i < function->kernel->parameters; i++) launch.arguments.push_back(*static_cast<uint64_t *>(parameters[i]));
        current->launches.push_back(launch);
        return CUDA_SUCCESS;
    });
}
}
