#include "kit/gpu/handles.hpp"

#include "kit/recorder.hpp"

#include <atomic>
#include <cstdio>

namespace cuconform::kit {
namespace {

std::atomic<int> handles{0};

} // namespace

int live_handles()
{
    return handles;
}

void detail::count_handle(int change)
{
    handles += change;
}

void detail::note_destroyed(cudaError_t result)
{
    if (result != cudaSuccess && Recorder::exists()) {
        evidence("destroying a handle failed", describe(result));
    }
}

void detail::note_destroyed(CUresult result)
{
    if (result == CUDA_SUCCESS) {
        return;
    }
    const std::string reason = text("destroying a handle failed with ", result);
    if (!Recorder::exists()) { // a child process, whose output is evidence
        std::fprintf(stderr, "%s\n", reason.c_str());
    } else if (Recorder::current().setting().may_fault) {
        evidence("destroying a handle failed", describe(result));
    } else {
        Recorder::current().fail(reason);
    }
}

} // namespace cuconform::kit
