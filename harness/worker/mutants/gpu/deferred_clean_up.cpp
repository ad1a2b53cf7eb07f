#include "worker/mutants/gpu/deferred_clean_up.hpp"

#include <cuda_runtime_api.h>

#include <cstring>
#include <map>
#include <mutex>

namespace cuconform::mutants {
namespace {

using Release = cudaError_t (*)(void*);

struct Deferred {
    std::recursive_mutex mutex;
    std::vector<std::function<void()>> releases;
    std::vector<void*> async_frees;
    std::map<void*, Release> substitutes;
    std::vector<std::function<void()>> clean_ups;
    cudaStream_t stream = nullptr;
    void* decoy = nullptr;
    std::vector<void*> behind_decoy;
};

/// Never destroyed: the runtime may be called from a static destructor.
Deferred& deferred()
{
    static auto* const all = new Deferred;
    return *all;
}

void make_releases()
{
    const std::scoped_lock lock{deferred().mutex};
    for (const auto& release : std::exchange(deferred().releases, {})) {
        release();
    }
}

void make_async_frees()
{
    const std::scoped_lock lock{deferred().mutex};
    for (void* memory : std::exchange(deferred().async_frees, {})) {
        cudaDeviceSynchronize();
        cudaFree(memory);
        cudaGetLastError(); // the claim may have freed it by other means
    }
}

void clean_up_all()
{
    const std::scoped_lock lock{deferred().mutex};
    make_releases();
    make_async_frees();
    for (const auto& clean_up : std::exchange(deferred().clean_ups, {})) {
        clean_up();
        cudaGetLastError(); // the claim may have freed it by other means
    }
}

Release take_substitute(void* memory)
{
    const std::scoped_lock lock{deferred().mutex};
    const auto substitute = deferred().substitutes.extract(memory);
    return substitute.empty() ? nullptr : substitute.mapped();
}

void see_through_decoy(void*& memory)
{
    const std::scoped_lock lock{deferred().mutex};
    if (memory == deferred().decoy && !deferred().behind_decoy.empty()) {
        memory = deferred().behind_decoy.back();
        deferred().behind_decoy.pop_back();
    }
}

bool frees_memory(const Signature& function)
{
    return function.is_one_of({"cudaFree", "cudaFreeHost", "cudaFreeAsync", "cudaIpcCloseMemHandle",
                               "cuMemFree", "cuMemFreeHost", "cuMemFreeAsync",
                               "cuIpcCloseMemHandle"});
}

/// Releases are due before these: a loop must stay within the memory that a claim may hold, and a
/// range must be unmapped before it is mapped again or freed.
bool needs_releases_made(const Signature& function)
{
    return function.name_has({"Malloc", "HostAlloc", "cuMemAlloc", "cuMemMap", "AddressFree"});
}

bool ends_context(const Signature& function)
{
    return function.is_one_of({"cudaDeviceReset", "cuDevicePrimaryCtxReset"});
}

} // namespace

void defer_release(const Call& call)
{
    const std::scoped_lock lock{deferred().mutex};
    deferred().releases.emplace_back(
        [release = reinterpret_cast<Release>(call.function().address()),
         handle = call.argument<void*>(0)] {
            if (release(handle) != cudaSuccess) {
                cudaGetLastError(); // the claim had meant that call to fail
            }
        });
}

void defer_release_of_range(const Call& call)
{
    const std::scoped_lock lock{deferred().mutex};
    deferred().releases.emplace_back(
        [release = reinterpret_cast<decltype(&cuMemUnmap)>(call.function().address()),
         start = call.argument<CUdeviceptr>(0),
         bytes = call.argument<std::size_t>(1)] { release(start, bytes); });
}

void defer_async_free(const Call& call)
{
    const std::scoped_lock lock{deferred().mutex};
    if (deferred().async_frees.size() < 4) {
        deferred().async_frees.push_back(call.argument<void*>(0));
    } else {
        call.proceed();
    }
}

void after_claim(std::function<void()> clean_up)
{
    const std::scoped_lock lock{deferred().mutex};
    deferred().clean_ups.push_back(std::move(clean_up));
}

void* decoy_for(void* real)
{
    constexpr std::size_t bytes = std::size_t{16} << 20U;
    const std::scoped_lock lock{deferred().mutex};
    if (deferred().decoy == nullptr) {
        if (cudaHostAlloc(&deferred().decoy, bytes, cudaHostAllocMapped | cudaHostAllocPortable) !=
            cudaSuccess) {
            return real;
        }
        std::memset(deferred().decoy, 0, bytes);
        after_claim([] {
            cudaFreeHost(std::exchange(deferred().decoy, nullptr));
            deferred().behind_decoy.clear();
        });
    }
    deferred().behind_decoy.push_back(real);
    return deferred().decoy;
}

void note_substitute(void* memory, Release release)
{
    const std::scoped_lock lock{deferred().mutex};
    deferred().substitutes[memory] = release;
}

cudaStream_t stray_stream()
{
    const std::scoped_lock lock{deferred().mutex};
    if (deferred().stream == nullptr) {
        cudaStreamCreateWithFlags(&deferred().stream, cudaStreamNonBlocking);
    }
    return deferred().stream;
}

bool may_need_clean_up(const Signature& function)
{
    return frees_memory(function) || needs_releases_made(function) || ends_context(function) ||
           function.name_has({"MemPoolDestroy"});
}

bool clean_up_before(const Call& call)
{
    const Signature& function = call.signature();
    if (needs_releases_made(function)) {
        make_releases();
    } else if (ends_context(function)) {
        clean_up_all();
        const std::scoped_lock lock{deferred().mutex};
        deferred().stream = nullptr; // it goes with the context
    } else if (frees_memory(function)) {
        see_through_decoy(call.argument<void*>(0));
        if (const Release release = take_substitute(call.argument<void*>(0))) {
            cudaDeviceSynchronize();
            call.code() = release(call.argument<void*>(0));
            return true;
        }
    } else {
        make_async_frees(); // freed after its pool, memory can make driver 580 crash later
    }
    return false;
}

void clean_up_after_claim()
{
    cudaDeviceSynchronize();
    clean_up_all();
}

} // namespace cuconform::mutants
