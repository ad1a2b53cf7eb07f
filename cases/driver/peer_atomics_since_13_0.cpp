#include "driver.hpp"

namespace {

constexpr CUatomicOperation addition = CU_ATOMIC_OPERATION_INTEGER_ADD;

} // namespace

CLAIM("driver.peer.atomics-bad-device",
      .says = "cuDeviceGetP2PAtomicCapabilities returns CUDA_ERROR_INVALID_DEVICE unless it is "
              "given two different GPUs that exist.",
      .sources = {reference("cuDeviceGetP2PAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    const int missing = OUTPUT_OF(int, cuDeviceGetCount(&out));
    const auto check_refused = [](CUdevice from, CUdevice to) {
        unsigned mask = 0;
        CHECK_FAILS(cuDeviceGetP2PAtomicCapabilities(&mask, &addition, 1, from, to),
                    CUDA_ERROR_INVALID_DEVICE);
    };
    variant("the first is missing", [&] { check_refused(missing, gpu); });
    variant("the second is missing", [&] { check_refused(gpu, missing); });
    variant("the same GPU twice", [&] { check_refused(gpu, gpu); });
}

CLAIM("driver.peer.atomics-bad-request",
      .says = "cuDeviceGetP2PAtomicCapabilities returns CUDA_ERROR_INVALID_VALUE for a null array, "
              "a count of 0 or an unknown operation.",
      .sources = {reference("cuDeviceGetP2PAtomicCapabilities")}, .kind = Kind::own_process,
      .needs = {toolkit >= "13.0", gpu_count >= 2}, .variables = one_queue())
{
    const auto check_refused = [](unsigned* masks, const CUatomicOperation* operations,
                                  unsigned count) {
        CHECK_FAILS(cuDeviceGetP2PAtomicCapabilities(masks, operations, count, gpu, 1),
                    CUDA_ERROR_INVALID_VALUE);
    };
    unsigned mask = 0;
    const CUatomicOperation unknown = CU_ATOMIC_OPERATION_MAX;
    variant("null masks", [&] { check_refused(nullptr, &addition, 1); });
    variant("null operations", [&] { check_refused(&mask, nullptr, 1); });
    variant("a count of 0", [&] { check_refused(&mask, &addition, 0); });
    variant("an unknown operation", [&] { check_refused(&mask, &unknown, 1); });
}

CLAIM("driver.peer.atomics-match-attribute",
      .says = "For a link that has all native atomics, cuDeviceGetP2PAtomicCapabilities reports "
              "32-bit integer addition.",
      .sources = {reference("cuDeviceGetP2PAtomicCapabilities")},
      .needs = {toolkit >= "13.0", gpu_count >= 2})
{
    const int has_all = OUTPUT_OF(
        int,
        cuDeviceGetP2PAttribute(&out, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, gpu, 1));
    unsupported_unless(has_all == 1, "native atomics between the first two GPUs");
    const auto mask =
        OUTPUT_OF(unsigned, cuDeviceGetP2PAtomicCapabilities(&out, &addition, 1, gpu, 1));
    CHECK((mask & CU_ATOMIC_CAPABILITY_SCALAR_32) != 0);
}
