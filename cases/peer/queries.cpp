#include "peers.hpp"

namespace {

cudaError_t ask_access_supported(int from, int to)
{
    int value = 0;
    return cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, from, to);
}

} // namespace

CLAIM("peer.can-access-bad-ordinal",
      .says = "cudaDeviceCanAccessPeer refuses the ordinal of a missing GPU with "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceCanAccessPeer")})
{
    int can = 0;
    check_refuses_missing_peers(
        [&](int device, int peer) { return cudaDeviceCanAccessPeer(&can, device, peer); });
}

CLAIM("peer.attribute-bad-ordinal",
      .says = "cudaDeviceGetP2PAttribute returns cudaErrorInvalidDevice unless it is given two "
              "different GPUs that exist.",
      .sources = {reference("cudaDeviceGetP2PAttribute")})
{
    check_refuses_missing_peers(ask_access_supported);
    variant("the same GPU twice",
            [] { CHECK_FAILS(ask_access_supported(0, 0), cudaErrorInvalidDevice); });
}

CLAIM("peer.attribute-bad-request",
      .says =
          "cudaDeviceGetP2PAttribute returns cudaErrorInvalidValue for an unknown attribute or a "
          "null pointer.",
      .sources = {reference("cudaDeviceGetP2PAttribute")}, .needs = {gpu_count >= 2})
{
    variant("an unknown attribute", [] {
        int value = 0;
        CHECK_FAILS(cudaDeviceGetP2PAttribute(&value, static_cast<cudaDeviceP2PAttr>(7), 0, 1),
                    cudaErrorInvalidValue);
    });
    variant("a null pointer", [] {
        CHECK_FAILS(cudaDeviceGetP2PAttribute(nullptr, cudaDevP2PAttrAccessSupported, 0, 1),
                    cudaErrorInvalidValue);
    });
}

CLAIM("peer.attribute-matches-can-access",
      .says = "cudaDevP2PAttrAccessSupported is 1 for just those pairs of GPUs for which "
              "cudaDeviceCanAccessPeer gives 1.",
      .sources = {reference("cudaDeviceGetP2PAttribute"), reference("cudaDeviceCanAccessPeer")},
      .needs = {gpu_count >= 2},
      .remark = "The function's text speaks of access that is enabled. It is read as supported, as "
                "the attribute's name has it.",
      .quick = true)
{
    int can = -1;
    int is_supported = -2;
    MUST(cudaDeviceCanAccessPeer(&can, 0, 1));
    MUST(cudaDeviceGetP2PAttribute(&is_supported, cudaDevP2PAttrAccessSupported, 0, 1));
    CHECK(is_supported == can);
}
