#include "managed_spans.hpp"

namespace {

/// The arguments of the three calls, of which a discard uses no locations.
struct SpanBatch {
    std::vector<CUdeviceptr> starts{};
    std::vector<std::size_t> sizes{};
    std::vector<CUmemLocation> locations{on_gpu};
    std::vector<std::size_t> first_indices{0};
    unsigned long long flags = 0;
};

SpanBatch batch_of(std::initializer_list<DriverSpan> spans)
{
    SpanBatch batch;
    for (const DriverSpan span : spans) {
        batch.starts.push_back(span.start);
        batch.sizes.push_back(span.bytes);
    }
    return batch;
}

CUresult prefetch(SpanBatch batch, CUstream stream)
{
    return cuMemPrefetchBatchAsync(batch.starts.data(), batch.sizes.data(), batch.starts.size(),
                                   batch.locations.data(), batch.first_indices.data(),
                                   batch.locations.size(), batch.flags, stream);
}

CUresult discard(SpanBatch batch, CUstream stream)
{
    return cuMemDiscardBatchAsync(batch.starts.data(), batch.sizes.data(), batch.starts.size(),
                                  batch.flags, stream);
}

CUresult discard_and_prefetch(SpanBatch batch, CUstream stream)
{
    return cuMemDiscardAndPrefetchBatchAsync(
        batch.starts.data(), batch.sizes.data(), batch.starts.size(), batch.locations.data(),
        batch.first_indices.data(), batch.locations.size(), batch.flags, stream);
}

using BatchCall = CUresult (*)(SpanBatch, CUstream);

void with_each_prefetching_call(const std::function<void(BatchCall)>& check)
{
    variant("prefetch", [&] { check(prefetch); });
    variant("discard and prefetch", [&] { check(discard_and_prefetch); });
}

void with_each_batch_call(const std::function<void(BatchCall)>& check)
{
    with_each_prefetching_call(check);
    variant("discard", [&] { check(discard); });
}

void check_sends_each_span(BatchCall call)
{
    const DriverManagedPages one;
    const DriverManagedPages another;
    const Stream stream;
    CHECK_SUCCEEDS(call(batch_of({one.pages(0, 2), one.pages(3), another}), stream));
    CHECK(span_last_prefetch(one.pages(0, 2)) == gpu);
    CHECK(span_last_prefetch(one.pages(2)) == CU_DEVICE_INVALID);
    CHECK(span_last_prefetch(one.pages(3)) == gpu);
    CHECK(span_last_prefetch(another) == gpu);
}

void check_locations_by_index(BatchCall call)
{
    const DriverManagedPages memory;
    const Stream stream;
    SpanBatch batch =
        batch_of({memory.pages(0), memory.pages(1), memory.pages(2), memory.pages(3)});
    batch.locations = {{CU_MEM_LOCATION_TYPE_HOST, 0}, on_gpu};
    batch.first_indices = {0, 1};
    CHECK_SUCCEEDS(call(batch, stream));
    CHECK(span_last_prefetch(memory.pages(0)) == CU_DEVICE_CPU);
    CHECK(span_last_prefetch(memory.pages(1, 3)) == gpu);
}

void check_indices()
{
    const DriverManagedPages memory;
    const Stream stream;
    using Indices = std::vector<std::size_t>;
    for (const Indices& indices : {Indices{1}, {0, 0}, {0, 2, 1}, {0, 3}, {0, 1, 2, 3}}) {
        variant(text(indices), [&] {
            SpanBatch batch = batch_of({memory.pages(0), memory.pages(1), memory.pages(2)});
            batch.first_indices = indices;
            batch.locations.resize(indices.size(), on_gpu);
            with_each_prefetching_call(
                [&](BatchCall call) { check_any_error(call(batch, stream)); });
        });
    }
    synchronize();
}

void check_batch_returns(BatchCall call)
{
    const DriverManagedPages memory;
    const Stream stream;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(call(batch_of({memory}), stream)); }) == Call::returns);
    synchronize();
}

void check_batch_flags(BatchCall call)
{
    const DriverManagedPages memory;
    const Stream stream;
    SpanBatch batch = batch_of({memory});
    batch.flags = 1;
    check_any_error(call(batch, stream));
    synchronize();
}

void check_needs_a_stream(BatchCall call)
{
    const DriverManagedPages memory;
    variant("null", [&] { check_any_error(call(batch_of({memory}), nullptr)); });
    variant("by name", [&] { check_any_error(call(batch_of({memory}), CU_STREAM_LEGACY)); });
    synchronize();
}

void check_batch_of_other_memory(BatchCall call)
{
    const DriverManagedPages memory;
    const Stream stream;
    with_each_unmanaged_span([&](DriverSpan other) {
        check_any_error(call(batch_of({memory, other}), stream));
        synchronize();
    });
}

void check_discard_undone()
{
    const DeviceValue<int> seen;
    const DriverManagedPages memory;
    const Stream stream;
    *memory.ints(0) = 1;
    *memory.ints(1) = 2;
    CHECK_SUCCEEDS(discard(batch_of({memory.pages(0)}), stream));
    synchronize();
    *memory.ints(0) = 7;
    CHECK_SUCCEEDS(prefetch(batch_of({memory}), stream));
    CHECK(span_last_prefetch(memory) == gpu);
    copying(seen, memory.ints(0)).queue(stream);
    CHECK(seen.read() == 7);
    copying(seen, memory.ints(1)).queue(stream);
    CHECK(seen.read() == 2);
}

} // namespace

TABLE(.sources = {reference("cuMemPrefetchBatchAsync"),
                  reference("cuMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1});
ROW("driver.managed.batch-prefetches-each-range", with_each_prefetching_call(check_sends_each_span),
    .says = "cuMemPrefetchBatchAsync and cuMemDiscardAndPrefetchBatchAsync prefetch each of their "
            "ranges, and nothing between them.");
ROW("driver.managed.batch-locations-by-index", with_each_prefetching_call(check_locations_by_index),
    .says = "In cuMemPrefetchBatchAsync and cuMemDiscardAndPrefetchBatchAsync, each location "
            "applies from its index up to the next one's.");
ROW("driver.managed.batch-indices-checked", check_indices(),
    .says = "cuMemPrefetchBatchAsync and cuMemDiscardAndPrefetchBatchAsync refuse indices unless "
            "they start at 0, rise, and stay below the number of ranges.",
    .errata = {
        {.kind = ErratumKind::implied,
         .cause = "batch-indices-unchecked",
         .correction = "The text says that the indices must rise, and only implies that this is "
                       "checked. It is not: a batch whose indices repeat or fall is accepted.",
         .seen = {{"[0, 0], prefetch", "CUDA_SUCCESS"},
                  {"[0, 0], discard and prefetch", "CUDA_SUCCESS"},
                  {"[0, 2, 1], prefetch", "CUDA_SUCCESS"},
                  {"[0, 2, 1], discard and prefetch", "CUDA_SUCCESS"}}}});

TABLE(.sources = {reference("cuMemPrefetchBatchAsync"), reference("cuMemDiscardBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1});
ROW("driver.managed.batch-is-asynchronous", with_each_batch_call(check_batch_returns),
    .says = "cuMemPrefetchBatchAsync, cuMemDiscardBatchAsync and their combined form do not wait "
            "for the earlier work of their stream.",
    .sources = {reference("cuMemDiscardAndPrefetchBatchAsync")});
ROW("driver.managed.batch-flags", with_each_batch_call(check_batch_flags),
    .says = "cuMemPrefetchBatchAsync, cuMemDiscardBatchAsync and their combined form refuse flags "
            "other than 0.",
    .sources = {reference("cuMemDiscardAndPrefetchBatchAsync")});
ROW("driver.managed.batch-needs-a-stream", with_each_batch_call(check_needs_a_stream),
    .says = "cuMemPrefetchBatchAsync, cuMemDiscardBatchAsync and their combined form refuse the "
            "legacy default stream.",
    .sources = {reference("cuMemDiscardAndPrefetchBatchAsync")});
ROW("driver.managed.batch-of-other-memory", with_each_batch_call(check_batch_of_other_memory),
    .says = "cuMemPrefetchBatchAsync, cuMemDiscardBatchAsync and their combined form refuse device "
            "memory, and pageable memory that the device cannot reach.",
    .sources = {reference("cuMemDiscardAndPrefetchBatchAsync")});
ROW("driver.managed.discard-undone-by-writing", check_discard_undone(),
    .says = "What the host writes after cuMemDiscardBatchAsync is done survives "
            "cuMemPrefetchBatchAsync, as does the page beside the discarded one.",
    .remark = "managed.discard-undone-by-writing tries a write that is queued behind the discard.");
