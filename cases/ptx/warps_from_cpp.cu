#include "kit/kit.hpp"

#include <cstdint>

// How two values of one narrow type are combined, for both the host's compiler and nvcc.
#define COMBINE(...) [] __host__ __device__(int a, int b) { return __VA_ARGS__; }

namespace {

constexpr unsigned warp_size = 32;

enum class Shuffle : std::uint8_t { butterfly, down, up };

/// The lane whose value a lane receives. At the warp's ends that is its own.
unsigned source_lane(Shuffle shuffle, unsigned lane, unsigned distance)
{
    if (shuffle == Shuffle::butterfly) {
        return lane ^ distance;
    }
    const unsigned source = shuffle == Shuffle::down ? lane + distance : lane - distance;
    return source < warp_size ? source : lane;
}

template <Shuffle shuffle, class Value, class Combine>
__global__ void fold_warps(Combine combine, const Value* values, int* results)
{
    const unsigned at = (blockIdx.x * warp_size) + threadIdx.x;
    Value value = values[at];
    for (unsigned distance = 1; distance < warp_size; distance *= 2) {
        Value other{};
        if constexpr (shuffle == Shuffle::butterfly) {
            other = __shfl_xor_sync(~0U, value, distance);
        } else if constexpr (shuffle == Shuffle::down) {
            other = __shfl_down_sync(~0U, value, distance);
        } else {
            other = __shfl_up_sync(~0U, value, distance);
        }
        value = static_cast<Value>(combine(value, other));
    }
    results[at] = value; // NOLINT(*-signed-char-misuse): the sign is what is tested
}

template <Shuffle shuffle, class Value, class Combine>
void check_fold_of(Combine combine)
{
    constexpr unsigned warps = 256;
    constexpr unsigned sign = 1U << ((8 * sizeof(Value)) - 1);
    constexpr std::array edges{0U, 1U, ~0U, sign - 1, sign, sign + 1};
    std::vector<Value> values;
    for (unsigned at = 0; at < warps * warp_size; ++at) {
        const unsigned mixed = at * 2'654'435'761U >> 11;
        values.push_back(
            static_cast<Value>(mixed % 5 == 0 ? edges.at(mixed % edges.size()) : mixed));
    }
    const DeviceArray<int> results(values.size());
    fold_warps<shuffle>
        <<<warps, warp_size>>>(combine, DeviceArray<Value>(values).data(), results.data());

    for (unsigned distance = 1; distance < CONTROL(warp_size, warp_size / 2); distance *= 2) {
        const std::vector<Value> before = values;
        for (unsigned at = 0; at < values.size(); ++at) {
            const unsigned lane = at % warp_size;
            const Value other = before[at - lane + source_lane(shuffle, lane, distance)];
            values[at] = static_cast<Value>(combine(before[at], other));
        }
    }
    CHECK(mismatches(results.read(), values) == 0);
}

template <Shuffle shuffle>
void check_fold(auto combine)
{
    variant("int8_t", [&] { check_fold_of<shuffle, int8_t>(combine); });
    variant("uint8_t", [&] { check_fold_of<shuffle, uint8_t>(combine); });
    variant("int16_t", [&] { check_fold_of<shuffle, int16_t>(combine); });
    variant("uint16_t", [&] { check_fold_of<shuffle, uint16_t>(combine); });
}

} // namespace

TABLE(.sources = {guide("Warp Shuffle Functions")},
      .remark = "The host's compiler gives the expected values, with the shuffles done on arrays.",
      .shares_gpu = true);
ROW("ptx.cpp.warp-sum", check_fold<Shuffle::butterfly>(COMBINE(a + b)),
    .says = "A sum of narrow integers over a warp by __shfl_xor_sync wraps round as on the host.");
ROW("ptx.cpp.warp-min", check_fold<Shuffle::down>(COMBINE(a < b ? a : b)),
    .says = "The least of a warp's narrow integers by __shfl_down_sync is as on the host.");
ROW("ptx.cpp.warp-largest-size",
    check_fold<Shuffle::butterfly>(COMBINE((a < 0 ? -a : a) > (b < 0 ? -b : b) ? a : b)),
    .says = "The narrow integer of the largest absolute value in a warp is found as on the host.");
ROW("ptx.cpp.warp-scan", check_fold<Shuffle::up>(COMBINE(a - b)),
    .says = "Running differences of narrow integers by __shfl_up_sync are as on the host.");
