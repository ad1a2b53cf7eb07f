#pragma once

#include "kit/check.hpp"

#include <cuda_runtime_api.h>

#include <exception>
#include <utility>

namespace cuconform::kit {

/// How many Owned handles exist. One that outlives its claim is that claim's error.
int live_handles();

namespace detail {

void count_handle(int change);

/// A failure is shown as evidence. It also stays as the last error, which is a leftover.
void note_destroyed(cudaError_t result);

/// The driver API keeps no last error, so a failure is an error at once, unless the claim faults.
void note_destroyed(CUresult result);

} // namespace detail

/// Owns one object of either API, and converts to its raw handle wherever CUDA wants one.
template <class Raw, auto destroy>
class Owned {
public:
    Owned() { detail::count_handle(+1); }
    Owned(Owned&& other) noexcept : raw_{other.release()} { detail::count_handle(+1); }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    Owned& operator=(Owned&&) = delete;

    ~Owned()
    {
        const detail::OwnCalls own;
        if (raw_ != Raw{}) {
            try {
                detail::note_destroyed(destroy(raw_));
            } catch (const std::exception&) { // the driver lacks the function
                detail::note_destroyed(CUDA_ERROR_NOT_FOUND);
            }
        }
        detail::count_handle(-1);
    }

    operator Raw() const { return raw_; }
    [[nodiscard]] Raw get() const { return raw_; }

    /// For the call that creates the object: `cudaStreamCreate(stream.put())`.
    Raw* put() { return &raw_; }

    /// For a claim about the call that destroys it: `cudaStreamDestroy(stream.release())`.
    Raw release() { return std::exchange(raw_, Raw{}); }

private:
    Raw raw_{};
};

// These start empty, for claims about the calls that fill them.
using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;
using OwnedDeviceMemory = Owned<void*, cudaFree>;
using OwnedPinnedMemory = Owned<void*, cudaFreeHost>;
using OwnedRegistration = Owned<void*, cudaHostUnregister>;
using OwnedCudaArray = Owned<cudaArray_t, cudaFreeArray>;
using OwnedMipmappedArray = Owned<cudaMipmappedArray_t, cudaFreeMipmappedArray>;
using OwnedTexture = Owned<cudaTextureObject_t, cudaDestroyTextureObject>;
using OwnedSurface = Owned<cudaSurfaceObject_t, cudaDestroySurfaceObject>;
using OwnedPool = Owned<cudaMemPool_t, cudaMemPoolDestroy>;
using OwnedContext = Owned<CUcontext, cuCtxDestroy>;
using OwnedModule = Owned<CUmodule, cuModuleUnload>;
using OwnedDriverMemory = Owned<CUdeviceptr, cuMemFree>;
using OwnedDriverStream = Owned<CUstream, cuStreamDestroy>;

class Stream : public OwnedStream {
public:
    explicit Stream(unsigned flags = cudaStreamDefault)
    {
        const detail::OwnCalls own;
        MUST(cudaStreamCreateWithFlags(put(), flags));
    }
};

class Event : public OwnedEvent {
public:
    explicit Event(unsigned flags = cudaEventDefault)
    {
        const detail::OwnCalls own;
        MUST(cudaEventCreateWithFlags(put(), flags));
    }
};

} // namespace cuconform::kit
