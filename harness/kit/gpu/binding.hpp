#pragma once

#include "kit/gpu/driver_api.hpp"

namespace cuconform::kit {

/// The address of what libcuda exports, such as "cuCtxCreate_v2". If the driver lacks it, the
/// variant ends as unsupported.
void* driver_symbol(const char* symbol);

namespace detail {

/// Where calls of this symbol go: to libcuda, and under `prove` through the layer of mutants.
void* bind_driver_function(const char* symbol);

} // namespace detail
} // namespace cuconform::kit

/// Defines a function of the driver API. The arguments after its parameter list are their names.
// NOLINTBEGIN(bugprone-macro-parentheses): a parameter list cannot take more of them
#define CUCONFORM_BIND(symbol, parameters, ...)                                                    \
    extern "C" CUresult symbol parameters                                                          \
    {                                                                                              \
        static void* const bound = ::cuconform::kit::detail::bind_driver_function(#symbol);        \
        return reinterpret_cast<CUresult(*) parameters>(bound)(__VA_ARGS__);                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
