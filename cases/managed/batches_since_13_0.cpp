#include "ranges.hpp"

namespace {

/// The arguments of the three calls, of which a discard uses no locations.
struct Batch {
    std::vector<void*> starts{};
    std::vector<std::size_t> sizes{};
    std::vector<cudaMemLocation> locations{first_gpu_location};
    std::vector<std::size_t> first_indices{0};
    unsigned long long flags = 0;
};

Batch batch_of(std::initializer_list<ManagedRange> ranges)
{
    Batch batch;
    for (const ManagedRange range : ranges) {
        batch.starts.push_back(range.data());
        batch.sizes.push_back(range.size());
    }
    return batch;
}

cudaError_t prefetch(Batch batch, cudaStream_t stream)
{
    return cleared(cudaMemPrefetchBatchAsync(
        batch.starts.data(), batch.sizes.data(), batch.starts.size(), batch.locations.data(),
        batch.first_indices.data(), batch.locations.size(), batch.flags, stream));
}

cudaError_t discard(Batch batch, cudaStream_t stream)
{
    return cleared(cudaMemDiscardBatchAsync(batch.starts.data(), batch.sizes.data(),
                                            batch.starts.size(), batch.flags, stream));
}

cudaError_t discard_and_prefetch(Batch batch, cudaStream_t stream)
{
    return cleared(cudaMemDiscardAndPrefetchBatchAsync(
        batch.starts.data(), batch.sizes.data(), batch.starts.size(), batch.locations.data(),
        batch.first_indices.data(), batch.locations.size(), batch.flags, stream));
}

using BatchCall = cudaError_t (*)(Batch, cudaStream_t);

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

void check_sends_each_range(BatchCall call)
{
    const ManagedPages one;
    const ManagedPages another;
    const Stream stream;
    CHECK(call(batch_of({one.pages(0, 2), one.pages(3), another}), stream) == cudaSuccess);
    CHECK(last_prefetch_of(one.pages(0, 2)) == 0);
    CHECK(last_prefetch_of(one.pages(2)) == cudaInvalidDeviceId);
    CHECK(last_prefetch_of(one.pages(3)) == 0);
    CHECK(last_prefetch_of(another) == 0);
}

/// What a page that held only 'x' starts with, after a discard and then a kernel that stores 7.
int read_after_discard_and_write(cudaMemLocation start, std::chrono::milliseconds pause)
{
    const ManagedPages memory;
    std::ranges::fill(memory.pages(0, 2), 'x');
    const Stream stream;
    MUST(prefetch_range(memory, start, stream));
    synchronize();
    const Gate gate{stream};
    MUST(discard(batch_of({memory.pages(0)}), stream));
    storing(memory.ints(), 7).queue(stream);
    gate.open();
    synchronize();
    sleep_for(pause); // there is nothing to wait on for a discard that is late
    MUST(prefetch_range(memory, cpu_location, stream));
    synchronize();
    CHECK(std::ranges::count(memory.pages(1), 'x') == std::ssize(memory.pages(1)));
    return *memory.ints();
}

} // namespace

CLAIM("managed.batch-prefetches-each-range",
      .says = "cudaMemPrefetchBatchAsync prefetches each of its ranges, and nothing between them.",
      .sources = {reference("cudaMemPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    check_sends_each_range(prefetch);
}

CLAIM("managed.batch-discards-and-prefetches-each-range",
      .says = "cudaMemDiscardAndPrefetchBatchAsync prefetches each of its ranges, and nothing "
              "between them.",
      .sources = {reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    check_sends_each_range(discard_and_prefetch);
}

CLAIM("managed.batch-locations-by-index",
      .says = "Each location of a batch applies from its index up to the next location's.",
      .sources = {reference("cudaMemPrefetchBatchAsync"),
                  reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    with_each_prefetching_call([](BatchCall call) {
        const ManagedPages memory;
        const Stream stream;
        Batch batch =
            batch_of({memory.pages(0), memory.pages(1), memory.pages(2), memory.pages(3)});
        batch.locations = {cpu_location, first_gpu_location};
        batch.first_indices = {0, 1};
        CHECK(call(batch, stream) == cudaSuccess);
        CHECK(last_prefetch_of(memory.pages(0)) == cudaCpuDeviceId);
        CHECK(last_prefetch_of(memory.pages(1, 3)) == 0);
    });
}

CLAIM("managed.batch-indices-checked",
      .says = "A batch is refused unless the indices of its locations start at 0, rise, and stay "
              "below the number of ranges.",
      .sources = {reference("cudaMemPrefetchBatchAsync"),
                  reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "batch-indices-unchecked",
                  .correction = "The text says that the indices must rise, and only implies "
                                "that this is checked. It is not: a batch whose indices repeat "
                                "or fall is accepted. A first index other than 0, or a last one "
                                "past the ranges, is refused.",
                  .seen = {{"[0, 0], prefetch", "cudaSuccess"},
                           {"[0, 0], discard and prefetch", "cudaSuccess"},
                           {"[0, 2, 1], prefetch", "cudaSuccess"},
                           {"[0, 2, 1], discard and prefetch", "cudaSuccess"}}}})
{
    const ManagedPages memory;
    const Stream stream;
    using Indices = std::vector<std::size_t>;
    for (const Indices& indices : {Indices{1}, {0, 0}, {0, 2, 1}, {0, 3}, {0, 1, 2, 3}}) {
        variant(text(indices), [&] {
            Batch batch = batch_of({memory.pages(0), memory.pages(1), memory.pages(2)});
            batch.first_indices = indices;
            batch.locations.resize(indices.size(), first_gpu_location);
            with_each_prefetching_call(
                [&](BatchCall call) { check_any_error(call(batch, stream)); });
        });
    }
    synchronize();
}

CLAIM("managed.batch-is-asynchronous",
      .says = "A batch of prefetches or discards does not wait for the earlier work of its stream.",
      .sources = {reference("cudaMemPrefetchBatchAsync"), reference("cudaMemDiscardBatchAsync"),
                  reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    with_each_batch_call([](BatchCall call) {
        const ManagedPages memory;
        const Stream stream;
        const Gate gate{stream};
        CHECK(gate.while_closed([&] { MUST(call(batch_of({memory}), stream)); }) == Call::returns);
        synchronize();
    });
}

CLAIM("managed.batch-flags",
      .says = "A batch of prefetches or discards is refused unless its flags are 0.",
      .sources = {reference("cudaMemPrefetchBatchAsync"), reference("cudaMemDiscardBatchAsync"),
                  reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    const Stream stream;
    Batch batch = batch_of({memory});
    batch.flags = 1;
    with_each_batch_call([&](BatchCall call) { check_any_error(call(batch, stream)); });
    synchronize();
}

CLAIM("managed.batch-needs-a-stream",
      .says = "A batch of prefetches or discards is refused in the legacy default stream.",
      .sources = {reference("cudaMemPrefetchBatchAsync"), reference("cudaMemDiscardBatchAsync"),
                  reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    with_each_batch_call([&](BatchCall call) {
        variant("null", [&] { check_any_error(call(batch_of({memory}), nullptr)); });
        variant("by name", [&] { check_any_error(call(batch_of({memory}), cudaStreamLegacy)); });
    });
    synchronize();
}

CLAIM("managed.batch-of-other-memory",
      .says = "A batch of prefetches or discards is refused if one of its ranges is device memory, "
              "or pageable memory that the device cannot reach.",
      .sources = {reference("cudaMemPrefetchBatchAsync"), reference("cudaMemDiscardBatchAsync"),
                  reference("cudaMemDiscardAndPrefetchBatchAsync")},
      .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1})
{
    const ManagedPages memory;
    const Stream stream;
    with_each_unmanaged_range([&](ManagedRange other) {
        with_each_batch_call(
            [&](BatchCall call) { check_any_error(call(batch_of({memory, other}), stream)); });
    });
}

CLAIM(
    "managed.discard-undone-by-writing",
    .says = "Writing to a discarded range undoes the discard, so what is written is kept.",
    .sources = {reference("cudaMemDiscardBatchAsync")},
    .needs = {toolkit >= "13.0", attribute(cudaDevAttrConcurrentManagedAccess) == 1},
    .remark = "The loss is a race, and shows best if the page starts on the GPU and is read "
              "back after a pause. Twenty tries start on each side in turn, and until a write "
              "is lost their pause grows from 1 to 64 ms.",
    .errata = {
        {.kind = ErratumKind::fault,
         .correction =
             "cudaMemDiscardBatchAsync can lose the write of a kernel queued after it. No error is "
             "reported. The discard is queued behind unfinished work, and the kernel behind the "
             "discard. Later the page has its old contents again, as if the discard had come last.",
         .seen = {{"default", "false"}}}})
{
    std::vector<int> in_place_of_7;
    for (unsigned round = 0; round < 20; ++round) {
        const cudaMemLocation start = round % 2 == 0 ? first_gpu_location : cpu_location;
        const std::chrono::milliseconds pause{in_place_of_7.empty() ? 1U << (round / 3) : 0U};
        if (const int value = read_after_discard_and_write(start, pause); value != 7) {
            in_place_of_7.push_back(value);
        }
    }
    const bool is_every_write_kept = in_place_of_7.empty();
    if (!is_every_write_kept) {
        evidence(text(in_place_of_7.size(), " of 20 writes were lost, and read back as"),
                 describe(in_place_of_7));
    }
    CHECK(is_every_write_kept);
}
