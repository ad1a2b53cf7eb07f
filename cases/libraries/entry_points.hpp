#pragma once

#include "kit/kit.hpp"

/// Starts with values that no look-up gives, so that it shows what was left unwritten.
struct EntryPoint {
    static inline char unwritten{};
    cudaError_t result{};
    void* function = &unwritten;
    cudaDriverEntryPointQueryResult status = static_cast<cudaDriverEntryPointQueryResult>(3);
};

/// Calls it only if it was found.
template <class... Arguments>
cudaError_t call_entry_point(const EntryPoint& found, Arguments... arguments)
{
    if (found.function == nullptr || found.function == &EntryPoint::unwritten) {
        return cudaErrorSymbolNotFound;
    }
    return reinterpret_cast<cudaError_t (*)(Arguments...)>(found.function)(arguments...);
}

/// For cuDeviceTotalMem, whose first form would write only half of the result.
inline void check_gives_total_memory(const EntryPoint& found)
{
    std::size_t expected = 0;
    MUST(cuDeviceTotalMem(&expected, 0));
    std::size_t total = ~std::size_t{0};
    CHECK(found.result == cudaSuccess);
    if (found.result != cudaSuccess) {
        return;
    }
    CHECK(found.status == cudaDriverEntryPointSuccess);
    CHECK(call_entry_point(found, &total, 0) == cudaSuccess);
    CHECK(total == expected);
}

inline void check_no_entry_point(const EntryPoint& found, cudaDriverEntryPointQueryResult reason)
{
    CHECK(found.result == cudaSuccess);
    CHECK(found.function == nullptr);
    CHECK(found.status == reason);
}

/// `find` looks up cuStreamGetId, which then tells what the null stream means to it.
template <class Find>
void check_entry_point_flags(Find find)
{
    const auto check_means = [&](unsigned long long flags, cudaStream_t stream) {
        unsigned long long of_stream = 0;
        unsigned long long of_null = 0;
        MUST(cudaStreamGetId(stream, &of_stream));
        CHECK(call_entry_point(find(flags), cudaStream_t{}, &of_null) == cudaSuccess);
        const bool is_that_stream = of_null == of_stream;
        CHECK(is_that_stream);
    };
    variant("default", [&] { check_means(cudaEnableDefault, cudaStreamLegacy); });
    variant("legacy", [&] { check_means(cudaEnableLegacyStream, cudaStreamLegacy); });
    variant("per thread",
            [&] { check_means(cudaEnablePerThreadDefaultStream, cudaStreamPerThread); });
}
