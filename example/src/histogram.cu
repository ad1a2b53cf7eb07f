#include "acme/histogram.hpp"

#include <algorithm>

namespace acme {
namespace {

constexpr std::size_t block_size = 256;
constexpr std::size_t most_blocks = 1024;

__global__ void count(const unsigned char* bytes, std::size_t size, unsigned* counts)
{
    const std::size_t threads = gridDim.x * block_size;
    for (std::size_t at = (blockIdx.x * block_size) + threadIdx.x; at < size; at += threads) {
        atomicAdd(&counts[bytes[at]], 1);
    }
}

} // namespace

unsigned blocks_for(std::size_t size)
{
    return static_cast<unsigned>(std::min((size / block_size) + 1, most_blocks));
}

cudaError_t histogram(const unsigned char* bytes, std::size_t size, unsigned* counts,
                      cudaStream_t stream)
{
    const cudaError_t status = cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), stream);
    if (status != cudaSuccess) {
        return status;
    }
    count<<<blocks_for(size), block_size, 0, stream>>>(bytes, size, counts);
    return cudaGetLastError();
}

} // namespace acme
