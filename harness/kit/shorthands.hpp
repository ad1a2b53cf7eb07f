#pragma once

#include "kit/check.hpp"

#include <cuda_runtime_api.h>

#include <type_traits>

namespace cuconform::kit {

/// Makes device 1 current while it lives, and then device 0. Call open_second_gpu() first.
class OnSecondGpu {
public:
    OnSecondGpu() { MUST(cudaSetDevice(1)); }
    OnSecondGpu(const OnSecondGpu&) = delete;
    OnSecondGpu& operator=(const OnSecondGpu&) = delete;
    OnSecondGpu(OnSecondGpu&&) = delete;
    OnSecondGpu& operator=(OnSecondGpu&&) = delete;

    ~OnSecondGpu()
    {
        const detail::OwnCalls own;
        static_cast<void>(cudaSetDevice(0)); // a failure is seen as a leftover
    }
};

namespace detail {

/// Success is zero in both APIs.
template <class Code>
void check_code(const char* call, Code seen, std::type_identity_t<Code> expected = {})
{
    judge({.passed = seen == expected,
           .expression = text(call, " == ", expected),
           .left = describe(seen),
           .relation = "==",
           .right = describe(expected)});
}

} // namespace detail
} // namespace cuconform::kit

/// Judges the claim: the call succeeds. If it does not, the thread's last error is cleared.
#define CHECK_SUCCEEDS(call)                                                                       \
    ::cuconform::kit::detail::check_code(#call, ::cuconform::kit::cleared(call))

/// Judges the claim: the call returns this error. The thread's last error is then cleared.
#define CHECK_FAILS(call, error)                                                                   \
    ::cuconform::kit::detail::check_code(#call, ::cuconform::kit::cleared(call), error)

/// What a set-up call writes to `out`, a zeroed `Type`: `OUTPUT_OF(int, cudaGetDevice(&out))`. The
/// call must succeed. Where zero could be the right answer, start a variable at a wrong one
/// instead.
#define OUTPUT_OF(Type, call)                                                                      \
    [&] {                                                                                          \
        std::type_identity_t<Type> out{};                                                          \
        ::cuconform::kit::detail::must(call, #call);                                               \
        return out;                                                                                \
    }()
