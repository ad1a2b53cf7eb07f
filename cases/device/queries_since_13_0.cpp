#include "contexts.hpp"
#include "fields.hpp"

namespace {

std::vector<PropertyField> newer_fields(const cudaDeviceProp& gpu)
{
    return {
        {cudaDevAttrNumaConfig, gpu.deviceNumaConfig},
        {cudaDevAttrNumaId, gpu.deviceNumaId},
        {cudaDevAttrMpsEnabled, gpu.mpsEnabled},
        {cudaDevAttrHostNumaId, gpu.hostNumaId},
        {cudaDevAttrGpuPciDeviceId, gpu.gpuPciDeviceID},
        {cudaDevAttrGpuPciSubsystemId, gpu.gpuPciSubsystemID},
        {cudaDevAttrHostNumaMultinodeIpcSupported, gpu.hostNumaMultinodeIpcSupported},
    };
}

std::vector<cudaAtomicOperation> every_host_atomic()
{
    std::vector<cudaAtomicOperation> operations;
    for (int number = cudaAtomicOperationIntegerAdd; number <= cudaAtomicOperationFloatMax;
         ++number) {
        operations.push_back(static_cast<cudaAtomicOperation>(number));
    }
    return operations;
}

} // namespace

CLAIM("device.newer-properties-match-attributes",
      .says = "The fields that toolkit 13 added to cudaDeviceProp have the values of their "
              "attributes.",
      .sources = {reference("cudaGetDeviceProperties"), reference("cudaDeviceGetAttribute"),
                  reference_type("cudaDeviceProp")},
      .needs = {toolkit >= "13.0"})
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, 0));
    CHECK(disagreements_among(newer_fields(gpu)) == Lines{});
}

CLAIM("device.host-atomics-match-attributes",
      .says =
          "cudaDeviceGetHostAtomicCapabilities gives a mask for each operation, and some mask is "
          "not empty just where the attributes say that the link to the host has native atomics.",
      .sources = {reference("cudaDeviceGetHostAtomicCapabilities"),
                  reference_type("cudaDevAttrOnlyPartialHostNativeAtomicSupported")},
      .needs = {toolkit >= "13.0"})
{
    constexpr unsigned known_bits = (2 * cudaAtomicCapabilityVector32x4) - 1;
    const std::vector<cudaAtomicOperation> operations = every_host_atomic();
    std::vector<unsigned> masks(operations.size(), ~0U);
    MUST(cudaDeviceGetHostAtomicCapabilities(masks.data(), operations.data(),
                                             static_cast<unsigned>(operations.size()), 0));
    const bool has_some = device_attribute(cudaDevAttrHostNativeAtomicSupported) == 1 ||
                          device_attribute(cudaDevAttrOnlyPartialHostNativeAtomicSupported) == 1;
    CHECK(std::ranges::max(masks) <= known_bits);
    CHECK((std::ranges::max(masks) != 0) == has_some);
    observe("the masks", masks);
}

CLAIM("device.host-atomics-bad-ordinal",
      .says = "cudaDeviceGetHostAtomicCapabilities refuses the ordinal of a missing GPU with "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceGetHostAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    const cudaAtomicOperation add = cudaAtomicOperationIntegerAdd;
    unsigned mask = 0;
    check_refuses_bad_ordinals(
        [&](int ordinal) { return cudaDeviceGetHostAtomicCapabilities(&mask, &add, 1, ordinal); });
}

CLAIM("device.host-atomics-bad-request",
      .says =
          "cudaDeviceGetHostAtomicCapabilities returns cudaErrorInvalidValue for a null array, a "
          "count of 0 or an unknown operation.",
      .sources = {reference("cudaDeviceGetHostAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    const auto check_refused = [](const char* name, unsigned* masks,
                                  const cudaAtomicOperation* operations, unsigned count) {
        variant(name, [&] {
            CHECK_FAILS(cudaDeviceGetHostAtomicCapabilities(masks, operations, count, 0),
                        cudaErrorInvalidValue);
        });
    };
    const std::array operations{cudaAtomicOperationIntegerAdd,
                                static_cast<cudaAtomicOperation>(15)};
    std::array<unsigned, 2> masks{};
    check_refused("null masks", nullptr, operations.data(), 1);
    check_refused("null operations", masks.data(), nullptr, 1);
    check_refused("a count of 0", masks.data(), operations.data(), 0);
    check_refused("an unknown operation", masks.data(), operations.data(), 2);
}
