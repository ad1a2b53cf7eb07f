#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace acme {

inline constexpr std::size_t bins = 256;

/// How many blocks count `size` bytes.
unsigned blocks_for(std::size_t size);

/// Counts each value among `size` bytes of device memory, into `bins` counts on the device.
cudaError_t histogram(const unsigned char* bytes, std::size_t size, unsigned* counts,
                      cudaStream_t stream);

} // namespace acme
