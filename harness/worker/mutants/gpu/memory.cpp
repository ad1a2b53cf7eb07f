// Mutations that give other memory than was asked for.
#include "worker/mutants/gpu/deferred_clean_up.hpp"
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace cuconform::mutants {
namespace {

constexpr std::size_t largest_substitute = std::size_t{64} << 20U;

/// Answers an allocation with other memory, and leaves odd requests to the real function.
void substitute(const Call& call, cudaError_t (*allocate)(void**, std::size_t),
                cudaError_t (*release)(void*), std::size_t most = largest_substitute)
{
    void** const memory = call.argument<void**>(0);
    const auto bytes = call.argument<std::size_t>(1);
    if (memory == nullptr || bytes == 0 || bytes > most) {
        call.proceed();
        return;
    }
    call.code() = allocate(memory, bytes);
    if (call.code() == cudaSuccess) {
        note_substitute(*memory, release);
    }
}

void forget_to_pin(const Call& call)
{
    substitute(
        call,
        [](void** memory, std::size_t bytes) {
            const auto page = static_cast<std::size_t>(getpagesize());
            if (posix_memalign(memory, page, bytes) != 0) {
                return cudaErrorMemoryAllocation;
            }
            madvise(*memory, bytes / page * page,
                    MADV_DONTNEED); // as fresh, whatever the heap reused
            return cudaSuccess;
        },
        [](void* memory) {
            std::free(memory);
            return cudaSuccess;
        });
}

void give_managed_memory(const Call& call)
{
    substitute(
        call, [](void** memory, std::size_t bytes) { return cudaMallocManaged(memory, bytes); },
        cudaFree, std::size_t{1} << 20U);
}

void give_another_address(const Call& call)
{
    call.proceed();
    if (void** const address = call.argument<void**>(0);
        call.code() == cudaSuccess && address != nullptr) {
        *address = decoy_for(*address);
    }
}

void understate_pitch(const Call& call)
{
    call.proceed();
    if (call.code() != cudaSuccess) {
        return;
    }
    if (call.signature().is_one_of({"cudaMallocPitch", "cuMemAllocPitch"})) {
        *call.argument<std::size_t*>(1) /= 2;
    } else {
        call.argument<cudaPitchedPtr*>(0)->pitch /= 2;
    }
}

cudaMemPool_t new_pool()
{
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool = nullptr;
    cudaMemPoolCreate(&pool, &properties);
    return pool;
}

void use_another_pool(const Call& call)
{
    if (call.signature().name_has({"Import"})) {
        call.proceed();
        if (call.code() == cudaSuccess) {
            cudaMemPoolDestroy(std::exchange(*call.argument<cudaMemPool_t*>(0), new_pool()));
        }
        return;
    }
    auto* const pool = new_pool();
    call.code() = cudaMallocFromPoolAsync(call.argument<void**>(0), call.argument<std::size_t>(1),
                                          pool, call.argument<cudaStream_t>("cudaStream_t"));
    after_claim([pool] { cudaMemPoolDestroy(pool); });
}

void ignore_pool_properties(const Call& call)
{
    call.proceed_with_changed<cudaMemPoolProps>("const struct cudaMemPoolProps*", [](auto& pool) {
        pool.maxSize = 0;
        pool.handleTypes = cudaMemHandleTypeNone;
    });
}

void use_other_pool_defaults(const Call& call)
{
    call.proceed();
    if (call.code() != cudaSuccess) {
        return;
    }
    auto* const pool = *call.argument<cudaMemPool_t*>(0);
    std::uint64_t kept = largest_substitute;
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
    for (const auto policy :
         {cudaMemPoolReuseFollowEventDependencies, cudaMemPoolReuseAllowOpportunistic,
          cudaMemPoolReuseAllowInternalDependencies}) {
        int is_allowed = 0;
        cudaMemPoolSetAttribute(pool, policy, &is_allowed);
    }
}

bool creates_pool(const Signature& function)
{
    return function.is_one_of({"cudaMemPoolCreate", "cuMemPoolCreate"});
}

} // namespace

std::span<const Mutation> mutations_of_memory()
{
    static constexpr std::array mutations{
        Mutation{"gives-pinned-memory",
                 [](const Signature& function) {
                     return function.is_one_of(
                         {"cudaMalloc", "cudaMallocManaged", "cuMemAlloc", "cuMemAllocManaged"});
                 },
                 [](const Call& call) { substitute(call, cudaMallocHost, cudaFreeHost); }},
        Mutation{"forgets-to-pin",
                 [](const Signature& function) { return function.is_one_of({"cudaMallocHost"}); },
                 forget_to_pin},
        Mutation{"gives-managed-memory",
                 [](const Signature& function) {
                     return function.is_one_of({"cuMemAllocHost", "cuMemHostAlloc"});
                 },
                 give_managed_memory},
        Mutation{"gives-another-address", gives_address, give_another_address},
        Mutation{"understates-the-pitch",
                 [](const Signature& function) {
                     return function.is_one_of(
                         {"cudaMallocPitch", "cudaMalloc3D", "cuMemAllocPitch"});
                 },
                 understate_pitch},
        Mutation{"uses-another-pool",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaMallocAsync", "cudaMallocFromPoolAsync",
                                                "cudaMemPoolImportFromShareableHandle",
                                                "cuMemAllocAsync", "cuMemAllocFromPoolAsync",
                                                "cuMemPoolImportFromShareableHandle"});
                 },
                 use_another_pool},
        Mutation{"ignores-the-properties", creates_pool, ignore_pool_properties},
        Mutation{"uses-other-defaults", creates_pool, use_other_pool_defaults},
    };
    return mutations;
}

} // namespace cuconform::mutants
