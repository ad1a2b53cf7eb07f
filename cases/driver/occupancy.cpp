#include "launch_samples.hpp"

namespace {

/// Few registers, and no shared memory.
CUfunction light_function()
{
    return function_of(storing(nullptr, 7));
}

int occupancy_with_flags(CUfunction function, int threads, std::size_t shared_bytes, unsigned flags)
{
    int blocks = -2;
    CHECK_SUCCEEDS(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, threads,
                                                                        shared_bytes, flags));
    return blocks;
}

std::size_t available_shared(CUfunction function, int blocks)
{
    std::size_t bytes = 0;
    CHECK_SUCCEEDS(cuOccupancyAvailableDynamicSMemPerBlock(&bytes, function, blocks, 32));
    return bytes;
}

struct Question {
    CUfunction function = light_function();
    CUoccupancyB2DSize bytes_for_block{};
    std::size_t bytes{};
    int limit{};
};

struct Suggestion {
    int grid = -1;
    int threads = -1;
};

Suggestion suggested(const Question& asked)
{
    Suggestion answer;
    CHECK_SUCCEEDS(cuOccupancyMaxPotentialBlockSize(&answer.grid, &answer.threads, asked.function,
                                                    asked.bytes_for_block, asked.bytes,
                                                    asked.limit));
    return answer;
}

Suggestion suggested_with_flags(const Question& asked, unsigned flags = CU_OCCUPANCY_DEFAULT)
{
    Suggestion answer;
    CHECK_SUCCEEDS(cuOccupancyMaxPotentialBlockSizeWithFlags(&answer.grid, &answer.threads,
                                                             asked.function, asked.bytes_for_block,
                                                             asked.bytes, asked.limit, flags));
    return answer;
}

/// Tries every whole number of warps. The best has the most resident threads, in the fewest blocks.
void check_is_best(const Suggestion& answer, const Question& asked)
{
    const Unbroken set_up;
    const int limit =
        asked.limit > 0
            ? asked.limit
            : driver_function_attribute(asked.function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    int best_threads = 0;
    int best_blocks = 0;
    for (int threads = 32; threads <= limit; threads += 32) {
        const std::size_t bytes =
            asked.bytes_for_block != nullptr ? asked.bytes_for_block(threads) : asked.bytes;
        const int blocks = driver_occupancy(asked.function, threads, bytes);
        if (blocks * threads >= best_blocks * best_threads) {
            best_threads = threads;
            best_blocks = blocks;
        }
    }
    CHECK(answer.threads == best_threads);
    CHECK(answer.grid == best_blocks * device_attribute(cudaDevAttrMultiProcessorCount));
}

void check_suggestions(const Question& asked)
{
    variant("without flags", [&] { check_is_best(suggested(asked), asked); });
    variant("with the default flag", [&] { check_is_best(suggested_with_flags(asked), asked); });
}

void check_suggestions_for(const char* kernel)
{
    const LaunchSamples samples;
    check_suggestions({.function = samples[kernel]});
}

std::size_t bytes_per_thread_200(int threads)
{
    return static_cast<std::size_t>(threads) * 200;
}

} // namespace

CLAIM("driver.occupancy.blocks",
      .says = "cuOccupancyMaxActiveBlocksPerMultiprocessor gives as many blocks as the scarcest "
              "resource of a multiprocessor allows.",
      .sources = {reference("cuOccupancyMaxActiveBlocksPerMultiprocessor")},
      .remark = "The sizes are far enough from any boundary that rounding them up changes nothing.",
      .compiles = build_launch_samples)
{
    variant("blocks", [] {
        CHECK(driver_occupancy(light_function(), 32) ==
              device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
    });
    variant("threads, in whole warps", [] {
        const int warps = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 32;
        CHECK(driver_occupancy(light_function(), 257) == warps / 9);
    });
    variant("shared memory", [] {
        constexpr int bytes = 29 * KiB;
        const int each = bytes + device_attribute(cudaDevAttrReservedSharedMemoryPerBlock);
        CHECK(driver_occupancy(light_function(), 32, bytes) ==
              device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / each);
    });
    variant("registers", [] {
        const LaunchSamples samples;
        CUfunction function = samples["with_many_registers"];
        const int each = 256 * driver_function_attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
        CHECK(driver_occupancy(function, 256) ==
              device_attribute(cudaDevAttrMaxRegistersPerMultiprocessor) / each);
    });
}

CLAIM("driver.occupancy.flags",
      .says = "cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags takes its two flags and no "
              "other, and answers as the query without flags does.",
      .sources = {reference("cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags")},
      .remark = "Forbidding to turn caching off can only make an answer 0, and only where caching "
                "limits occupancy.")
{
    const auto check_agrees = [](unsigned flags) {
        for (const std::size_t bytes : {KiB, 30 * KiB}) {
            CHECK(occupancy_with_flags(light_function(), 128, bytes, flags) ==
                  driver_occupancy(light_function(), 128, bytes));
        }
    };
    variant("the default", [&] { check_agrees(CU_OCCUPANCY_DEFAULT); });
    variant("caching stays on", [&] { check_agrees(CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE); });
    variant("an unknown flag", [] {
        int blocks = -1;
        check_any_error(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, light_function(), 128, 0, 0x80));
    });
}

TABLE(.sources = {reference("cuOccupancyMaxPotentialBlockSize"),
                  reference("cuOccupancyMaxPotentialBlockSizeWithFlags")});
ROW("driver.occupancy.suggestion", check_suggestions({}),
    .says = "cuOccupancyMaxPotentialBlockSize suggests the most active warps in the fewest blocks, "
            "and a grid that fills the device with them.");
ROW("driver.occupancy.suggestion-within-limit", check_suggestions({.limit = 320}),
    .says = "cuOccupancyMaxPotentialBlockSize suggests the best block size within the limit that "
            "it is given.");
ROW("driver.occupancy.suggestion-within-launch-bounds", check_suggestions_for("bounded_to_96"),
    .says = "With a limit of 0, cuOccupancyMaxPotentialBlockSize keeps to the block size that the "
            "function allows.",
    .compiles = build_launch_samples);
ROW("driver.occupancy.suggestion-for-fixed-shared",
    check_suggestions({.bytes = 40 * KiB, .limit = 128}),
    .says = "cuOccupancyMaxPotentialBlockSize allows for dynamic shared memory that is the same "
            "for any block size.");
ROW("driver.occupancy.suggestion-for-variable-shared",
    check_suggestions({.bytes_for_block = bytes_per_thread_200, .bytes = 47 * KiB}),
    .says = "Given a function from block size to shared memory, cuOccupancyMaxPotentialBlockSize "
            "uses that and ignores the fixed size.");

CLAIM("driver.occupancy.suggestion-flags",
      .says = "cuOccupancyMaxPotentialBlockSizeWithFlags takes "
              "CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, and refuses an unknown flag.",
      .sources = {reference("cuOccupancyMaxPotentialBlockSizeWithFlags")},
      .remark = "The flag can cost occupancy only where caching limits it.")
{
    variant("caching stays on", [] {
        check_is_best(suggested_with_flags({}, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE), {});
    });
    variant("an unknown flag", [] {
        Suggestion answer;
        check_any_error(cuOccupancyMaxPotentialBlockSizeWithFlags(
            &answer.grid, &answer.threads, light_function(), nullptr, 0, 0, 0x80));
    });
}

CLAIM(
    "driver.occupancy.available-shared-fits",
    .says = "With the dynamic shared size that cuOccupancyAvailableDynamicSMemPerBlock gives for "
            "N blocks, N blocks fit on a multiprocessor.",
    .sources = {reference("cuOccupancyAvailableDynamicSMemPerBlock")},
    .errata = {
        {.when = {driver_cuda < "13.2", attribute(cudaDevAttrReservedSharedMemoryPerBlock) > 0},
         .kind = ErratumKind::fault,
         .cause = "reserved-shared-forgotten",
         .correction =
             "cuOccupancyAvailableDynamicSMemPerBlock gives more bytes than fit. It leaves out the "
             "shared memory that the driver reserves for each block, which libcuda 595 subtracts.",
         .seen = {{"N = 8"}, {"N = 16"}}}})
{
    for (const int blocks : {1, 8, 16}) {
        variant(text("N = ", blocks), [&] {
            const std::size_t bytes = available_shared(light_function(), blocks);
            observe("bytes", bytes);
            CHECK(bytes > 0U);
            CHECK(driver_occupancy(light_function(), 32, bytes) >= blocks);
        });
    }
}

CLAIM("driver.occupancy.available-shared-is-most",
      .says = "With more dynamic shared memory than cuOccupancyAvailableDynamicSMemPerBlock gives "
              "for N blocks, fewer than N fit on a multiprocessor.",
      .sources = {reference("cuOccupancyAvailableDynamicSMemPerBlock")})
{
    for (const int blocks : {1, 8, 16}) {
        variant(text("N = ", blocks), [&] {
            const std::size_t bytes = available_shared(light_function(), blocks);
            CHECK(driver_occupancy(light_function(), 32, bytes + 1) < blocks);
        });
    }
}

CLAIM("driver.occupancy.contextless-kernel",
      .says = "Each occupancy query about blocks answers for a CUkernel as it does for the same "
              "code as a CUfunction.",
      .sources = {reference("cuOccupancyMaxActiveBlocksPerMultiprocessor"),
                  reference("cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"),
                  reference("cuOccupancyMaxPotentialBlockSize"),
                  reference("cuOccupancyMaxPotentialBlockSizeWithFlags"),
                  reference("cuOccupancyAvailableDynamicSMemPerBlock")},
      .compiles = build_launch_samples)
{
    const LaunchSamples functions;
    const ContextlessLaunchSamples kernels;
    const auto check_same = [&](const char* name, const auto& query) {
        variant(name, [&] {
            const auto for_kernel = query(kernels["with_static_shared"]);
            const Unbroken set_up;
            CHECK(for_kernel == query(functions["with_static_shared"]));
        });
    };
    check_same("blocks", [](CUfunction f) { return driver_occupancy(f, 32, 8 * KiB); });
    check_same("blocks, with flags",
               [](CUfunction f) { return occupancy_with_flags(f, 32, 8 * KiB, 0); });
    check_same("a suggestion", [](CUfunction f) { return suggested({f}).threads; });
    check_same("a suggestion, with flags",
               [](CUfunction f) { return suggested_with_flags({f}).threads; });
    check_same("shared memory", [](CUfunction f) { return available_shared(f, 8); });
}
