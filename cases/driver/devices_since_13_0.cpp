#include "context_state.hpp"

CLAIM("driver.device.host-atomics",
      .says =
          "cuDeviceGetHostAtomicCapabilities gives one mask for each operation that it is asked "
          "about, the same that the runtime gives.",
      .sources = {reference("cuDeviceGetHostAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    constexpr unsigned unwritten = ~0U;
    std::vector<CUatomicOperation> operations;
    std::vector<unsigned> expected;
    for (int number = CU_ATOMIC_OPERATION_FLOAT_MAX; number >= 0; --number) {
        const auto twin = static_cast<cudaAtomicOperation>(number);
        operations.push_back(static_cast<CUatomicOperation>(number));
        expected.push_back(
            OUTPUT_OF(unsigned, cudaDeviceGetHostAtomicCapabilities(&out, &twin, 1, 0)));
    }
    expected.push_back(unwritten);
    std::vector<unsigned> masks(expected.size(), unwritten);
    CHECK_SUCCEEDS(cuDeviceGetHostAtomicCapabilities(
        masks.data(), operations.data(), static_cast<unsigned>(operations.size()), gpu));
    CHECK(masks == expected);
}

CLAIM("driver.device.host-atomics-missing-gpu",
      .says = "cuDeviceGetHostAtomicCapabilities returns CUDA_ERROR_INVALID_DEVICE for a GPU that "
              "does not exist.",
      .sources = {reference("cuDeviceGetHostAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    const CUatomicOperation add = CU_ATOMIC_OPERATION_INTEGER_ADD;
    unsigned mask = 0;
    check_refuses_missing_gpus(
        [&](CUdevice device) { return cuDeviceGetHostAtomicCapabilities(&mask, &add, 1, device); });
}

CLAIM("driver.device.host-atomics-bad-request",
      .says =
          "cuDeviceGetHostAtomicCapabilities returns CUDA_ERROR_INVALID_VALUE for a null array, "
          "a count of 0 or an unknown operation.",
      .sources = {reference("cuDeviceGetHostAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    const auto check_refused = [](const char* name, unsigned* masks,
                                  const CUatomicOperation* operations, unsigned count) {
        variant(name, [&] {
            CHECK_FAILS(cuDeviceGetHostAtomicCapabilities(masks, operations, count, gpu),
                        CUDA_ERROR_INVALID_VALUE);
        });
    };
    const std::array operations{CU_ATOMIC_OPERATION_INTEGER_ADD,
                                static_cast<CUatomicOperation>(15)};
    std::array<unsigned, 2> masks{};
    check_refused("null masks", nullptr, operations.data(), 1);
    check_refused("null operations", masks.data(), nullptr, 1);
    check_refused("a count of 0", masks.data(), operations.data(), 0);
    check_refused("an unknown operation", masks.data(), operations.data(), 2);
}
