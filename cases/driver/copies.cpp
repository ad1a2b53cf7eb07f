#include "copy_calls.hpp"

namespace {

/// Both ways between the primary context, which is current, and a second one.
void check_between_contexts(const DriverCopier& copier)
{
    using enum DriverStorage;
    auto* const primary = current_context();
    const Stream stream;
    const auto check = [&](DriverRoute route, CUcontext source, CUcontext target) {
        const InContext in_source{source};
        const DriverBlock from{DriverBlock::Role::source, route.from, copier.dimensions};
        const InContext in_target{target};
        const DriverBlock to{DriverBlock::Role::target, route.to, copier.dimensions};
        const InContext in_primary{primary};
        check_copier_copies(copier, inner_copy(from, to, copier.dimensions, stream));
    };
    for (const DriverRoute route :
         DriverRoutes{{device, device}, {device, array}, {array, device}}) {
        if (takes_route(copier, route)) {
            variant(text(route.from, " to ", route.to), [&] {
                variant("into another context", [&] { check(route, primary, spare_context()); });
                variant("out of another context", [&] { check(route, spare_context(), primary); });
            });
        }
    }
}

/// Copies the last three of four elements of four bytes into a 1D array of another format.
void check_between_formats(CUarray_format format, unsigned channels)
{
    const OwnedDriverArray from = array_shaped({4, 0, 0, CU_AD_FORMAT_UNSIGNED_INT32, 1, 0});
    const OwnedDriverArray to = array_shaped({4, 0, 0, format, channels, 0});
    write_array_elements(from, ramp(4));
    write_array_elements(to, std::vector(4, 0));
    CHECK_SUCCEEDS(cuMemcpyAtoA(to, 0, from, 4, 12));
    CHECK(read_array_elements<int>(to) == std::vector{2, 3, 4, 0});
}

constexpr std::size_t page = 64 * KiB; // a multiple of every host's page size

struct alignas(page) ThreePages {
    std::array<char, page> first;
    std::array<char, page> middle;
    std::array<char, page> last;
};

} // namespace

TABLE(.needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});
ROW("driver.copy.unified", check_copier_on_every_route(copier_unified),
    .says = "cuMemcpy tells host from device memory by the addresses, and copies just the bytes "
            "that it is told to.",
    .sources = {reference("cuMemcpy")});
ROW("driver.copy.unified-async", check_copier_on_every_route(copier_unified_async),
    .says = "cuMemcpyAsync tells host from device memory by the addresses, and copies just the "
            "bytes that it is told to.",
    .sources = {reference("cuMemcpyAsync")});

TABLE(.remark = "The rest of the target must stay as it was.");
ROW("driver.copy.host-to-device", check_copier_on_every_route(copier_h_to_d),
    .says = "cuMemcpyHtoD copies from any byte of pageable or pinned memory to any byte of device "
            "memory.",
    .sources = {reference("cuMemcpyHtoD")});
ROW("driver.copy.host-to-device-async", check_copier_on_every_route(copier_h_to_d_async),
    .says = "cuMemcpyHtoDAsync copies from any byte of pageable or pinned memory to any byte of "
            "device memory.",
    .sources = {reference("cuMemcpyHtoDAsync")});
ROW("driver.copy.device-to-host", check_copier_on_every_route(copier_d_to_h),
    .says = "cuMemcpyDtoH copies from any byte of device memory to any byte of pageable or pinned "
            "memory.",
    .sources = {reference("cuMemcpyDtoH")});
ROW("driver.copy.device-to-host-async", check_copier_on_every_route(copier_d_to_h_async),
    .says = "cuMemcpyDtoHAsync copies from any byte of device memory to any byte of pageable or "
            "pinned memory.",
    .sources = {reference("cuMemcpyDtoHAsync")});
ROW("driver.copy.device-to-device", check_copier_on_every_route(copier_d_to_d),
    .says = "cuMemcpyDtoD copies between any two bytes of device memory.",
    .sources = {reference("cuMemcpyDtoD")});
ROW("driver.copy.device-to-device-async", check_copier_on_every_route(copier_d_to_d_async),
    .says = "cuMemcpyDtoDAsync copies between any two bytes of device memory.",
    .sources = {reference("cuMemcpyDtoDAsync")});
ROW("driver.copy.device-to-array", check_copier_on_every_route(copier_d_to_a),
    .says = "cuMemcpyDtoA copies device memory into a 1D array, with the offset and the length in "
            "bytes.",
    .sources = {reference("cuMemcpyDtoA")});
ROW("driver.copy.array-to-device", check_copier_on_every_route(copier_a_to_d),
    .says = "cuMemcpyAtoD copies from a 1D array to device memory, with the offset and the length "
            "in bytes.",
    .sources = {reference("cuMemcpyAtoD")});
ROW("driver.copy.host-to-array", check_copier_on_every_route(copier_h_to_a),
    .says =
        "cuMemcpyHtoA copies host memory into a 1D array, with the offset and the length in bytes.",
    .sources = {reference("cuMemcpyHtoA")});
ROW("driver.copy.host-to-array-async", check_copier_on_every_route(copier_h_to_a_async),
    .says = "cuMemcpyHtoAAsync copies host memory into a 1D array, with the offset and the length "
            "in bytes.",
    .sources = {reference("cuMemcpyHtoAAsync")});
ROW("driver.copy.array-to-host", check_copier_on_every_route(copier_a_to_h),
    .says = "cuMemcpyAtoH copies from a 1D array to host memory, with the offset and the length in "
            "bytes.",
    .sources = {reference("cuMemcpyAtoH")});
ROW("driver.copy.array-to-host-async", check_copier_on_every_route(copier_a_to_h_async),
    .says = "cuMemcpyAtoHAsync copies from a 1D array to host memory, with the offset and the "
            "length in bytes.",
    .sources = {reference("cuMemcpyAtoHAsync")});
ROW("driver.copy.array-to-array", check_copier_on_every_route(copier_a_to_a),
    .says = "cuMemcpyAtoA copies between two 1D arrays, with both offsets and the length in bytes.",
    .sources = {reference("cuMemcpyAtoA")});
ROW("driver.copy.2d", check_copier_on_every_route(copier_2d),
    .says = "cuMemcpy2D copies a rectangle between host memory, device memory from cuMemAllocPitch "
            "and arrays, each end with its own position and pitch.",
    .sources = {reference("cuMemcpy2D")});
ROW("driver.copy.2d-unaligned", check_copier_on_every_route(copier_2d_unaligned),
    .says = "cuMemcpy2DUnaligned copies a rectangle between host memory, device memory and arrays, "
            "each end with its own position and pitch.",
    .sources = {reference("cuMemcpy2DUnaligned")});
ROW("driver.copy.2d-async", check_copier_on_every_route(copier_2d_async),
    .says = "cuMemcpy2DAsync copies a rectangle between host memory, device memory from "
            "cuMemAllocPitch and arrays, each end with its own position and pitch.",
    .sources = {reference("cuMemcpy2DAsync")});
ROW("driver.copy.3d", check_copier_on_every_route(copier_3d),
    .says = "cuMemcpy3D copies a box between host memory, device memory and arrays, each end with "
            "its own position, pitch and height.",
    .sources = {reference("cuMemcpy3D")});
ROW("driver.copy.3d-async", check_copier_on_every_route(copier_3d_async),
    .says = "cuMemcpy3DAsync copies a box between host memory, device memory and arrays, each end "
            "with its own position, pitch and height.",
    .sources = {reference("cuMemcpy3DAsync")});

TABLE(.remark = "Both contexts are on one GPU.");
ROW("driver.copy.peer", check_between_contexts(copier_peer),
    .says = "cuMemcpyPeer copies bytes from the device memory of one context to that of another.",
    .sources = {reference("cuMemcpyPeer")});
ROW("driver.copy.peer-async", check_between_contexts(copier_peer_async),
    .says =
        "cuMemcpyPeerAsync copies bytes from the device memory of one context to that of another.",
    .sources = {reference("cuMemcpyPeerAsync")});
ROW("driver.copy.3d-peer", check_between_contexts(copier_3d_peer),
    .says = "cuMemcpy3DPeer copies a box between the device memory and arrays of two contexts.",
    .sources = {reference("cuMemcpy3DPeer")});
ROW("driver.copy.3d-peer-async", check_between_contexts(copier_3d_peer_async),
    .says =
        "cuMemcpy3DPeerAsync copies a box between the device memory and arrays of two contexts.",
    .sources = {reference("cuMemcpy3DPeerAsync")});

CLAIM("driver.copy.3d-peer-takes-host-memory",
      .says = "Either end of cuMemcpy3DPeer or its Async form can be host memory.",
      .sources = {reference("cuMemcpy3DPeer"), reference("cuMemcpy3DPeerAsync"),
                  reference_type("CUDA_MEMCPY3D_PEER")})
{
    using enum DriverStorage;
    on_driver_routes({copier_3d_peer, copier_3d_peer_async}, {{pageable, device}, {device, pinned}},
                     check_copier_copies);
}

CLAIM("driver.copy.3d-peer-array-needs-no-context",
      .says = "cuMemcpy3DPeer ignores the context of an end that is an array.",
      .sources = {reference("cuMemcpy3DPeer"), reference_type("CUDA_MEMCPY3D_PEER")})
{
    using enum DriverStorage;
    on_driver_routes({copier_3d_peer}, {{device, array}, {array, device}},
                     [](const DriverCopier&, const DriverCopy& copy) {
                         CUDA_MEMCPY3D_PEER box = *PeerBox{copy};
                         (box.srcArray == nullptr ? box.dstContext : box.srcContext) = nullptr;
                         check_driver_copied(cuMemcpy3DPeer(&box), copy);
                     });
}

CLAIM("driver.copy.array-formats-may-differ",
      .says = "cuMemcpyAtoA copies the bits between arrays whose elements differ in format but not "
              "in size.",
      .sources = {reference("cuMemcpyAtoA")})
{
    variant("to floats", [] { check_between_formats(CU_AD_FORMAT_FLOAT, 1); });
    variant("to four bytes", [] { check_between_formats(CU_AD_FORMAT_SIGNED_INT8, 4); });
}

CLAIM("driver.copy.array-element-sizes-match",
      .says = "cuMemcpyAtoA refuses arrays whose elements differ in size.",
      .sources = {reference("cuMemcpyAtoA")},
      .remark = "The reference demands equal sizes, and only implies a refusal.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "array-elements-unchecked",
                  .correction = "The sizes are not compared, and the call succeeds.",
                  .seen = {{"to narrower elements", "CUDA_SUCCESS"},
                           {"to wider elements", "CUDA_SUCCESS"}}}})
{
    const OwnedDriverArray words = array_shaped({16, 0, 0, CU_AD_FORMAT_UNSIGNED_INT32, 1, 0});
    const OwnedDriverArray bytes = array_shaped(bytes_shaped(64));
    variant("to narrower elements", [&] { check_any_error(cuMemcpyAtoA(bytes, 0, words, 0, 8)); });
    variant("to wider elements", [&] { check_any_error(cuMemcpyAtoA(words, 0, bytes, 0, 8)); });
    synchronize();
}

CLAIM("driver.copy.array-counts-whole-elements",
      .says = "cuMemcpyAtoD and cuMemcpyAtoA refuse a length that ends inside an element.",
      .sources = {reference("cuMemcpyAtoD"), reference("cuMemcpyAtoA")},
      .remark = "The reference demands whole elements, and only implies a refusal.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "array-elements-unchecked",
                  .correction = "A length of 6 bytes is accepted for elements of 4.",
                  .seen = {{"cuMemcpyAtoD, array to device", "CUDA_SUCCESS"},
                           {"cuMemcpyAtoA, array to array", "CUDA_SUCCESS"}}}})
{
    using enum DriverStorage;
    on_driver_routes({copier_a_to_d, copier_a_to_a}, {{array, device}, {array, array}},
                     [](const DriverCopier& copier, DriverCopy copy) {
                         copy.box.WidthInBytes = 6;
                         check_any_error(copier.call(copy));
                     });
}

CLAIM("driver.copy.array-to-aligned-address",
      .says = "cuMemcpyAtoD refuses a target that is not aligned for the array's elements.",
      .sources = {reference("cuMemcpyAtoD")},
      .remark = "The reference demands the alignment, and only implies a refusal.",
      .errata = {
          {.kind = ErratumKind::implied,
           .cause = "array-elements-unchecked",
           .correction = "A target that is 2 bytes past a boundary is accepted for elements of 4.",
           .seen = {{"default", "CUDA_SUCCESS"}}}})
{
    const OwnedDriverArray words = array_shaped({16, 0, 0, CU_AD_FORMAT_UNSIGNED_INT32, 1, 0});
    const DeviceArray<char> target(64);
    check_any_error(cuMemcpyAtoD(driver_address(target + 2), words, 0, 8));
    synchronize();
}

CLAIM("driver.copy.partly-registered",
      .says = "cuMemcpy and cuMemcpyHtoD return CUDA_ERROR_INVALID_VALUE for host memory of which "
              "only a part is registered.",
      .sources = {reference("cuMemcpy"), reference("cuMemcpyHtoD")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrUnifiedAddressing) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "The published reference says so in a note, for which the header has only a tag. A "
                "GPU that uses the host's page tables reaches both parts alike.",
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "partly-registered-copy",
                  .correction = "The copy is refused only if the range starts in registered "
                                "memory. One that starts in pageable memory succeeds.",
                  .seen = {{"the second half registered", "CUDA_SUCCESS"}}}})
{
    const auto host = std::make_unique<ThreePages>();
    OwnedRegistration registration;
    MUST(cudaHostRegister(host->middle.data(), page, cudaHostRegisterDefault));
    *registration.put() = host->middle.data();
    const DeviceArray<char> device(2 * page);
    const auto check_refused = [&](const void* start) {
        const CUdeviceptr target = driver_address(device);
        CHECK_FAILS(cuMemcpy(target, driver_address(start), 2 * page), CUDA_ERROR_INVALID_VALUE);
        CHECK_FAILS(cuMemcpyHtoD(target, start, 2 * page), CUDA_ERROR_INVALID_VALUE);
        synchronize();
    };
    variant("the first half registered", [&] { check_refused(host->middle.data()); });
    variant("the second half registered", [&] { check_refused(host->first.data()); });
}
