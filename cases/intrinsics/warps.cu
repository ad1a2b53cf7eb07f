#include "kit/kit.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <random>

namespace {

constexpr unsigned lanes = 32;
constexpr unsigned whole_warp = 0xFFFF'FFFF;

__host__ __device__ bool has_lane(unsigned mask, unsigned lane)
{
    return ((mask >> lane) & 1U) != 0;
}

/// The value whose bytes are the lowest of `bits`.
template <class Value>
__device__ Value from_bits(std::uint64_t bits)
{
    Value value{};
    memcpy(static_cast<void*>(&value), &bits, sizeof value);
    return value;
}

/// Calls `check` with a value of each type that both shuffles and matches take, as a variant.
void for_each_basic_type(auto check)
{
    variant("int", [&] { check(0); });
    variant("unsigned", [&] { check(0U); });
    variant("long", [&] { check(0L); });
    variant("unsigned long", [&] { check(0UL); });
    variant("long long", [&] { check(0LL); });
    variant("unsigned long long", [&] { check(0ULL); });
    variant("float", [&] { check(0.0F); });
    variant("double", [&] { check(0.0); });
}

enum class Shuffle : std::uint8_t { indexed, up, down, butterfly };

constexpr unsigned widths = 6; ///< 1, 2, 4, 8, 16 and 32

/// Lanes that lie `stride` apart share a mask. They shuffle by multiples of it, so none reads from
/// a lane outside its mask.
struct Teams {
    unsigned stride = 1;
    unsigned callers = whole_warp; ///< whole teams
};

/// Every byte tells the lane, and its place in the value.
__host__ __device__ std::uint64_t offer_of(unsigned lane)
{
    return 0xE0C0'A080'6040'2000 + (lane * 0x0101'0101'0101'0101ULL);
}

/// Block (x, y) shuffles by x + `skew` strides, at a width of 2^y. Other lanes than callers store
/// 0.
template <class Value>
__global__ void shuffle_lanes(Shuffle shuffle, Teams teams, unsigned skew, std::uint64_t* results)
{
    const unsigned lane = threadIdx.x;
    const unsigned mask = (whole_warp / ((1U << teams.stride) - 1)) << (lane % teams.stride);
    const unsigned distance = (blockIdx.x + skew) * teams.stride % lanes;
    const int width = 1 << blockIdx.y;
    std::uint64_t bits = 0;
    if (has_lane(teams.callers, lane)) {
        auto value = from_bits<Value>(offer_of(lane));
        if (shuffle == Shuffle::indexed) {
            value = __shfl_sync(mask, value, lane + distance, width);
        } else if (shuffle == Shuffle::up) {
            value = __shfl_up_sync(mask, value, distance, width);
        } else if (shuffle == Shuffle::down) {
            value = __shfl_down_sync(mask, value, distance, width);
        } else {
            value = __shfl_xor_sync(mask, value, distance, width);
        }
        memcpy(&bits, static_cast<const void*>(&value), sizeof value);
    }
    results[(((blockIdx.y * gridDim.x) + blockIdx.x) * lanes) + lane] = bits;
}

unsigned source_of(Shuffle shuffle, unsigned lane, unsigned distance, unsigned width)
{
    const unsigned place = lane % width;
    const unsigned first = lane - place;
    switch (shuffle) {
    case Shuffle::indexed:
        return first + ((place + distance) % width);
    case Shuffle::up:
        return distance <= place ? lane - distance : lane;
    case Shuffle::down:
        return place + distance < width ? lane + distance : lane;
    default:
        return (lane ^ distance) < first + width ? lane ^ distance : lane;
    }
}

/// Tries every distance at every width.
template <class Value>
void check_shuffle(Shuffle shuffle, Teams teams = {})
{
    constexpr std::uint64_t value_bits = ~std::uint64_t{0} >> (64 - (8 * sizeof(Value)));
    std::vector<std::uint64_t> expected;
    for (unsigned width = 1; width <= lanes; width *= 2) {
        for (unsigned distance = 0; distance < lanes; distance += teams.stride) {
            for (unsigned lane = 0; lane < lanes; ++lane) {
                const std::uint64_t offer = offer_of(source_of(shuffle, lane, distance, width));
                expected.push_back(has_lane(teams.callers, lane) ? offer & value_bits : 0);
            }
        }
    }
    const DeviceArray<std::uint64_t> results(expected.size());
    const dim3 grid{lanes / teams.stride, widths};
    shuffle_lanes<Value><<<grid, lanes>>>(shuffle, teams, CONTROL(0, 1), results);
    CHECK(mismatches(results.read(), expected) == 0);
}

void check_shuffled_types(Shuffle shuffle)
{
    for_each_basic_type([&](auto value) { check_shuffle<decltype(value)>(shuffle); });
    variant("__half", [&] { check_shuffle<__half>(shuffle); });
    variant("__half2", [&] { check_shuffle<__half2>(shuffle); });
    variant("__nv_bfloat16", [&] { check_shuffle<__nv_bfloat16>(shuffle); });
    variant("__nv_bfloat162", [&] { check_shuffle<__nv_bfloat162>(shuffle); });
}

void check_partial_shuffles(Shuffle shuffle)
{
    variant("the odd lanes", [&] { check_shuffle<int>(shuffle, {2, 0xAAAA'AAAA}); });
    variant("two masks at once", [&] { check_shuffle<double>(shuffle, {2, whole_warp}); });
    variant("three masks of eight", [&] { check_shuffle<int>(shuffle, {8, 0x4949'4949}); });
}

enum class Poll : std::uint8_t { all, any, ballot, match_any, match_all };

/// The lanes of `split` form one mask, and the rest another. Of a lane's opinion, bit 0 is its vote
/// and the lowest bit of its value, and bit 1 is the highest.
template <class Value>
__global__ void poll_lanes(Poll poll, unsigned split, const unsigned* opinions, unsigned* answers)
{
    constexpr unsigned top = (8 * sizeof(Value)) - 1;
    const unsigned thread = (blockIdx.x * lanes) + threadIdx.x;
    const unsigned mask = has_lane(split, threadIdx.x) ? split : ~split;
    const std::uint64_t opinion = opinions[thread];
    const int vote = static_cast<int>(opinion % 2);
    // The bit between them makes a real a normal number.
    const auto value =
        from_bits<Value>(((opinion / 2) << top) | (1ULL << (top - 1)) | (opinion % 2));
    if (poll == Poll::all) {
        answers[thread] = __all_sync(mask, vote) != 0 ? 1 : 0;
    } else if (poll == Poll::any) {
        answers[thread] = __any_sync(mask, vote) != 0 ? 1 : 0;
    } else if (poll == Poll::ballot) {
        answers[thread] = __ballot_sync(mask, vote) & mask;
    } else if (poll == Poll::match_any) {
        answers[thread] = __match_any_sync(mask, value);
    } else {
        int all_agree = 0;
        const unsigned matching = __match_all_sync(mask, value, &all_agree);
        answers[thread] = (all_agree != 0) == (matching != 0) ? matching : 0xBAD;
    }
}

/// Warps that agree, warps in which one lane dissents, and seeded ones.
std::vector<unsigned> opinions_of_warps()
{
    std::vector<unsigned> opinions;
    for (unsigned common = 0; common < 4; ++common) {
        opinions.insert(opinions.end(), lanes, common);
        for (const unsigned dissenter : {0, 9, 16, 31}) {
            for (const unsigned difference : {1, 2}) {
                opinions.insert(opinions.end(), lanes, common);
                opinions[opinions.size() - lanes + dissenter] ^= difference;
            }
        }
    }
    std::minstd_rand random{lanes}; // NOLINT(bugprone-random-generator-seed): the same in every run
    std::generate_n(std::back_inserter(opinions), 12 * lanes, [&] { return random() % 4; });
    return opinions;
}

unsigned poll_on_cpu(Poll poll, unsigned mask, const unsigned* warp, unsigned own)
{
    unsigned ayes = 0;
    unsigned alike = 0;
    for (unsigned lane = 0; lane < lanes; ++lane) {
        ayes |= (warp[lane] % 2) << lane;
        alike |= (warp[lane] == own ? 1U : 0U) << lane;
    }
    switch (poll) {
    case Poll::all:
        return (ayes & mask) == mask ? 1 : 0;
    case Poll::any:
        return (ayes & mask) != 0 ? 1 : 0;
    case Poll::ballot:
        return ayes & mask;
    case Poll::match_any:
        return alike & mask;
    default:
        return (alike & mask) == mask ? mask : 0;
    }
}

template <class Value>
void check_poll(Poll poll, unsigned split = whole_warp)
{
    const std::vector<unsigned> opinions = opinions_of_warps();
    std::vector<unsigned> expected(opinions.size());
    for (unsigned thread = 0; thread < opinions.size(); ++thread) {
        const unsigned lane = thread % lanes;
        expected[thread] = poll_on_cpu(poll, has_lane(split, lane) ? split : ~split,
                                       &opinions[thread - lane], opinions[thread]);
    }
    const DeviceArray<unsigned> given(CONTROL(opinions, std::vector<unsigned>(opinions.size())));
    const DeviceArray<unsigned> answers(opinions.size());
    poll_lanes<Value><<<opinions.size() / lanes, lanes>>>(poll, split, given, answers);
    CHECK(mismatches(answers.read(), expected) == 0);
}

void check_disjoint_polls(Poll poll)
{
    variant("halves", [&] { check_poll<int>(poll, 0x0000'FFFF); });
    variant("scattered lanes", [&] { check_poll<int>(poll, 0x4A00'0F01); });
    variant("one lane and the rest", [&] { check_poll<int>(poll, 0x8000'0000); });
}

void check_matched_types(Poll poll)
{
    for_each_basic_type([&](auto value) { check_poll<decltype(value)>(poll); });
}

__global__ void note_active_lanes(unsigned staying, unsigned* masks)
{
    if (!has_lane(staying, threadIdx.x)) {
        return;
    }
    masks[threadIdx.x] = __activemask();
}

} // namespace

TABLE(.sources = {guide("Warp Shuffle Functions")});
ROW("intrinsics.shuffle.indexed.types", check_shuffled_types(Shuffle::indexed),
    .says = "__shfl_sync brings each lane every bit of a value from a lane of its own choice, for "
            "each type and width.");
ROW("intrinsics.shuffle.up.types", check_shuffled_types(Shuffle::up),
    .says = "__shfl_up_sync moves every bit of a value, for each type and width.");
ROW("intrinsics.shuffle.down.types", check_shuffled_types(Shuffle::down),
    .says = "__shfl_down_sync moves every bit of a value, for each type and width.");
ROW("intrinsics.shuffle.xor.types", check_shuffled_types(Shuffle::butterfly),
    .says = "__shfl_xor_sync moves every bit of a value, for each type and width.");

TABLE(.sources = {guide("Warp Shuffle Functions")},
      .remark = "No lane reads from one outside its mask, which would give an undefined value.");
ROW("intrinsics.shuffle.indexed.partial-masks", check_partial_shuffles(Shuffle::indexed),
    .says = "Under a partial mask, __shfl_sync still names its source by its lane in the warp.");
ROW("intrinsics.shuffle.up.partial-masks", check_partial_shuffles(Shuffle::up),
    .says = "Under a partial mask, the distance of __shfl_up_sync counts the absent lanes too.");
ROW("intrinsics.shuffle.down.partial-masks", check_partial_shuffles(Shuffle::down),
    .says = "Under a partial mask, the distance of __shfl_down_sync counts the absent lanes too.");
ROW("intrinsics.shuffle.xor.partial-masks", check_partial_shuffles(Shuffle::butterfly),
    .says =
        "Under a partial mask, __shfl_xor_sync still pairs lanes by their numbers in the warp.");

TABLE(.sources = {guide("Warp Vote Functions")});
ROW("intrinsics.vote.all.disjoint-masks", check_disjoint_polls(Poll::all),
    .says = "When two parts of a warp call __all_sync with disjoint masks, each hears only its own "
            "lanes.");
ROW("intrinsics.vote.any.disjoint-masks", check_disjoint_polls(Poll::any),
    .says = "When two parts of a warp call __any_sync with disjoint masks, each hears only its own "
            "lanes.");
ROW("intrinsics.vote.ballot.disjoint-masks", check_disjoint_polls(Poll::ballot),
    .says = "When two parts of a warp call __ballot_sync with disjoint masks, each gets the votes "
            "of its own lanes.",
    .remark = "The bits of the other part, whose lanes may be active too, are not judged.");

TABLE(.sources = {guide("Warp Match Functions")});
ROW("intrinsics.match.any.disjoint-masks", check_disjoint_polls(Poll::match_any),
    .says = "When two parts of a warp call __match_any_sync with disjoint masks, no lane is "
            "matched with the other part.");
ROW("intrinsics.match.all.disjoint-masks", check_disjoint_polls(Poll::match_all),
    .says = "When two parts of a warp call __match_all_sync with disjoint masks, each compares "
            "only its own lanes.");
ROW("intrinsics.match.any.types", check_matched_types(Poll::match_any),
    .says = "For each of its types, __match_any_sync tells apart values that differ only in the "
            "highest or the lowest bit.");
ROW("intrinsics.match.all.types", check_matched_types(Poll::match_all),
    .says = "For each of its types, __match_all_sync notices one lane whose value differs only in "
            "the highest or the lowest bit.");

CLAIM("intrinsics.active-mask",
      .says = "__activemask has the bit of the calling lane, and none of a lane that has exited.",
      .sources = {guide("Warp Vote Functions")},
      .remark = "Which other lanes are active is not promised, since they need not run together.")
{
    for (const unsigned staying : {0x0000'FFFFU, 0x4A00'0F01U, 0x8000'0000U}) {
        const DeviceArray<unsigned> masks(lanes);
        note_active_lanes<<<1, lanes>>>(CONTROL(staying, ~staying), masks);
        const std::vector<unsigned> seen = masks.read();
        unsigned see_themselves = 0;
        unsigned seen_by_any = 0;
        for (unsigned lane = 0; lane < lanes; ++lane) {
            see_themselves |= seen[lane] & (1U << lane);
            seen_by_any |= seen[lane];
        }
        CHECK(see_themselves == staying);
        CHECK((seen_by_any & ~staying) == 0);
    }
}
