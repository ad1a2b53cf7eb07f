#include "kit/kit.hpp"

#include <functional>

#define ON_GPU(function) [] __device__(unsigned mask, auto value) { return function(mask, value); }

namespace {

constexpr unsigned lanes = 32;

/// In block n, lane n offers `odd` and the others `common`. Lanes outside `members` store nothing.
template <class Reduce, class Value>
__global__ void reduce_warp(Reduce reduce, unsigned members, Value common, Value odd,
                            Value* results)
{
    if (((members >> threadIdx.x) & 1U) != 0) {
        results[(blockIdx.x * lanes) + threadIdx.x] =
            reduce(members, threadIdx.x == blockIdx.x ? odd : common);
    }
}

/// What reduce_warp should leave in an array of zeros.
template <class Value>
std::vector<Value> reduce_on_cpu(auto combine, unsigned members, Value common, Value odd)
{
    std::vector<Value> results;
    for (unsigned block = 0; block < lanes; ++block) {
        const bool has_odd = ((members >> block) & 1U) != 0;
        Value total = has_odd ? odd : common;
        for (unsigned others = members & (members - 1); others != 0; others &= others - 1) {
            total = combine(total, common);
        }
        for (unsigned lane = 0; lane < lanes; ++lane) {
            results.push_back(((members >> lane) & 1U) != 0 ? total : 0);
        }
    }
    return results;
}

/// The two values are in one order as signed numbers, and in the other as unsigned ones.
template <class Value = unsigned>
void check_reduction(auto on_gpu, auto on_cpu)
{
    const auto negative = static_cast<Value>(-5'000'003);
    const Value positive = 0x12'3456;
    for (const unsigned members : {0xFFFF'FFFFU, 0x4A00'0F01U, 0x8000'0000U}) {
        const DeviceArray<Value> results(lanes * lanes);
        for (const auto& [common, odd] :
             {std::pair{negative, positive}, std::pair{positive, negative}}) {
            reduce_warp<<<lanes, lanes>>>(on_gpu, members, common, CONTROL(odd, common),
                                          results.data());
            CHECK(mismatches(results.read(), reduce_on_cpu(on_cpu, members, common, odd)) == 0);
        }
    }
}

void check_both_signs(auto on_gpu, auto on_cpu)
{
    variant("signed", [&] { check_reduction<int>(on_gpu, on_cpu); });
    variant("unsigned", [&] { check_reduction(on_gpu, on_cpu); });
}

} // namespace

TABLE(.sources = {guide("Warp Reduce Functions")});
ROW("intrinsics.reduce.add", check_both_signs(ON_GPU(__reduce_add_sync), std::plus{}),
    .says = "__reduce_add_sync gives each lane of its mask the sum of their values.");
ROW("intrinsics.reduce.min", check_both_signs(ON_GPU(__reduce_min_sync), std::ranges::min),
    .says = "__reduce_min_sync gives each lane of its mask the least of their values.");
ROW("intrinsics.reduce.max", check_both_signs(ON_GPU(__reduce_max_sync), std::ranges::max),
    .says = "__reduce_max_sync gives each lane of its mask the greatest of their values.");
ROW("intrinsics.reduce.and", check_reduction(ON_GPU(__reduce_and_sync), std::bit_and{}),
    .says = "__reduce_and_sync gives each lane of its mask the bitwise AND of their values.");
ROW("intrinsics.reduce.or", check_reduction(ON_GPU(__reduce_or_sync), std::bit_or{}),
    .says = "__reduce_or_sync gives each lane of its mask the bitwise OR of their values.");
ROW("intrinsics.reduce.xor", check_reduction(ON_GPU(__reduce_xor_sync), std::bit_xor{}),
    .says = "__reduce_xor_sync gives each lane of its mask the bitwise XOR of their values.");
