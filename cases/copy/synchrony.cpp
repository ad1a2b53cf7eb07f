#include "blocks.hpp"
#include "calls.hpp"

namespace {

using SynchronousCopy = std::function<cudaError_t(const CopyEnds& ends)>;

using SynchronousCheck = std::function<void(const SynchronousCopy& copy, const CopyEnds& ends)>;

/// One row, which every kind of copy can express.
constexpr CopyBox first_row{.extent = {40, 1, 1}};

cudaError_t plain_copy(const CopyEnds& ends)
{
    return cudaMemcpy(ends.target.at(), ends.source.at(), first_row.extent.width, ends.kind);
}

cudaError_t copy_2d(const CopyEnds& ends)
{
    const auto& [source, target, kind] = ends;
    const std::size_t width = first_row.extent.width;
    if (source.array() != nullptr && target.array() != nullptr) {
        return cudaMemcpy2DArrayToArray(target.array(), 0, 0, source.array(), 0, 0, width, 1, kind);
    }
    if (source.array() != nullptr) {
        return cudaMemcpy2DFromArray(target.at(), width, source.array(), 0, 0, width, 1, kind);
    }
    if (target.array() != nullptr) {
        return cudaMemcpy2DToArray(target.array(), 0, 0, source.at(), width, width, 1, kind);
    }
    return cudaMemcpy2D(target.at(), width, source.at(), width, width, 1, kind);
}

cudaError_t copy_3d(const CopyEnds& ends)
{
    const cudaMemcpy3DParms parameters = copy_parameters(ends, first_row);
    return cudaMemcpy3D(&parameters);
}

cudaError_t deprecated_copy(const CopyEnds& ends)
{
    const auto& [source, target, kind] = ends;
    const std::size_t count = first_row.extent.width;
    return source.array() == nullptr
               ? cudaMemcpyToArray(target.array(), 0, 0, source.at(), count, kind)
               : cudaMemcpyFromArray(target.at(), source.array(), 0, 0, count, kind);
}

/// Tries each synchronous function that can copy along each route.
void with_synchronous_copies(const std::vector<CopyRoute>& routes, const SynchronousCheck& check)
{
    for (const CopyRoute route : routes) {
        const auto try_with = [&](const char* name, const SynchronousCopy& copy) {
            variant(text(name, ", ", route.from, " to ", route.to),
                    [&] { check(copy, copy_ends(route)); });
        };
        const bool is_from_array = route.from == CopyStorage::array;
        const bool is_to_array = route.to == CopyStorage::array;
        if (!is_from_array && !is_to_array) {
            try_with("linear", plain_copy);
        }
        if (is_from_array != is_to_array) {
            try_with("deprecated", deprecated_copy);
        }
        try_with("2D", copy_2d);
        try_with("3D", copy_3d);
    }
}

/// Far longer than a call takes, so that a copy that was merely queued is still pending.
constexpr auto head_start = 500us;

void check_complete_on_return(const SynchronousCopy& copy, const CopyEnds& ends)
{
    keep_busy(nullptr, head_start);
    MUST(copy(ends));
    const CopyBlock::Bytes on_return = ends.target.glance();
    synchronize();
    CHECK(mismatches(on_return, after_copying(ends, {first_row})) == 0);
}

void check_source_free_on_return(const SynchronousCopy& copy, const CopyEnds& ends)
{
    keep_busy(nullptr, head_start);
    const cudaError_t result = copy(ends);
    std::memset(ends.source.at(), 0, first_row.extent.width);
    check_box_copied(result, ends, first_row);
}

} // namespace

CLAIM("copy.pageable-source-synchronizes",
      .says = "cudaMemcpy from pageable memory to the device first waits for the stream, so it "
              "copies what earlier work left in the source.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpy")})
{
    const DeviceValue<int> device;
    int pageable = 1;
    keep_busy(nullptr, head_start);
    MUST(cudaLaunchHostFunc(
        nullptr, [](void* source) { *static_cast<int*>(source) = 2; }, &pageable));
    CHECK_SUCCEEDS(cudaMemcpy(device, &pageable, sizeof pageable, cudaMemcpyHostToDevice));
    CHECK(device.read() == 2);
}

CLAIM("copy.pageable-source-free-on-return",
      .says = "A synchronous copy from pageable memory to the device has read its source when it "
              "returns.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpy"),
                  reference("cudaMemcpy2D"), reference("cudaMemcpy3D"),
                  reference("cudaMemcpy2DToArray"), reference("cudaMemcpyToArray")})
{
    using enum CopyStorage;
    with_synchronous_copies({{pageable, device}, {pageable, array}}, check_source_free_on_return);
}

CLAIM("copy.pinned-source-synchronous",
      .says = "A synchronous copy from pinned memory to the device has finished when it returns.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpy"),
                  reference("cudaMemcpy2D"), reference("cudaMemcpy3D"),
                  reference("cudaMemcpy2DToArray"), reference("cudaMemcpyToArray")},
      .remark = "The work ahead of it must be done, and a change to the source must come too late.")
{
    using enum CopyStorage;
    const Event ahead;
    with_synchronous_copies({{pinned, device}, {pinned, array}},
                            [&](const SynchronousCopy& copy, const CopyEnds& ends) {
                                keep_busy(nullptr, head_start);
                                MUST(cudaEventRecord(ahead));
                                const cudaError_t result = copy(ends);
                                std::memset(ends.source.at(), 0, first_row.extent.width);
                                CHECK(cudaEventQuery(ahead) == cudaSuccess);
                                check_box_copied(result, ends, first_row);
                            });
}

CLAIM("copy.to-host-complete-on-return",
      .says = "A synchronous copy from the device to pageable or pinned memory has finished when "
              "it returns.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpy"),
                  reference("cudaMemcpy2D"), reference("cudaMemcpy3D"),
                  reference("cudaMemcpy2DFromArray"), reference("cudaMemcpyFromArray")})
{
    using enum CopyStorage;
    with_synchronous_copies(
        {{device, pageable}, {device, pinned}, {array, pageable}, {array, pinned}},
        check_complete_on_return);
}

CLAIM("copy.host-to-host-complete-on-return",
      .says = "A synchronous copy from host to host memory has finished when it returns.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpy"),
                  reference("cudaMemcpy2D"), reference("cudaMemcpy3D")})
{
    using enum CopyStorage;
    with_synchronous_copies({{pageable, pageable}, {pinned, pinned}}, check_complete_on_return);
}

CLAIM("copy.async-host-to-host-complete-on-return",
      .says = "Even an Async copy from host to host memory has finished when it returns.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpyAsync"),
                  reference("cudaMemcpy2DAsync"), reference("cudaMemcpy3DAsync")})
{
    using enum CopyStorage;
    const std::array<CopyRoute, 2> routes{{{pageable, pageable}, {pinned, pinned}}};
    const auto check = [&](const char* name, const SynchronousCopy& copy) {
        variant(name, [&] {
            on_copy_routes(routes, {},
                           [&](const CopyEnds& ends) { check_complete_on_return(copy, ends); });
        });
    };
    constexpr std::size_t width = first_row.extent.width;
    check("linear", [](const CopyEnds& ends) {
        return cudaMemcpyAsync(ends.target.at(), ends.source.at(), width, ends.kind);
    });
    check("2D", [](const CopyEnds& ends) {
        return cudaMemcpy2DAsync(ends.target.at(), width, ends.source.at(), width, width, 1,
                                 ends.kind);
    });
    check("3D", [](const CopyEnds& ends) {
        const cudaMemcpy3DParms parameters = copy_parameters(ends, first_row);
        return cudaMemcpy3DAsync(&parameters);
    });
}

CLAIM("copy.within-device-does-not-wait",
      .says = "A synchronous copy within the device returns without waiting for earlier work.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpy"),
                  reference("cudaMemcpy2D"), reference("cudaMemcpy3D"),
                  reference("cudaMemcpy2DToArray"), reference("cudaMemcpy2DFromArray"),
                  reference("cudaMemcpy2DArrayToArray"), reference("cudaMemcpyToArray"),
                  reference("cudaMemcpyFromArray")})
{
    with_synchronous_copies(
        {copy_within_device, copy_device_to_array, copy_array_to_device, copy_between_arrays},
        [](const SynchronousCopy& copy, const CopyEnds& ends) {
            CHECK(copy_behind_gate(nullptr, [&] { return copy(ends); }) == Call::returns);
            CHECK(mismatches(ends.target.read(), after_copying(ends, {first_row})) == 0);
        });
}
