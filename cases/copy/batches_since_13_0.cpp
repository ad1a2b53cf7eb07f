#include "blocks.hpp"
#include "calls.hpp"

namespace {

cudaMemcpyAttributes reading(cudaMemcpySrcAccessOrder order)
{
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = order;
    return attributes;
}

/// The arguments of cudaMemcpyBatchAsync. Unless changed, every source is read in stream order.
struct Batch {
    std::vector<void*> targets{};
    std::vector<const void*> sources{};
    std::vector<std::size_t> sizes{};
    std::vector<cudaMemcpyAttributes> attributes{reading(cudaMemcpySrcAccessOrderStream)};
    std::vector<std::size_t> first_copies{0};
};

cudaError_t submit(Batch batch, cudaStream_t stream)
{
    return cudaMemcpyBatchAsync(batch.targets.data(), batch.sources.data(), batch.sizes.data(),
                                batch.sizes.size(), batch.attributes.data(),
                                batch.first_copies.data(), batch.attributes.size(), stream);
}

std::vector<CopyBox> three_runs()
{
    return {{.to = {3, 0, 0}, .from = {0, 4, 0}, .extent = {1, 1, 1}},
            {.to = {0, 5, 0}, .from = {5, 0, 0}, .extent = {101, 1, 1}},
            {.to = {8, 1, 0}, .from = {0, 6, 0}, .extent = {64, 1, 1}}};
}

Batch batch_of_three(const CopyEnds& ends)
{
    Batch batch;
    for (const CopyBox& run : three_runs()) {
        batch.targets.push_back(ends.target.at(run.to));
        batch.sources.push_back(ends.source.at(run.from));
        batch.sizes.push_back(run.extent.width);
    }
    return batch;
}

void check_three_copied(const CopyEnds& ends, const cudaMemcpyAttributes& attributes)
{
    const Stream stream;
    Batch batch = batch_of_three(ends);
    batch.attributes = {attributes};
    CHECK_SUCCEEDS(submit(batch, stream));
    CHECK(mismatches(ends.target.read(), after_copying(ends, three_runs())) == 0);
}

constexpr std::array<CopyRoute, 2> from_host{
    {{CopyStorage::pageable, CopyStorage::device}, {CopyStorage::pinned, CopyStorage::device}}};

} // namespace

CLAIM("copy.batch-makes-every-copy",
      .says = "cudaMemcpyBatchAsync makes each of its copies with that copy's own target, source "
              "and size, and writes nothing else.",
      .sources = {reference("cudaMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    on_copy_routes(linear_copy_routes, {}, [](const CopyEnds& ends) {
        check_three_copied(ends, reading(cudaMemcpySrcAccessOrderStream));
    });
    variant("directions mixed", [] {
        const DeviceArray<int> device(std::vector{1, 2, 0, 0});
        const PinnedArray<int> pinned(std::vector{3, 0});
        const Stream stream;
        MUST(submit({.targets = {pinned + 1, device + 2, device + 3},
                     .sources = {device, device + 1, pinned},
                     .sizes = {sizeof(int), sizeof(int), sizeof(int)}},
                    stream));
        CHECK(device.read() == std::vector{1, 2, 2, 3});
        CHECK(pinned.read() == std::vector{3, 1});
    });
}

CLAIM("copy.batch-is-queued",
      .says = "A batch whose sources are read in stream order returns at once, and takes its turn "
              "in the stream.",
      .sources = {reference("cudaMemcpyBatchAsync"),
                  reference_type("cudaMemcpySrcAccessOrderStream")},
      .needs = {toolkit >= "13.0"})
{
    check_copies_are_queued([](int* to, const int* from, cudaStream_t stream) {
        return submit({.targets = {to}, .sources = {from}, .sizes = {sizeof(int)}}, stream);
    });
}

CLAIM("copy.batch-reads-during-call",
      .says = "With cudaMemcpySrcAccessOrderDuringApiCall, a batch has read its sources when it "
              "returns.",
      .sources = {reference("cudaMemcpyBatchAsync"),
                  reference_type("cudaMemcpySrcAccessOrderDuringApiCall")},
      .needs = {toolkit >= "13.0"})
{
    on_copy_routes(from_host, {}, [](const CopyEnds& ends) {
        Batch batch = batch_of_three(ends);
        batch.attributes = {reading(cudaMemcpySrcAccessOrderDuringApiCall)};
        const Stream stream;
        keep_busy(stream, 2ms);
        MUST(submit(batch, stream));
        std::memset(ends.source.at(), 0, ends.source.initial().size());
        CHECK(mismatches(ends.target.read(), after_copying(ends, three_runs())) == 0);
    });
}

CLAIM("copy.batch-writes-in-stream-order",
      .says = "A batch that may read its sources out of stream order still writes its targets in "
              "stream order.",
      .sources = {reference("cudaMemcpyBatchAsync"), reference_type("cudaMemcpySrcAccessOrder")},
      .needs = {toolkit >= "13.0"})
{
    const auto check = [](cudaMemcpySrcAccessOrder order) {
        const int source = 2;
        const DeviceValue<int> target;
        const Stream stream;
        keep_busy(stream, 2ms);
        storing(target, 1).queue(stream);
        MUST(submit({{target.data()}, {&source}, {sizeof source}, {reading(order)}}, stream));
        appending(target, 3).queue(stream);
        CHECK(target.read() == 23);
    };
    variant("read during the call", [&] { check(cudaMemcpySrcAccessOrderDuringApiCall); });
    variant("read at any time", [&] { check(cudaMemcpySrcAccessOrderAny); });
}

CLAIM("copy.batch-attribute-ranges",
      .says = "Each set of a batch's attributes governs the copies from its index up to the next "
              "set's, and the last set governs the rest.",
      .sources = {reference("cudaMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "Two sources are read during the call and changed after it. Two are written by "
                "earlier kernels and read in stream order.")
{
    std::array ephemeral{1, 2};
    const PinnedArray<int> pending(2);
    const DeviceArray<int> target(4);
    const Stream stream;
    keep_busy(stream, 2ms);
    storing(pending, 3).queue(stream);
    storing(pending + 1, 4).queue(stream);
    MUST(submit({.targets = {target, target + 1, target + 2, target + 3},
                 .sources = {&ephemeral.front(), &ephemeral.back(), pending, pending + 1},
                 .sizes = std::vector(4, sizeof(int)),
                 .attributes = {reading(cudaMemcpySrcAccessOrderDuringApiCall),
                                reading(cudaMemcpySrcAccessOrderStream)},
                 .first_copies = {0, 2}},
                stream));
    ephemeral.fill(0);
    CHECK(target.read() == std::vector{1, 2, 3, 4});
}

CLAIM("copy.batch-needs-access-order",
      .says = "cudaMemcpyBatchAsync returns cudaErrorInvalidValue unless every copy has attributes "
              "with a valid access order.",
      .sources = {reference("cudaMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    const CopyEnds ends = copy_ends(copy_within_device);
    const Stream stream;
    const auto check_refused = [&](const char* name, std::vector<cudaMemcpyAttributes> attributes) {
        Batch batch = batch_of_three(ends);
        batch.attributes = std::move(attributes);
        batch.first_copies = {0, 2};
        variant(name, [&] { CHECK_FAILS(submit(batch, stream), cudaErrorInvalidValue); });
    };
    check_refused("no attributes", {});
    check_refused("zeroed attributes", {cudaMemcpyAttributes{}});
    check_refused("zeroed for the last copy",
                  {reading(cudaMemcpySrcAccessOrderStream), cudaMemcpyAttributes{}});
    check_refused("an unlisted order", {reading(static_cast<cudaMemcpySrcAccessOrder>(99))});
}

CLAIM("copy.batch-attribute-indices",
      .says = "cudaMemcpyBatchAsync returns cudaErrorInvalidValue unless the indices of its "
              "attributes start at 0, rise, and stay below the number of copies.",
      .sources = {reference("cudaMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference sets these rules, and lists no other error.")
{
    const CopyEnds ends = copy_ends(copy_within_device);
    const Stream stream;
    const auto check = [&](const std::vector<std::size_t>& indices, cudaError_t expected) {
        Batch batch = batch_of_three(ends);
        batch.attributes.resize(indices.size(), reading(cudaMemcpySrcAccessOrderStream));
        batch.first_copies = indices;
        variant(text(indices), [&] { CHECK(cleared(submit(batch, stream)) == expected); });
    };
    check({0, 1, 2}, cudaSuccess);
    check({1}, cudaErrorInvalidValue);
    check({0, 1, 1}, cudaErrorInvalidValue);
    check({0, 2, 1}, cudaErrorInvalidValue);
    check({0, 3}, cudaErrorInvalidValue);
    check({0, 1, 2, 3}, cudaErrorInvalidValue);
}

CLAIM("copy.batch-refuses-legacy-stream",
      .says = "cudaMemcpyBatchAsync returns cudaErrorInvalidValue for the legacy default stream.",
      .sources = {reference("cudaMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference forbids that stream, and lists no other error.")
{
    const CopyEnds ends = copy_ends(copy_within_device);
    const auto in = [&](cudaStream_t stream) {
        return cleared(submit(batch_of_three(ends), stream));
    };
    variant("null", [&] { CHECK(in(nullptr) == cudaErrorInvalidValue); });
    variant("cudaStreamLegacy", [&] { CHECK(in(cudaStreamLegacy) == cudaErrorInvalidValue); });
    variant("cudaStreamPerThread", [&] { CHECK(in(cudaStreamPerThread) == cudaSuccess); });
}

CLAIM("copy.batch-ignores-hints-for-fixed-memory",
      .says = "A batch ignores location hints for device and pinned memory, even wrong ones.",
      .sources = {reference("cudaMemcpyBatchAsync"), reference_type("cudaMemcpyAttributes")},
      .needs = {toolkit >= "13.0"})
{
    cudaMemcpyAttributes attributes = reading(cudaMemcpySrcAccessOrderStream);
    attributes.srcLocHint.type = cudaMemLocationTypeDevice;
    attributes.dstLocHint.type = cudaMemLocationTypeHost;
    check_three_copied(copy_ends({CopyStorage::pinned, CopyStorage::device}), attributes);
}

CLAIM("copy.batch-overlap-is-a-hint",
      .says = "With cudaMemcpyFlagPreferOverlapWithCompute a batch copies the same bytes.",
      .sources = {reference("cudaMemcpyBatchAsync"), reference_type("cudaMemcpyFlags")},
      .needs = {toolkit >= "13.0"})
{
    cudaMemcpyAttributes attributes = reading(cudaMemcpySrcAccessOrderStream);
    attributes.flags = cudaMemcpyFlagPreferOverlapWithCompute;
    check_three_copied(copy_ends(copy_within_device), attributes);
}
