#pragma once

#include "kit/gpu/driver_api.hpp"

namespace cuconform::kit {

/// The address of what libcuda exports, such as "cuCtxCreate_v2". If the driver lacks it, the
/// variant ends as unsupported.
void* driver_symbol(const char* symbol);

namespace detail {

/// A function of libcuda, reached under `prove` through the layer of mutants.
class BoundFunction {
public:
    explicit BoundFunction(const char* symbol);

    [[nodiscard]] void* address() const { return address_; }

    /// Passes on the result of a call, and counts what it made or released.
    [[nodiscard]] CUresult counted(CUresult result) const;

private:
    void* address_;
    int contexts_made_;
    int ranges_made_;
};

/// What calls have made, less what they have released, since this was last asked.
struct DriverBalance {
    int contexts{};
    int address_ranges{}; ///< every mapping lies in one
};

DriverBalance take_driver_balance();

} // namespace detail
} // namespace cuconform::kit

/// Defines a function of the driver API. The arguments after its parameter list are their names.
// NOLINTBEGIN(bugprone-macro-parentheses): a parameter list cannot take more of them
#define CUCONFORM_BIND(symbol, parameters, ...)                                                    \
    extern "C" CUresult symbol parameters                                                          \
    {                                                                                              \
        static const ::cuconform::kit::detail::BoundFunction bound{#symbol};                       \
        return bound.counted(                                                                      \
            reinterpret_cast<CUresult(*) parameters>(bound.address())(__VA_ARGS__));               \
    }
// NOLINTEND(bugprone-macro-parentheses)
