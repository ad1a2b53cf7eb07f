#include "peers.hpp"

namespace {

cudaError_t ask_about_adding(int from, int to)
{
    const cudaAtomicOperation add = cudaAtomicOperationIntegerAdd;
    unsigned mask = 0;
    return cudaDeviceGetP2PAtomicCapabilities(&mask, &add, 1, from, to);
}

} // namespace

CLAIM("peer.atomics-bad-ordinal",
      .says =
          "cudaDeviceGetP2PAtomicCapabilities returns cudaErrorInvalidDevice unless it is given "
          "two different GPUs that exist.",
      .sources = {reference("cudaDeviceGetP2PAtomicCapabilities")}, .needs = {toolkit >= "13.0"})
{
    check_refuses_missing_peers(ask_about_adding);
    variant("the same GPU twice",
            [] { CHECK_FAILS(ask_about_adding(0, 0), cudaErrorInvalidDevice); });
}

CLAIM("peer.atomics-bad-request",
      .says =
          "cudaDeviceGetP2PAtomicCapabilities returns cudaErrorInvalidValue for a null array, a "
          "count of 0 or an unknown operation.",
      .sources = {reference("cudaDeviceGetP2PAtomicCapabilities")},
      .needs = {toolkit >= "13.0", gpu_count >= 2})
{
    const auto check_refused = [](const char* name, unsigned* masks,
                                  const cudaAtomicOperation* operations, unsigned count) {
        variant(name, [&] {
            CHECK_FAILS(cudaDeviceGetP2PAtomicCapabilities(masks, operations, count, 0, 1),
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

CLAIM("peer.atomics-match-attribute",
      .says = "A link that has all native atomics reports 32-bit integer addition among them.",
      .sources = {reference("cudaDeviceGetP2PAtomicCapabilities"),
                  reference("cudaDeviceGetP2PAttribute")},
      .needs = {toolkit >= "13.0", gpu_count >= 2})
{
    int has_all = 0;
    MUST(cudaDeviceGetP2PAttribute(&has_all, cudaDevP2PAttrNativeAtomicSupported, 0, 1));
    unsupported_unless(has_all == 1, "native atomics between the first two GPUs");
    const cudaAtomicOperation add = cudaAtomicOperationIntegerAdd;
    unsigned mask = 0;
    MUST(cudaDeviceGetP2PAtomicCapabilities(&mask, &add, 1, 0, 1));
    CHECK((mask & cudaAtomicCapabilityScalar32) != 0);
}
