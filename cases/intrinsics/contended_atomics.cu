#include "contention.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

/// Where nothing reads the old value, the compiler picks another instruction.
#define DISCARDING(function)                                                                       \
    [] __device__(Scope /*scope*/, auto* word, auto operand, auto /*compare*/) {                   \
        function(word, operand);                                                                   \
        return operand;                                                                            \
    }

namespace {

unsigned counted_up(unsigned old, unsigned limit)
{
    return old < limit ? old + 1 : 0;
}

unsigned counted_down(unsigned old, unsigned limit)
{
    return old > 0 && old <= limit ? old - 1 : limit;
}

} // namespace

TABLE(.sources = {guide("Atomic Functions"), guide("Mapped Memory")},
      .remark = "Indivisible means that the calls of all threads have an order in which each "
                "returns what the one before it stored. Only this GPU uses the mapped memory.");
ROW("intrinsics.atomic.add.int", check_atomic<int>(SCOPED(atomicAdd, operand), std::plus{}),
    .says = "Under contention, atomicAdd adds to an int indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.unsigned",
    check_atomic<unsigned>(SCOPED(atomicAdd, operand), std::plus{}),
    .says = "Under contention, atomicAdd adds to an unsigned int indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicAdd, operand), std::plus{}),
    .says = "Under contention, atomicAdd adds to an unsigned long long indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.float", check_atomic<float>(SCOPED(atomicAdd, operand), std::plus{}),
    .says = "Under contention, atomicAdd adds to a float indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.double", check_atomic<double>(SCOPED(atomicAdd, operand), std::plus{}),
    .says = "Under contention, atomicAdd adds to a double indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.half",
    check_atomic<__half>(UNSCOPED(atomicAdd, operand), rounded_sum, Values::any, at_device_scope),
    .says = "Under contention, atomicAdd adds to a __half indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.half2",
    (check_atomic<__half2, __half>(UNSCOPED(atomicAdd, operand), rounded_sum, Values::any,
                                   at_device_scope)),
    .says = "Under contention, atomicAdd adds to each element of a __half2 indivisibly.",
    .sources = {guide("atomicAdd()")});
ROW("intrinsics.atomic.add.emulated-bfloat16",
    check_atomic<__nv_bfloat16>(UNSCOPED(atomicAdd, operand), rounded_sum, Values::any,
                                at_device_scope),
    .says = "Under contention, atomicAdd adds to a __nv_bfloat16 indivisibly, in code built for a "
            "GPU that has no instruction for it.",
    .sources = {guide("atomicAdd()")}, .needs = {compute_capability >= "8.0"});
ROW("intrinsics.atomic.add.emulated-bfloat162",
    (check_atomic<__nv_bfloat162, __nv_bfloat16>(UNSCOPED(atomicAdd, operand), rounded_sum,
                                                 Values::any, at_device_scope)),
    .says = "Under contention, atomicAdd adds to each element of a __nv_bfloat162 indivisibly, in "
            "code built for a GPU that has no instruction for it.",
    .sources = {guide("atomicAdd()")}, .needs = {compute_capability >= "8.0"});

ROW("intrinsics.atomic.sub.int", check_atomic<int>(SCOPED(atomicSub, operand), std::minus{}),
    .says = "Under contention, atomicSub subtracts from an int indivisibly.",
    .sources = {guide("atomicSub()")});
ROW("intrinsics.atomic.sub.unsigned",
    check_atomic<unsigned>(SCOPED(atomicSub, operand), std::minus{}),
    .says = "Under contention, atomicSub subtracts from an unsigned int indivisibly.",
    .sources = {guide("atomicSub()")});

ROW("intrinsics.atomic.min.int", check_atomic<int>(SCOPED(atomicMin, operand), std::ranges::min),
    .says = "Under contention, atomicMin lowers an int to its operand indivisibly.",
    .sources = {guide("atomicMin()")});
ROW("intrinsics.atomic.min.unsigned",
    check_atomic<unsigned>(SCOPED(atomicMin, operand), std::ranges::min),
    .says = "Under contention, atomicMin lowers an unsigned int to its operand indivisibly.",
    .sources = {guide("atomicMin()")});
ROW("intrinsics.atomic.min.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicMin, operand), std::ranges::min),
    .says = "Under contention, atomicMin lowers an unsigned long long to its operand indivisibly.",
    .sources = {guide("atomicMin()")});
ROW("intrinsics.atomic.min.long-long",
    check_atomic<long long>(SCOPED(atomicMin, operand), std::ranges::min),
    .says = "Under contention, atomicMin lowers a long long to its operand indivisibly.",
    .sources = {guide("atomicMin()")});

ROW("intrinsics.atomic.max.int", check_atomic<int>(SCOPED(atomicMax, operand), std::ranges::max),
    .says = "Under contention, atomicMax raises an int to its operand indivisibly.",
    .sources = {guide("atomicMax()")});
ROW("intrinsics.atomic.max.unsigned",
    check_atomic<unsigned>(SCOPED(atomicMax, operand), std::ranges::max),
    .says = "Under contention, atomicMax raises an unsigned int to its operand indivisibly.",
    .sources = {guide("atomicMax()")});
ROW("intrinsics.atomic.max.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicMax, operand), std::ranges::max),
    .says = "Under contention, atomicMax raises an unsigned long long to its operand indivisibly.",
    .sources = {guide("atomicMax()")});
ROW("intrinsics.atomic.max.long-long",
    check_atomic<long long>(SCOPED(atomicMax, operand), std::ranges::max),
    .says = "Under contention, atomicMax raises a long long to its operand indivisibly.",
    .sources = {guide("atomicMax()")});

ROW("intrinsics.atomic.inc.unsigned",
    check_atomic<unsigned>(SCOPED(atomicInc, operand), counted_up, Values::small),
    .says = "Under contention, atomicInc counts an unsigned int up and round indivisibly.",
    .sources = {guide("atomicInc()")});
ROW("intrinsics.atomic.dec.unsigned",
    check_atomic<unsigned>(SCOPED(atomicDec, operand), counted_down, Values::small),
    .says = "Under contention, atomicDec counts an unsigned int down and round indivisibly.",
    .sources = {guide("atomicDec()")});

ROW("intrinsics.atomic.and.int",
    check_atomic<int>(SCOPED(atomicAnd, operand), std::bit_and{}, Values::one_bit_clear),
    .says = "Under contention, atomicAnd clears bits of an int indivisibly.",
    .sources = {guide("atomicAnd()")});
ROW("intrinsics.atomic.and.unsigned",
    check_atomic<unsigned>(SCOPED(atomicAnd, operand), std::bit_and{}, Values::one_bit_clear),
    .says = "Under contention, atomicAnd clears bits of an unsigned int indivisibly.",
    .sources = {guide("atomicAnd()")});
ROW("intrinsics.atomic.and.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicAnd, operand), std::bit_and{},
                                     Values::one_bit_clear),
    .says = "Under contention, atomicAnd clears bits of an unsigned long long indivisibly.",
    .sources = {guide("atomicAnd()")});

ROW("intrinsics.atomic.or.int",
    check_atomic<int>(SCOPED(atomicOr, operand), std::bit_or{}, Values::one_bit_set),
    .says = "Under contention, atomicOr sets bits of an int indivisibly.",
    .sources = {guide("atomicOr()")});
ROW("intrinsics.atomic.or.unsigned",
    check_atomic<unsigned>(SCOPED(atomicOr, operand), std::bit_or{}, Values::one_bit_set),
    .says = "Under contention, atomicOr sets bits of an unsigned int indivisibly.",
    .sources = {guide("atomicOr()")});
ROW("intrinsics.atomic.or.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicOr, operand), std::bit_or{}, Values::one_bit_set),
    .says = "Under contention, atomicOr sets bits of an unsigned long long indivisibly.",
    .sources = {guide("atomicOr()")});

ROW("intrinsics.atomic.xor.int", check_atomic<int>(SCOPED(atomicXor, operand), std::bit_xor{}),
    .says = "Under contention, atomicXor flips bits of an int indivisibly.",
    .sources = {guide("atomicXor()")});
ROW("intrinsics.atomic.xor.unsigned",
    check_atomic<unsigned>(SCOPED(atomicXor, operand), std::bit_xor{}),
    .says = "Under contention, atomicXor flips bits of an unsigned int indivisibly.",
    .sources = {guide("atomicXor()")});
ROW("intrinsics.atomic.xor.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicXor, operand), std::bit_xor{}),
    .says = "Under contention, atomicXor flips bits of an unsigned long long indivisibly.",
    .sources = {guide("atomicXor()")});

ROW("intrinsics.atomic.exch.int", check_atomic<int>(SCOPED(atomicExch, operand), exchanged),
    .says = "Under contention, atomicExch replaces an int indivisibly.",
    .sources = {guide("atomicExch()")});
ROW("intrinsics.atomic.exch.unsigned",
    check_atomic<unsigned>(SCOPED(atomicExch, operand), exchanged),
    .says = "Under contention, atomicExch replaces an unsigned int indivisibly.",
    .sources = {guide("atomicExch()")});
ROW("intrinsics.atomic.exch.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicExch, operand), exchanged),
    .says = "Under contention, atomicExch replaces an unsigned long long indivisibly.",
    .sources = {guide("atomicExch()")});
ROW("intrinsics.atomic.exch.float", check_atomic<float>(SCOPED(atomicExch, operand), exchanged),
    .says = "Under contention, atomicExch replaces a float indivisibly.",
    .sources = {guide("atomicExch()")});

ROW("intrinsics.atomic.cas.int",
    check_atomic<int>(SCOPED(atomicCAS, compare, operand), exchanged_if_equal, Values::four),
    .says = "Under contention, atomicCAS compares and replaces an int indivisibly.",
    .sources = {guide("atomicCAS()")});
ROW("intrinsics.atomic.cas.unsigned",
    check_atomic<unsigned>(SCOPED(atomicCAS, compare, operand), exchanged_if_equal, Values::four),
    .says = "Under contention, atomicCAS compares and replaces an unsigned int indivisibly.",
    .sources = {guide("atomicCAS()")});
ROW("intrinsics.atomic.cas.unsigned-long-long",
    check_atomic<unsigned long long>(SCOPED(atomicCAS, compare, operand), exchanged_if_equal,
                                     Values::four),
    .says = "Under contention, atomicCAS compares and replaces an unsigned long long indivisibly.",
    .sources = {guide("atomicCAS()")});
ROW("intrinsics.atomic.cas.unsigned-short",
    check_atomic<unsigned short>(UNSCOPED(atomicCAS, compare, operand), exchanged_if_equal,
                                 Values::four, at_device_scope),
    .says = "Under contention, atomicCAS compares and replaces an unsigned short indivisibly.",
    .sources = {guide("atomicCAS()")});

CLAIM("intrinsics.atomic.result-unused",
      .says = "Under contention, an atomic function loses no update when its result is unused.",
      .sources = {guide("Atomic Functions")})
{
    variant("atomicAdd, int", [] { check_what_remains<int>(DISCARDING(atomicAdd), std::plus{}); });
    variant("atomicAdd, float",
            [] { check_what_remains<float>(DISCARDING(atomicAdd), std::plus{}); });
    variant("atomicMax, long long",
            [] { check_what_remains<long long>(DISCARDING(atomicMax), std::ranges::max); });
    variant("atomicXor, unsigned",
            [] { check_what_remains<unsigned>(DISCARDING(atomicXor), std::bit_xor{}); });
}
