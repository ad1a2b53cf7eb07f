#include "blocks.hpp"
#include "calls.hpp"

namespace {

void with_linear_copies(const auto& check)
{
    // Toolkit 13.2 overloads it, so its name alone is ambiguous.
    const auto async = [](const auto&... arguments) { return cudaMemcpyAsync(arguments...); };
    with_async_copy("cudaMemcpy", cudaMemcpy, async, check);
}

constexpr CopyBox odd_run{.to = {3, 0, 0}, .from = {5, 0, 0}, .extent = {301, 1, 1}};

/// A multiple of every page size.
constexpr std::size_t page = 64 * KiB;

struct alignas(page) ThreePages {
    std::array<char, page> before;
    std::array<char, page> middle;
    std::array<char, page> after;
};

} // namespace

CLAIM("copy.exact-bytes",
      .says = "cudaMemcpy and cudaMemcpyAsync copy just the bytes asked for, in every direction, "
              "however the addresses and the count are aligned.",
      .sources = {reference("cudaMemcpy"), reference("cudaMemcpyAsync")}, .quick = true)
{
    with_linear_copies([](const auto& copy) {
        on_copy_routes(linear_copy_routes, {}, [&](const CopyEnds& ends) {
            check_box_copied(copy(ends.target.at(odd_run.to), ends.source.at(odd_run.from),
                                  odd_run.extent.width, ends.kind),
                             ends, odd_run);
        });
    });
}

CLAIM("copy.async-default-infers-direction",
      .says = "cudaMemcpyAsync with cudaMemcpyDefault infers the direction from the pointers, also "
              "when it is captured into a graph.",
      .sources = {reference("cudaMemcpyAsync"), reference_type("cudaMemcpyKind")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    const Stream stream;
    on_copy_routes(linear_copy_routes, {}, [&](const CopyEnds& ends) {
        check_box_copied(cudaMemcpyAsync(ends.target.at(odd_run.to), ends.source.at(odd_run.from),
                                         odd_run.extent.width, cudaMemcpyDefault, stream),
                         ends, odd_run);
    });
    variant("captured, there and back", [&] {
        const PinnedArray<int> sent(ramp(10));
        const DeviceArray<int> device(10);
        const PinnedArray<int> back(10);
        Capture capture{stream};
        CHECK_SUCCEEDS(cudaMemcpyAsync(device, sent, sent.bytes(), cudaMemcpyDefault, stream));
        CHECK_SUCCEEDS(cudaMemcpyAsync(back, device, sent.bytes(), cudaMemcpyDefault, stream));
        run_graph(GraphExec{capture.end()});
        CHECK(back.read() == ramp(10));
    });
}

CLAIM("copy.zero-bytes", .says = "A copy of zero bytes succeeds and moves nothing.",
      .sources = {reference("cudaMemcpy"), reference("cudaMemcpyAsync")},
      .remark = "The reference sets no least count. A copy of one byte is the contrast. Empty "
                "containers have null pointers, so the answer to those is observed.")
{
    with_linear_copies([](const auto& copy) {
        const CopyEnds ends = copy_ends(copy_within_device);
        for (const std::size_t count : {0U, 1U}) {
            check_box_copied(copy(ends.target.at(), ends.source.at(), count, ends.kind), ends,
                             {.extent = {count, 1, 1}});
        }
        observe("with null pointers", cleared(copy(nullptr, nullptr, 0, ends.kind)));
    });
}

CLAIM("copy.unlisted-direction",
      .says = "cudaMemcpy and cudaMemcpyAsync return cudaErrorInvalidMemcpyDirection for a kind "
              "that cudaMemcpyKind does not list.",
      .sources = {reference("cudaMemcpy"), reference("cudaMemcpyAsync")})
{
    const DeviceArray<char> device(2);
    with_linear_copies([&](const auto& copy) {
        CHECK_FAILS(copy(device + 1, device, 1, unlisted_copy_kind),
                    cudaErrorInvalidMemcpyDirection);
        observe("with zero bytes", cleared(copy(device + 1, device, 0, unlisted_copy_kind)));
    });
}

CLAIM(
    "copy.partly-registered",
    .says = "A copy returns cudaErrorInvalidValue if only a part of its host range is registered.",
    .sources = {reference("cudaMemcpy"), reference("cudaMemcpyAsync")},
    .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1,
              attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
    .remark = "The published reference says so in a note, for which the header has only a tag. A "
              "GPU that uses the host's page tables reaches both parts alike.",
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "partly-registered-copy",
                .correction =
                    "The copy is refused only if the range starts in registered memory. One that "
                    "starts in pageable memory and runs on into registered memory succeeds.",
                .seen = {{"cudaMemcpy, the second half registered", "cudaSuccess"},
                         {"cudaMemcpyAsync, the second half registered", "cudaSuccess"}}}})
{
    const auto host = std::make_unique<ThreePages>();
    OwnedRegistration registration;
    MUST(cudaHostRegister(host->middle.data(), page, cudaHostRegisterDefault));
    *registration.put() = host->middle.data();
    const DeviceArray<char> device(2 * page);
    with_linear_copies([&](const auto& copy) {
        const auto check_refused = [&](void* start) {
            CHECK_FAILS(copy(device, start, 2 * page, cudaMemcpyHostToDevice),
                        cudaErrorInvalidValue);
            CHECK_FAILS(copy(start, device, 2 * page, cudaMemcpyDeviceToHost),
                        cudaErrorInvalidValue);
            synchronize();
        };
        variant("the first half registered", [&] { check_refused(host->middle.data()); });
        variant("the second half registered", [&] { check_refused(host->before.data()); });
    });
}

CLAIM("copy.async-is-queued",
      .says = "cudaMemcpyAsync between the device and pinned or device memory returns at once, and "
              "the copy takes its turn in the stream.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemcpyAsync")})
{
    check_copies_are_queued([](int* to, const int* from, cudaStream_t stream) {
        return cudaMemcpyAsync(to, from, sizeof(int), cudaMemcpyDefault, stream);
    });
}
