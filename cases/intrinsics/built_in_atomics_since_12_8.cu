#include "contention.cuh"

/// The order and the scope must be literals.
#define BUILT_IN(function)                                                                         \
    UNSCOPED(function, operand, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)

/// A variant for one type.
#define CHECK_BUILT_IN(Word, function, formula, values)                                            \
    check_type<Word>(#Word, BUILT_IN(function), formula, values)

namespace {

template <class Word>
void check_type(const char* name, auto on_gpu, auto formula, Values values)
{
    variant(name, [&] { check_atomic<Word>(on_gpu, formula, values, at_device_scope); });
}

} // namespace

TABLE(.sources = {guide("Atomic Functions")}, .needs = {toolkit >= "12.8"},
      .remark = "The order is relaxed, and the scope the device.");
ROW("intrinsics.atomic.built-in.fetch-add",
    (CHECK_BUILT_IN(int, __nv_atomic_fetch_add, std::plus{}, Values::any),
     CHECK_BUILT_IN(double, __nv_atomic_fetch_add, std::plus{}, Values::any)),
    .says = "Under contention, __nv_atomic_fetch_add adds indivisibly.");
ROW("intrinsics.atomic.built-in.fetch-sub",
    (CHECK_BUILT_IN(unsigned, __nv_atomic_fetch_sub, std::minus{}, Values::any),
     CHECK_BUILT_IN(float, __nv_atomic_fetch_sub, std::minus{}, Values::any)),
    .says = "Under contention, __nv_atomic_fetch_sub subtracts indivisibly.");
ROW("intrinsics.atomic.built-in.fetch-min",
    (CHECK_BUILT_IN(int, __nv_atomic_fetch_min, std::ranges::min, Values::any),
     CHECK_BUILT_IN(unsigned long long, __nv_atomic_fetch_min, std::ranges::min, Values::any)),
    .says = "Under contention, __nv_atomic_fetch_min keeps the lesser value indivisibly.");
ROW("intrinsics.atomic.built-in.fetch-max",
    (CHECK_BUILT_IN(int, __nv_atomic_fetch_max, std::ranges::max, Values::any),
     CHECK_BUILT_IN(unsigned long long, __nv_atomic_fetch_max, std::ranges::max, Values::any)),
    .says = "Under contention, __nv_atomic_fetch_max keeps the greater value indivisibly.");
ROW("intrinsics.atomic.built-in.fetch-and",
    (CHECK_BUILT_IN(unsigned, __nv_atomic_fetch_and, std::bit_and{}, Values::one_bit_clear),
     CHECK_BUILT_IN(unsigned long long, __nv_atomic_fetch_and, std::bit_and{},
                    Values::one_bit_clear)),
    .says = "Under contention, __nv_atomic_fetch_and takes the bitwise AND indivisibly.");
ROW("intrinsics.atomic.built-in.fetch-or",
    (CHECK_BUILT_IN(unsigned, __nv_atomic_fetch_or, std::bit_or{}, Values::one_bit_set),
     CHECK_BUILT_IN(unsigned long long, __nv_atomic_fetch_or, std::bit_or{}, Values::one_bit_set)),
    .says = "Under contention, __nv_atomic_fetch_or takes the bitwise OR indivisibly.");
ROW("intrinsics.atomic.built-in.fetch-xor",
    (CHECK_BUILT_IN(unsigned, __nv_atomic_fetch_xor, std::bit_xor{}, Values::any),
     CHECK_BUILT_IN(unsigned long long, __nv_atomic_fetch_xor, std::bit_xor{}, Values::any)),
    .says = "Under contention, __nv_atomic_fetch_xor takes the bitwise XOR indivisibly.");
