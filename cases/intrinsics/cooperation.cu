#include "kit/kit.hpp"

namespace {

constexpr unsigned whole_warp = 0xFFFF'FFFF;

/// Which lanes say yes, or take part.
constexpr auto lane_patterns =
    std::to_array<unsigned>({0, 1, 0x8000'0000, 0x5A5A'0FF1, 0x7FFF'FFFF, whole_warp});

__host__ __device__ bool has_lane(unsigned lanes, unsigned lane)
{
    return ((lanes >> lane) & 1U) != 0;
}

enum class Poll : std::uint8_t { all, any, ballot, match_any, match_all };

/// The lanes outside `members` answer 0.
__global__ void poll_warp(Poll poll, unsigned members, unsigned ayes, unsigned* answers)
{
    if (!has_lane(members, threadIdx.x)) {
        return;
    }
    const int predicate = has_lane(ayes, threadIdx.x) ? -2 : 0; // true is anything but 0
    const long long value = predicate * (1LL << 32U);           // differs in the upper half alone
    unsigned& answer = answers[threadIdx.x];
    if (poll == Poll::all) {
        answer = __all_sync(members, predicate) != 0 ? 1 : 0;
    } else if (poll == Poll::any) {
        answer = __any_sync(members, predicate) != 0 ? 1 : 0;
    } else if (poll == Poll::ballot) {
        answer = __ballot_sync(members, predicate);
    } else if (poll == Poll::match_any) {
        answer = __match_any_sync(members, value);
    } else {
        int all_agree = 0;
        const unsigned lanes = __match_all_sync(members, value, &all_agree);
        answer = (all_agree != 0) == (lanes != 0) ? lanes : 0xBAD;
    }
}

/// `on_cpu` takes the members, those of them who say yes, and a lane.
void check_poll(Poll poll, unsigned (*on_cpu)(unsigned, unsigned, unsigned))
{
    for (const unsigned members : {whole_warp, 0x4A00'0F01U}) {
        variant(members == whole_warp ? "the whole warp" : "some lanes", [&] {
            const DeviceArray<unsigned> answers(32);
            for (const unsigned ayes : lane_patterns) {
                poll_warp<<<1, 32>>>(poll, members, CONTROL(ayes, ayes >> 1U), answers);
                std::vector<unsigned> expected(32);
                for (unsigned lane = 0; lane < 32; ++lane) {
                    expected[lane] =
                        has_lane(members, lane) ? on_cpu(members, members & ayes, lane) : 0;
                }
                CHECK(mismatches(answers.read(), expected) == 0);
            }
        });
    }
}

enum class Shuffle : std::uint8_t { indexed, up, down, butterfly };

/// Each lane offers its number in both halves of 64 bits, and notes the one that it gets.
__global__ void shuffle_lanes(Shuffle shuffle, int operand, int width, int* sources)
{
    constexpr long long both_halves = 0x1'0000'0001;
    long long value = threadIdx.x * both_halves;
    if (shuffle == Shuffle::indexed) {
        value = __shfl_sync(whole_warp, value, operand, width);
    } else if (shuffle == Shuffle::up) {
        value = __shfl_up_sync(whole_warp, value, operand, width);
    } else if (shuffle == Shuffle::down) {
        value = __shfl_down_sync(whole_warp, value, operand, width);
    } else {
        value = __shfl_xor_sync(whole_warp, value, operand, width);
    }
    sources[threadIdx.x] = value % both_halves == 0 ? static_cast<int>(value / both_halves) : -1;
}

/// `source_of` takes a lane, the operand and the width.
void check_shuffle(Shuffle shuffle, const std::vector<int>& operands,
                   int (*source_of)(int, int, int))
{
    const DeviceArray<int> sources(32);
    std::size_t wrong_lanes = 0;
    for (const int width : {2, 8, 32}) {
        for (const int operand : operands) {
            shuffle_lanes<<<1, 32>>>(shuffle, CONTROL(operand, operand ^ 1), width, sources);
            std::vector<int> expected = ramp(32, 0);
            for (int& lane : expected) {
                lane = source_of(lane, operand, width);
            }
            wrong_lanes += mismatches(sources.read(), expected);
        }
    }
    CHECK(wrong_lanes == 0);
}

int lane_below(int lane, int delta, int width)
{
    return lane % width >= delta ? lane - delta : lane;
}

int lane_above(int lane, int delta, int width)
{
    return (lane % width) + delta < width ? lane + delta : lane;
}

enum class Tally : std::uint8_t { count, all, any };

/// The last `ayes` threads say yes.
__global__ void tally_block(Tally tally, unsigned ayes, int* answers)
{
    const int predicate = threadIdx.x + ayes >= blockDim.x ? -2 : 0;
    if (tally == Tally::count) {
        answers[threadIdx.x] = __syncthreads_count(predicate);
    } else if (tally == Tally::all) {
        answers[threadIdx.x] = __syncthreads_and(predicate) != 0 ? 1 : 0;
    } else {
        answers[threadIdx.x] = __syncthreads_or(predicate) != 0 ? 1 : 0;
    }
}

/// In a block of 1000 threads, whose last warp is not full.
void check_tally(Tally tally, int (*on_cpu)(int ayes))
{
    const DeviceArray<int> answers(1000);
    for (const int ayes : {0, 1, 333, 999, 1000}) {
        variant(text(ayes, " of 1000"), [&] {
            tally_block<<<1, 1000>>>(tally, CONTROL(ayes, ayes / 2), answers);
            CHECK(mismatches(answers.read(), std::vector(1000, on_cpu(ayes))) == 0);
        });
    }
}

/// The odd lanes are late, and each lane reads its neighbour's slot.
__global__ void swap_with_neighbour(bool stores, int* seen)
{
    __shared__ int slots[32];
    slots[threadIdx.x] = -1;
    __syncthreads();
    spin_microseconds(threadIdx.x % 2 == 1 ? 20 : 0);
    if (stores) {
        slots[threadIdx.x] = threadIdx.x ^ 1U;
    }
    __syncwarp();
    seen[threadIdx.x] = slots[threadIdx.x ^ 1U];
}

} // namespace

CLAIM("intrinsics.vote-all",
      .says = "__all_sync tells every lane of its mask whether the predicate holds for "
              "all of them.",
      .sources = {guide("Warp Vote Functions")})
{
    check_poll(Poll::all, [](unsigned members, unsigned ayes, unsigned /*lane*/) {
        return ayes == members ? 1U : 0U;
    });
}

CLAIM("intrinsics.vote-any",
      .says = "__any_sync tells every lane of its mask whether the predicate holds for "
              "any of them.",
      .sources = {guide("Warp Vote Functions")})
{
    check_poll(Poll::any, [](unsigned /*members*/, unsigned ayes, unsigned /*lane*/) {
        return ayes != 0 ? 1U : 0U;
    });
}

CLAIM("intrinsics.vote-ballot",
      .says = "__ballot_sync sets the bit of each lane of its mask for which the predicate holds.",
      .sources = {guide("Warp Vote Functions")})
{
    check_poll(Poll::ballot,
               [](unsigned /*members*/, unsigned ayes, unsigned /*lane*/) { return ayes; });
}

CLAIM("intrinsics.match-any",
      .says = "__match_any_sync gives each lane the lanes of its mask that hold the same value.",
      .sources = {guide("Warp Match Functions")})
{
    check_poll(Poll::match_any, [](unsigned members, unsigned ayes, unsigned lane) {
        return has_lane(ayes, lane) ? ayes : members & ~ayes;
    });
}

CLAIM("intrinsics.match-all",
      .says =
          "__match_all_sync gives its mask and true if all those lanes hold one value, and else 0 "
          "and false.",
      .sources = {guide("Warp Match Functions")})
{
    check_poll(Poll::match_all, [](unsigned members, unsigned ayes, unsigned /*lane*/) {
        return ayes == 0 || ayes == members ? members : 0U;
    });
}

CLAIM("intrinsics.shuffle-indexed",
      .says = "__shfl_sync reads the given lane of the caller's group, counting modulo the width.",
      .sources = {guide("Warp Shuffle Functions")})
{
    check_shuffle(Shuffle::indexed, {0, 5, 31, 37, -1}, [](int lane, int source, int width) {
        return (lane - (lane % width)) + (((source % width) + width) % width);
    });
}

CLAIM("intrinsics.shuffle-up",
      .says = "__shfl_up_sync reads a lower lane, and a lane with none that low in its group keeps "
              "its own value.",
      .sources = {guide("Warp Shuffle Functions")})
{
    check_shuffle(Shuffle::up, {0, 1, 5, 31}, lane_below);
}

CLAIM("intrinsics.shuffle-down",
      .says = "__shfl_down_sync reads a higher lane, and a lane with none that high in its group "
              "keeps its own value.",
      .sources = {guide("Warp Shuffle Functions")})
{
    check_shuffle(Shuffle::down, {0, 1, 5, 31}, lane_above);
}

CLAIM("intrinsics.shuffle-never-wraps",
      .says = "A shuffle up or down by more than a warp's length leaves every lane its own value.",
      .sources = {guide("Warp Shuffle Functions")},
      .remark = "The guide says that the source lane does not wrap, and sets no limit to the "
                "distance.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The guide only implies this. The distance itself wraps at 32, "
                                "so a shuffle by 33 moves values as a shuffle by 1 does.",
                  .seen = {{"up by 33"}, {"down by 33"}}}})
{
    variant("up by 33", [] { check_shuffle(Shuffle::up, {33}, lane_below); });
    variant("down by 33", [] { check_shuffle(Shuffle::down, {33}, lane_above); });
    const DeviceArray<int> sources(32);
    shuffle_lanes<<<1, 32>>>(Shuffle::down, 33, 32, sources);
    observe("the lane that lane 0 reads", sources.read().front());
}

CLAIM("intrinsics.shuffle-xor",
      .says = "__shfl_xor_sync reads the lane whose number differs in the given bits, unless that "
              "lies in a later group.",
      .sources = {guide("Warp Shuffle Functions")}, .quick = true)
{
    check_shuffle(Shuffle::butterfly, {1, 5, 16, 31}, [](int lane, int bits, int width) {
        return (lane ^ bits) / width <= lane / width ? lane ^ bits : lane;
    });
}

CLAIM("intrinsics.syncwarp-orders-memory",
      .says = "What a lane stores before __syncwarp, the other lanes read after it.",
      .sources = {guide("Synchronization Functions")})
{
    const DeviceArray<int> seen(32);
    const bool stores = CONTROL(true, false);
    swap_with_neighbour<<<1, 32>>>(stores, seen);
    CHECK(seen.read() == ramp(32, 0));
}

CLAIM("intrinsics.syncthreads-count",
      .says = "__syncthreads_count tells every thread for how many in the block the "
              "predicate holds.",
      .sources = {guide("Synchronization Functions")})
{
    check_tally(Tally::count, [](int ayes) { return ayes; });
}

CLAIM("intrinsics.syncthreads-and",
      .says = "__syncthreads_and tells every thread whether the predicate holds for the "
              "whole block.",
      .sources = {guide("Synchronization Functions")})
{
    check_tally(Tally::all, [](int ayes) { return ayes == 1000 ? 1 : 0; });
}

CLAIM("intrinsics.syncthreads-or",
      .says = "__syncthreads_or tells every thread whether the predicate holds for any in "
              "the block.",
      .sources = {guide("Synchronization Functions")})
{
    check_tally(Tally::any, [](int ayes) { return ayes > 0 ? 1 : 0; });
}
