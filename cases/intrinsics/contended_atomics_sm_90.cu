#include "contention.cuh"

#include <cuda_bf16.h>

namespace {

struct alignas(16) Wide {
    std::uint64_t low;
    std::uint64_t high;

    bool operator==(const Wide&) const = default;
};

bool in_global_memory(Place place)
{
    return place.memory == Memory::global;
}

} // namespace

TABLE(.sources = {guide("Atomic Functions")},
      .remark = "Indivisible means that the calls of all threads have an order in which each "
                "returns what the one before it stored.");
ROW("intrinsics.atomic.add.bfloat16",
    check_atomic<__nv_bfloat16>(UNSCOPED(atomicAdd, operand), rounded_sum, Values::any,
                                at_device_scope),
    .says = "Under contention, atomicAdd adds to a __nv_bfloat16 indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.bfloat162",
    (check_atomic<__nv_bfloat162, __nv_bfloat16>(UNSCOPED(atomicAdd, operand), rounded_sum,
                                                 Values::any, at_device_scope)),
    .says = "Under contention, atomicAdd adds to each element of a __nv_bfloat162 indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.float2",
    (check_atomic<float2, float>(SCOPED(atomicAdd, operand), std::plus{}, Values::any,
                                 in_global_memory)),
    .says = "Under contention, atomicAdd adds to each element of a float2 in global memory "
            "indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.float4",
    (check_atomic<float4, float>(SCOPED(atomicAdd, operand), std::plus{}, Values::any,
                                 in_global_memory)),
    .says = "Under contention, atomicAdd adds to each element of a float4 in global memory "
            "indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.exch.128-bits",
    check_atomic<Wide>(SCOPED(atomicExch, operand), exchanged, Values::any, in_gpu_memory),
    .says = "Under contention, atomicExch replaces all 128 bits of an aligned struct indivisibly.",
    .sources = {guide("atomicExch()")});
ROW("intrinsics.atomic.cas.128-bits",
    check_atomic<Wide>(SCOPED(atomicCAS, compare, operand), exchanged_if_equal, Values::four,
                       in_gpu_memory),
    .says = "Under contention, atomicCAS compares and replaces all 128 bits of an aligned struct "
            "indivisibly.",
    .sources = {guide("atomicCAS()")});
