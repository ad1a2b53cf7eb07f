#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>

// The kit's own kernels. Cases never include this.
namespace cuconform::kit::detail {

/// Mapped memory through which the host and a gate's kernel signal each other. A signal is the
/// gate's ticket stored in a field, so a slot needs no clearing before its next use.
struct GateSlot {
    volatile std::uint32_t opened;
    volatile std::uint32_t reached;
    volatile std::uint32_t expired;
    volatile std::uint32_t stolen_microseconds; ///< no signal: how long other processes had the GPU
};

struct SmallKernels {
    void (*store)(int* address, int value);
    void (*add)(int* address, int amount);
    void (*append)(int* address, int digit);
    void (*copy)(int* to, const int* from);
};

SmallKernels small_kernels();
std::array<const void*, 6> every_kernel();

void launch_gate(GateSlot* slot, std::uint32_t ticket, cudaStream_t stream);
void launch_spin(std::uint64_t microseconds, cudaStream_t stream);

} // namespace cuconform::kit::detail
