#pragma once

namespace cuconform::kit {

/// What the kit must know of the claim that is running.
struct Setting {
    bool may_fault{};
    void (*kernel_of_file)(){}; ///< any kernel of the claim's source file; null in a .cpp file
    bool is_thorough{};
};

namespace detail {

#ifdef __CUDACC__
static __global__ void kernel_of_file() {}
#else
inline constexpr void (*kernel_of_file)() = nullptr;
#endif

} // namespace detail
} // namespace cuconform::kit
