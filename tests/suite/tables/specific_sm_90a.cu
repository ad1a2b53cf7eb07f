#include "kit/kit.hpp"

// Only sm_90a has this instruction, so the file builds only with the right flags.
static __global__ void fence_matrix_work()
{
    asm volatile("wgmma.fence.sync.aligned;");
}

CLAIM("tables.specific", .says = "A fixture.", .sources = {observed("the harness's tests")})
{
    fence_matrix_work<<<1, 128>>>();
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
}
