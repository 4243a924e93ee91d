// The structs of the driver API, for the STRUCT and FIELD of the file that includes this one.

typedef char Bytes16[16];

STRUCT(CUuuid,
    FIELD(Bytes16, bytes))
STRUCT(CUDA_ARRAY_DESCRIPTOR,
    FIELD(size_t, Width) FIELD(size_t, Height) FIELD(CUarray_format, Format) FIELD(unsigned, NumChannels))
STRUCT(CUDA_ARRAY3D_DESCRIPTOR,
    FIELD(size_t, Width) FIELD(size_t, Height) FIELD(size_t, Depth) FIELD(CUarray_format, Format)
    FIELD(unsigned, NumChannels) FIELD(unsigned, Flags))
STRUCT(CUDA_HOST_NODE_PARAMS,
    FIELD(CUhostFn, fn) FIELD(void *, userData))
STRUCT(CUDA_KERNEL_NODE_PARAMS,
    FIELD(CUfunction, func) FIELD(unsigned, gridDimX) FIELD(unsigned, gridDimY) FIELD(unsigned, gridDimZ)
    FIELD(unsigned, blockDimX) FIELD(unsigned, blockDimY) FIELD(unsigned, blockDimZ) FIELD(unsigned, sharedMemBytes)
    FIELD(void **, kernelParams) FIELD(void **, extra) FIELD(CUkernel, kern) FIELD(CUcontext, ctx))
STRUCT(CUDA_MEMSET_NODE_PARAMS,
    FIELD(CUdeviceptr, dst) FIELD(size_t, pitch) FIELD(unsigned, value) FIELD(unsigned, elementSize)
    FIELD(size_t, width) FIELD(size_t, height))
STRUCT(CUDA_MEMCPY2D,
    FIELD(size_t, srcXInBytes) FIELD(size_t, srcY) FIELD(CUmemorytype, srcMemoryType) FIELD(const void *, srcHost)
    FIELD(CUdeviceptr, srcDevice) FIELD(CUarray, srcArray) FIELD(size_t, srcPitch) FIELD(size_t, dstXInBytes)
    FIELD(size_t, dstY) FIELD(CUmemorytype, dstMemoryType) FIELD(void *, dstHost) FIELD(CUdeviceptr, dstDevice)
    FIELD(CUarray, dstArray) FIELD(size_t, dstPitch) FIELD(size_t, WidthInBytes) FIELD(size_t, Height))
STRUCT(CUDA_MEMCPY3D,
    FIELD(size_t, srcXInBytes) FIELD(size_t, srcY) FIELD(size_t, srcZ) FIELD(size_t, srcLOD)
    FIELD(CUmemorytype, srcMemoryType) FIELD(const void *, srcHost) FIELD(CUdeviceptr, srcDevice)
    FIELD(CUarray, srcArray) FIELD(void *, reserved0) FIELD(size_t, srcPitch) FIELD(size_t, srcHeight)
    FIELD(size_t, dstXInBytes) FIELD(size_t, dstY) FIELD(size_t, dstZ) FIELD(size_t, dstLOD)
    FIELD(CUmemorytype, dstMemoryType) FIELD(void *, dstHost) FIELD(CUdeviceptr, dstDevice) FIELD(CUarray, dstArray)
    FIELD(void *, reserved1) FIELD(size_t, dstPitch) FIELD(size_t, dstHeight) FIELD(size_t, WidthInBytes)
    FIELD(size_t, Height) FIELD(size_t, Depth))
STRUCT(CUDA_MEMCPY3D_PEER,
    FIELD(size_t, srcXInBytes) FIELD(size_t, srcY) FIELD(size_t, srcZ) FIELD(size_t, srcLOD)
    FIELD(CUmemorytype, srcMemoryType) FIELD(const void *, srcHost) FIELD(CUdeviceptr, srcDevice)
    FIELD(CUarray, srcArray) FIELD(CUcontext, srcContext) FIELD(size_t, srcPitch) FIELD(size_t, srcHeight)
    FIELD(size_t, dstXInBytes) FIELD(size_t, dstY) FIELD(size_t, dstZ) FIELD(size_t, dstLOD)
    FIELD(CUmemorytype, dstMemoryType) FIELD(void *, dstHost) FIELD(CUdeviceptr, dstDevice) FIELD(CUarray, dstArray)
    FIELD(CUcontext, dstContext) FIELD(size_t, dstPitch) FIELD(size_t, dstHeight) FIELD(size_t, WidthInBytes)
    FIELD(size_t, Height) FIELD(size_t, Depth))
