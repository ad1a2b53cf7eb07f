#pragma once

#include "litmus.cuh"

#include <array>

// Runs a litmus test thousands of times in one launch, each run on locations of its own. No thread
// waits for another's flag: it pauses for a random time, and then plays its part once.
//
// A stage says where the threads of a run sit. It has a `scope`, its `shapes()`, and a `launch`.

namespace {

/// Where a location lies: in global memory, or in the shared memory of a role's block.
enum class Home : std::uint8_t { shared_of_first, shared_of_second, global };

/// Like next_line it is odd, and every spacing is even, so no x is another run's y.
inline constexpr unsigned far_away = (1U << 20U) + 38'049;

inline constexpr unsigned teams = 128; ///< a team is the block or blocks that share some runs
inline constexpr unsigned most_runs_of_a_team = 256;
inline constexpr unsigned most_runs = teams * most_runs_of_a_team;

/// One kind of stress.
struct Shape {
    const char* name{};
    unsigned warps{};      ///< of each role in a team
    unsigned lanes{};      ///< that play in each warp
    unsigned jitter{};     ///< the longest short pause, in cycles
    unsigned spacing = 64; ///< from one run's x to the next in global memory, in words
    unsigned distance = next_line;
    unsigned noisy_warps{}; ///< further ones, which congest a few lines of L2
    Home x = Home::global;
    Home y = Home::global;

    [[nodiscard]] __host__ __device__ unsigned runs() const { return teams * warps * lanes; }
};

struct Arena {
    Word locations[(32 * most_runs) + far_away];
    Word noise[32][32];
    Word arrivals[teams];
    Word zeros[most_runs];
    Outcome outcomes[most_runs];
};

/// The calling thread's place in a launch. Its x is the lane, and its y the warp within its role.
struct Seat {
    Shape shape{};
    Arena* arena{};
    unsigned seed{};
    unsigned team{};
    unsigned role{};

    [[nodiscard]] __device__ bool plays() const
    {
        return threadIdx.x < shape.lanes && threadIdx.y < shape.warps;
    }

    [[nodiscard]] __device__ unsigned run_in_team() const
    {
        return plays() ? (threadIdx.y * shape.lanes) + threadIdx.x : 0;
    }

    [[nodiscard]] __device__ unsigned run() const
    {
        return (team * shape.warps * shape.lanes) + run_in_team();
    }

    [[nodiscard]] __device__ Word* global_x() const
    {
        return &arena->locations[run() * shape.spacing];
    }

    [[nodiscard]] __device__ Word* global_y() const { return global_x() + shape.distance; }

    template <class Test>
    __device__ void play(Word* x, Word* y) const
    {
        if (plays()) {
            const unsigned warp = (((team * 4) + role) * 32) + threadIdx.y;
            // Short pauses catch a fence that does not wait, and long ones outlast one that does.
            const unsigned jitter = seed % 16 < 8 ? shape.jitter : 4 * shape.jitter;
            const unsigned delay = __umulhi(scramble(warp, seed), jitter);
            Test::play({role, x, y, &arena->outcomes[run()], &arena->zeros[run()], delay});
        } else if (threadIdx.y >= shape.warps) {
            for (unsigned word = 0; word < 4; ++word) {
                atomicAdd(&arena->noise[threadIdx.x][word], 1);
            }
        }
    }
};

/// A test writes no value above 3, so two bits hold each of an outcome's four.
inline constexpr unsigned outcome_codes = 256;

using Histogram = std::array<unsigned, outcome_codes>;

__device__ inline unsigned code_of(Outcome end)
{
    return min(end.r0, 3U) | (min(end.r1, 3U) << 2U) | (min(end.x, 3U) << 4U) |
           (min(end.y, 3U) << 6U);
}

inline Outcome outcome_of(unsigned code)
{
    return {code & 3U, (code >> 2U) & 3U, (code >> 4U) & 3U, code >> 6U};
}

/// Counts the outcomes of a launch, and clears its locations. A block has a thread for each code.
__global__ void collect(Shape shape, Arena* arena, unsigned* histogram)
{
    __shared__ unsigned counts[outcome_codes];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned run = (blockIdx.x * blockDim.x) + threadIdx.x; run < shape.runs();
         run += gridDim.x * blockDim.x) {
        Word* const x = &arena->locations[run * shape.spacing];
        const Outcome loaded = arena->outcomes[run];
        atomicAdd(&counts[code_of({loaded.r0, loaded.r1, *x, x[shape.distance]})], 1);
        *x = 0;
        x[shape.distance] = 0;
    }
    __syncthreads();
    if (counts[threadIdx.x] != 0) {
        atomicAdd(&histogram[threadIdx.x], counts[threadIdx.x]);
    }
}

/// A test, compiled for a stage.
struct Program {
    void (*launch)(const Shape&, Arena*, unsigned seed){};
    bool needs_global_memory{};
};

void run_shape(Program program, const Shape& shape, unsigned launches, Arena* arena,
               Histogram* histogram)
{
    if (program.needs_global_memory && shape.x != Home::global) {
        return;
    }
    for (unsigned seed = 0; seed < launches; ++seed) {
        program.launch(shape, arena, seed);
        collect<<<teams, outcome_codes>>>(shape, arena, reinterpret_cast<unsigned*>(histogram));
    }
}

Tally tally_of(const Histogram& histogram, Rule rule)
{
    Tally tally;
    for (unsigned code = 0; code < outcome_codes; ++code) {
        tally.add(rule, outcome_of(code), histogram.at(code));
    }
    return tally;
}

void check_programs(Program test, Program twin, Rule rule, const std::vector<Shape>& shapes,
                    unsigned launches)
{
    const DeviceArray<Arena> arena(1);
    const DeviceArray<Histogram> histograms(2 * shapes.size());
    Histogram* next = histograms;
    for (const Shape& shape : shapes) {
        REQUIRE(shape.runs() <= most_runs);
        REQUIRE((shape.runs() * shape.spacing) + shape.distance <=
                sizeof(Arena::locations) / sizeof(Word));
        run_shape(CONTROL(test, twin), shape, launches, arena, next++);
        run_shape(twin, shape, launches, arena, next++);
    }
    const std::vector<Histogram> counted = histograms.read();
    std::vector<Comparison> comparisons;
    comparisons.reserve(shapes.size());
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        comparisons.push_back({shapes[index].name, tally_of(counted[2 * index], rule),
                               tally_of(counted[(2 * index) + 1], rule)});
    }
    check_none_forbidden(comparisons);
}

template <class Stage, class Test, class Twin>
void check_litmus(unsigned launches)
{
    check_programs({Stage::template launch<Test>, Test::needs_global_memory},
                   {Stage::template launch<Twin>, Twin::needs_global_memory},
                   {Test::applies, Test::forbids}, Stage::shapes(), launches);
}

constexpr unsigned usual_launches = 16;

/// For a test of two locations. The twin has relaxed flags and no fence.
template <class Stage, template <Scope, Order, Access> class Test, Order order>
void check_order(unsigned launches = usual_launches)
{
    variant("weak data", [&] {
        check_litmus<Stage, Test<Stage::scope, order, Access::weak>,
                     Test<Stage::scope, Order::none, Access::weak>>(launches);
    });
    variant("relaxed data", [&] {
        check_litmus<Stage, Test<Stage::scope, order, Access::relaxed>,
                     Test<Stage::scope, Order::none, Access::relaxed>>(launches);
    });
}

/// For a test of one location.
template <class Stage, template <Scope, bool> class Test>
void check_location()
{
    check_litmus<Stage, Test<Stage::scope, true>, Test<Stage::scope, false>>(usual_launches);
}

} // namespace
