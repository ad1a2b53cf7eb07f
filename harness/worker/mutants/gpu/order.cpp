// Mutations that get wrong when work runs, and what waits for it.
#include "worker/mutants/gpu/deferred_clean_up.hpp"
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::mutants {
namespace {

bool queues_work(const Signature& function)
{
    return function.find("cudaStream_t") &&
           function.name_has({"Async", "Launch", "EventRecord", "WaitEvent"}) &&
           !function.name_has({"Malloc", "Alloc", "Free", "MapArray",
                               "HostFunc"}); // they could outlive their memory
}

bool waits_for_part(const Signature& function)
{
    return function.is_one_of({"cudaStreamSynchronize", "cudaEventSynchronize", "cudaStreamQuery",
                               "cudaEventQuery", "cuStreamSynchronize", "cuEventSynchronize",
                               "cuStreamQuery", "cuEventQuery"});
}

bool returns_early(const Signature& function)
{
    return queues_work(function) || waits_for_part(function) ||
           function.is_one_of({"cudaStreamDestroy", "cudaEventDestroy", "cudaGraphExecDestroy",
                               "cudaMallocAsync", "cudaMallocFromPoolAsync", "cudaFreeAsync",
                               "cudaLaunchHostFunc", "cudaStreamAddCallback", "cudaGraphUpload",
                               "cuStreamDestroy", "cuEventDestroy", "cuGraphExecDestroy",
                               "cuMemAllocAsync", "cuMemAllocFromPoolAsync", "cuMemFreeAsync",
                               "cuLaunchHostFunc", "cuStreamAddCallback", "cuGraphUpload"});
}

bool is_blocking_copy(const Signature& function)
{
    return function.is_one_of({"cudaMemcpy", "cudaMemcpyToSymbol", "cudaMemcpyFromSymbol"});
}

void use_another_stream(const Call& call)
{
    if (!is_blocking_copy(call.signature())) {
        call.argument<cudaStream_t>("cudaStream_t") = stray_stream();
        call.proceed();
        return;
    }
    auto* const to = call.argument<void*>(0);
    const auto* const from = call.argument<const void*>(1);
    const auto count = call.argument<std::size_t>(2);
    const auto kind = call.argument<cudaMemcpyKind>("enum cudaMemcpyKind");
    if (call.signature().is_one_of({"cudaMemcpy"})) {
        call.code() = cudaMemcpyAsync(to, from, count, kind, stray_stream());
    } else if (call.signature().is_one_of({"cudaMemcpyToSymbol"})) {
        call.code() = cudaMemcpyToSymbolAsync(to, from, count, call.argument<std::size_t>(3), kind,
                                              stray_stream());
    } else {
        call.code() = cudaMemcpyFromSymbolAsync(to, from, count, call.argument<std::size_t>(3),
                                                kind, stray_stream());
    }
    cudaStreamSynchronize(stray_stream());
}

void block(const Call& call)
{
    cudaDeviceSynchronize();
    call.proceed();
    cudaDeviceSynchronize();
}

void use_other_defaults(const Call& call)
{
    call.code() =
        call.signature().is_one_of({"cudaStreamCreate"})
            ? cudaStreamCreateWithFlags(call.argument<cudaStream_t*>(0), cudaStreamNonBlocking)
            : cudaEventCreateWithFlags(call.argument<cudaEvent_t*>(0), cudaEventDisableTiming);
}

} // namespace

std::span<const Mutation> mutations_of_order()
{
    static constexpr std::array mutations{
        Mutation{"uses-other-defaults",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaStreamCreate", "cudaEventCreate"});
                 },
                 use_other_defaults},
        Mutation{"does-not-wait",
                 [](const Signature& function) { return function.name_has({"Synchronize"}); },
                 [](const Call&) {}},
        Mutation{
            "waits-for-stream-0-only",
            [](const Signature& function) { return function.is_one_of({"cudaDeviceSynchronize"}); },
            [](const Call& call) { call.code() = cudaStreamSynchronize(nullptr); }},
        Mutation{"blocks", returns_early, block},
        Mutation{"uses-another-stream",
                 [](const Signature& function) {
                     return queues_work(function) || is_blocking_copy(function) ||
                            (waits_for_part(function) && function.find("cudaStream_t"));
                 },
                 use_another_stream},
    };
    return mutations;
}

} // namespace cuconform::mutants
