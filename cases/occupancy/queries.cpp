#include "predictions.hpp"

namespace {

cudaError_t predict_with_flags(int* blocks, std::size_t shared_bytes, unsigned flags)
{
    return cleared(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, light_kernel(), 128, shared_bytes, flags));
}

std::size_t available_shared(int blocks)
{
    return OUTPUT_OF(std::size_t,
                     cudaOccupancyAvailableDynamicSMemPerBlock(&out, light_kernel(), blocks, 32));
}

} // namespace

CLAIM("occupancy.none-if-unlaunchable",
      .says = "The occupancy of a block that could not be launched is 0.",
      .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessor")},
      .remark = "Implied: no such block can ever be active.",
      .errata = {
          {.kind = ErratumKind::implied,
           .cause = "shared-size-truncated",
           .correction = "The reference only implies this. For 4 GiB of shared memory the answer "
                         "is that for none, as if only the low 32 bits of the size were read.",
           .seen = {{"4 GiB of shared memory"}}}})
{
    const auto check_none = [](int threads, std::size_t shared_bytes) {
        int blocks = -1;
        observe("result", cleared(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                              &blocks, light_kernel(), threads, shared_bytes)));
        CHECK(blocks == 0);
    };
    variant("too many threads",
            [&] { check_none(device_attribute(cudaDevAttrMaxThreadsPerBlock) + 1, 0); });
    variant("more shared memory than the kernel allows", [&] { check_none(32, 49 * KiB); });
    variant("more shared memory than the device has", [&] { check_none(32, 16 * MiB); });
    variant("4 GiB of shared memory", [&] { check_none(32, 4096 * MiB); });
}

CLAIM(
    "occupancy.block-size-must-be-positive",
    .says =
        "The occupancy query fails with cudaErrorInvalidValue for a block of no threads, or fewer.",
    .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessor")},
    .remark = "Implied: the code is listed, without its causes.")
{
    for (const int threads : {0, -1}) {
        variant(text(threads), [&] {
            int blocks = -1;
            CHECK_FAILS(
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, light_kernel(), threads, 0),
                cudaErrorInvalidValue);
        });
    }
}

CLAIM("occupancy.default-flag",
      .says =
          "With cudaOccupancyDefault, the occupancy query with flags agrees with the one without.",
      .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags")})
{
    for (const std::size_t bytes : {KiB, 30 * KiB}) {
        variant(size_name(bytes), [&] {
            int blocks = -1;
            CHECK(predict_with_flags(&blocks, bytes, cudaOccupancyDefault) == cudaSuccess);
            CHECK(blocks == predicted_blocks(light_kernel(), 128, bytes));
        });
    }
}

CLAIM("occupancy.valid-flags",
      .says = "The occupancy query accepts cudaOccupancyDisableCachingOverride, and fails with "
              "cudaErrorInvalidValue for an unknown flag.",
      .sources = {reference("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags")},
      .remark = "The flag can only turn an answer into 0, and only where caching limits occupancy.")
{
    int blocks = -1;
    variant("the flag", [&] {
        CHECK(predict_with_flags(&blocks, 0, cudaOccupancyDisableCachingOverride) == cudaSuccess);
        CHECK(blocks == predicted_blocks(light_kernel(), 128));
    });
    variant("an unknown flag",
            [&] { CHECK(predict_with_flags(&blocks, 0, 0x80) == cudaErrorInvalidValue); });
}

CLAIM("occupancy.available-shared-fits",
      .says = "With the dynamic shared size that is available for N blocks, N blocks fit on a "
              "multiprocessor.",
      .sources = {reference("cudaOccupancyAvailableDynamicSMemPerBlock")},
      .errata = {
          {.when = {driver_cuda < "13.2", attribute(cudaDevAttrReservedSharedMemoryPerBlock) > 0},
           .kind = ErratumKind::fault,
           .cause = "reserved-shared-forgotten",
           .correction = "cudaOccupancyAvailableDynamicSMemPerBlock gives more bytes than fit. It "
                         "leaves out the shared memory that the driver reserves for each block, so "
                         "fewer blocks fit: 7 for 8 on an H100. Subtract "
                         "cudaDevAttrReservedSharedMemoryPerBlock, which libcuda 595 does itself.",
           .seen = {{"N = 8"}, {"N = 16"}}}})
{
    for (const int blocks : {1, 8, 16}) {
        variant(text("N = ", blocks), [&] {
            const std::size_t bytes = available_shared(blocks);
            observe("bytes", bytes);
            CHECK(predicted_blocks(light_kernel(), 32, bytes) >= blocks);
        });
    }
    variant("N = 8, less the reserved shared memory", [] {
        const auto reserved =
            static_cast<std::size_t>(device_attribute(cudaDevAttrReservedSharedMemoryPerBlock));
        CHECK(predicted_blocks(light_kernel(), 32, available_shared(8) - reserved) >= 8);
    });
}

CLAIM("occupancy.available-shared-is-most",
      .says = "With more than the dynamic shared size that is available for N blocks, fewer than N "
              "fit on a multiprocessor.",
      .sources = {reference("cudaOccupancyAvailableDynamicSMemPerBlock")},
      .remark = "This bounds the answer from below, and occupancy.available-shared-fits from "
                "above. Only where both hold is it exact.")
{
    for (const int blocks : {1, 8, 16}) {
        variant(text("N = ", blocks), [&] {
            const std::size_t bytes = available_shared(blocks);
            CHECK(predicted_blocks(light_kernel(), 32, bytes + 1) < blocks);
        });
    }
}

CLAIM("occupancy.available-shared-for-impossible-count",
      .says = "Asking how much shared memory is available for a number of blocks that can never "
              "fit fails with cudaErrorInvalidValue.",
      .sources = {reference("cudaOccupancyAvailableDynamicSMemPerBlock")},
      .remark = "Implied: the code is listed, and no size would be a true answer.")
{
    const auto check_refused = [](int blocks, int threads) {
        std::size_t bytes = 0;
        CHECK_FAILS(
            cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, light_kernel(), blocks, threads),
            cudaErrorInvalidValue);
    };
    variant("too many blocks", [&] {
        check_refused(device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor) + 1, 32);
    });
    variant("too many threads", [&] { check_refused(8, 1024); });
}

CLAIM("occupancy.suggested-block-size",
      .says = "cudaOccupancyMaxPotentialBlockSize suggests the most active warps in the fewest "
              "blocks, and a grid that fills the device with them.",
      .sources = {reference_type("cudaOccupancyMaxPotentialBlockSize"),
                  reference_type("cudaOccupancyMaxPotentialBlockSizeWithFlags")},
      .about = {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"})
{
    constexpr std::size_t bytes = 40 * KiB;
    const int limit = device_attribute(cudaDevAttrMaxThreadsPerBlock);
    BlockSuggestion suggestion;
    variant("without flags", [&] {
        MUST(cudaOccupancyMaxPotentialBlockSize(&suggestion.grid, &suggestion.threads,
                                                light_kernel()));
        check_best_suggestion(suggestion, light_kernel(), limit,
                              [](int /*threads*/) { return 0U; });
    });
    variant("with the default flag, and shared memory", [&] {
        MUST(cudaOccupancyMaxPotentialBlockSizeWithFlags(
            &suggestion.grid, &suggestion.threads, light_kernel(), bytes, 0, cudaOccupancyDefault));
        check_best_suggestion(suggestion, light_kernel(), limit,
                              [&](int /*threads*/) { return bytes; });
    });
}

CLAIM("occupancy.suggestion-within-limit",
      .says = "cudaOccupancyMaxPotentialBlockSize suggests the best block size within the limit "
              "that it is given.",
      .sources = {reference_type("cudaOccupancyMaxPotentialBlockSize")},
      .about = {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"})
{
    for (const int limit : {64, 320, 700}) {
        variant(text(limit, " threads"), [&] {
            BlockSuggestion suggestion;
            MUST(cudaOccupancyMaxPotentialBlockSize(&suggestion.grid, &suggestion.threads,
                                                    light_kernel(), 0, limit));
            check_best_suggestion(suggestion, light_kernel(), limit,
                                  [](int /*threads*/) { return 0U; });
        });
    }
}

CLAIM("occupancy.suggestion-for-variable-shared",
      .says = "cudaOccupancyMaxPotentialBlockSizeVariableSMem suggests the best block size when "
              "shared memory grows with the block.",
      .sources = {reference_type("cudaOccupancyMaxPotentialBlockSizeVariableSMem"),
                  reference_type("cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags")},
      .about = {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"})
{
    const auto bytes_for = [](int threads) { return static_cast<std::size_t>(threads) * 200; };
    const int limit = device_attribute(cudaDevAttrMaxThreadsPerBlock);
    BlockSuggestion suggestion;
    variant("without flags", [&] {
        MUST(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&suggestion.grid, &suggestion.threads,
                                                            light_kernel(), bytes_for));
        check_best_suggestion(suggestion, light_kernel(), limit, bytes_for);
    });
    variant("with the default flag, and a limit", [&] {
        MUST(cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
            &suggestion.grid, &suggestion.threads, light_kernel(), bytes_for, 128,
            cudaOccupancyDefault));
        check_best_suggestion(suggestion, light_kernel(), 128, bytes_for);
    });
}
