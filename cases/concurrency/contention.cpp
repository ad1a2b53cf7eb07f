#include "host_threads.hpp"

#include <set>

namespace {

void launch(const KernelCall& call, cudaStream_t stream)
{
    MUST(cudaLaunchKernel(call.function(), 1, 1, call.arguments(), 0, stream));
}

} // namespace

CLAIM("concurrency.launches-all-run",
      .says = "Every kernel that many host threads launch at once runs exactly once, with its own "
              "arguments.",
      .sources = {guide("Initialization")}, .about = {"cudaLaunchKernel"},
      .remark = "The guide implies this: all host threads share the primary context.",
      .quick = true)
{
    constexpr int launches = 32;
    const auto check_all_run = [&](const std::function<cudaStream_t(int)>& stream_of) {
        const DeviceArray<int> sums(host_thread_count);
        const std::vector<int> launched = on_many_host_threads([&](int thread) {
            for (int count = 0; count < launches; ++count) {
                launch(adding(sums + thread, thread + 1), stream_of(thread));
            }
            return launches * (thread + 1);
        });
        CHECK(sums.read() == launched);
    };
    const std::vector<Stream> streams(host_thread_count);
    variant("a stream each", [&] {
        check_all_run(
            [&](int thread) { return streams.at(static_cast<std::size_t>(thread)).get(); });
    });
    variant("one stream", [&] { check_all_run([&](int) { return streams.front().get(); }); });
    variant("the legacy stream", [&] { check_all_run([](int) { return cudaStreamLegacy; }); });
}

CLAIM("concurrency.shared-stream-keeps-each-order",
      .says = "When many host threads fill one stream at once, each thread's work runs in the "
              "order that it was issued.",
      .sources = {guide("Initialization"), guide("Streams")}, .about = {"cudaLaunchKernel"},
      .remark = "The guide implies this: a stream runs its commands in order, whoever issues them.")
{
    const DeviceArray<int> orders(host_thread_count);
    const Stream stream;
    const std::vector<int> issued = on_many_host_threads([&](int thread) {
        for (int digit = 1; digit <= 9; ++digit) {
            launch(appending(orders + thread, digit), stream);
        }
        return 123456789;
    });
    CHECK(orders.read() == issued);
}

CLAIM("concurrency.allocations-do-not-overlap",
      .says = "The device memory that many host threads allocate at once does not overlap.",
      .sources = {guide("Initialization"), reference("cudaMalloc")},
      .remark = "The guide implies this: all host threads share the primary context.",
      .quick = true)
{
    constexpr std::size_t bytes = 1000;
    constexpr std::size_t blocks_each = 16;
    const auto held = on_many_host_threads([&](int) {
        std::vector<OwnedDeviceMemory> blocks(blocks_each);
        for (OwnedDeviceMemory& block : blocks) {
            MUST(cudaMalloc(block.put(), bytes));
        }
        return blocks;
    });
    std::vector<std::uintptr_t> starts;
    for (const std::vector<OwnedDeviceMemory>& blocks : held) {
        CHECK(memory_type_of(blocks.front()) == cudaMemoryTypeDevice);
        for (const OwnedDeviceMemory& block : blocks) {
            starts.push_back(reinterpret_cast<std::uintptr_t>(block.get()));
        }
    }
    std::ranges::sort(starts);
    const auto overlaps = [&](std::uintptr_t low, std::uintptr_t high) {
        return high - low < bytes;
    };
    const bool any_overlap = std::ranges::adjacent_find(starts, overlaps) != starts.end();
    CHECK(any_overlap == false);
}

CLAIM("concurrency.pageable-copies-stay-apart",
      .says = "Pageable data that many host threads copy to the device and back at once returns "
              "intact to each.",
      .sources = {guide("Initialization"), reference("cudaMemcpy")},
      .remark = "The guide implies this: all host threads share the primary context.",
      .quick = true)
{
    constexpr std::size_t count = 32 * KiB;
    const DeviceArray<int> memory(host_thread_count * count);
    const std::vector<std::size_t> wrong = on_many_host_threads([&](int thread) {
        int* const own = memory + (static_cast<std::size_t>(thread) * count);
        const std::vector<int> sent = ramp(count, thread + 1, host_thread_count);
        std::vector<int> returned(count);
        MUST(cudaMemcpy(own, sent.data(), count * sizeof(int), cudaMemcpyHostToDevice));
        MUST(cudaMemcpy(returned.data(), own, count * sizeof(int), cudaMemcpyDeviceToHost));
        return mismatches(returned, sent);
    });
    CHECK(wrong == std::vector<std::size_t>(host_thread_count, 0));
}

CLAIM("concurrency.stream-ids-unique",
      .says = "The streams of many host threads, their per-thread streams included, all have "
              "different ids.",
      .sources = {reference("cudaStreamGetId"), reference_type("cudaStreamPerThread")})
{
    const auto ids_by_thread = on_many_host_threads([](int) {
        std::array<unsigned long long, 2> ids{};
        MUST(cudaStreamGetId(Stream{}, &ids.front()));
        MUST(cudaStreamGetId(cudaStreamPerThread, &ids.back()));
        return ids;
    });
    std::set<unsigned long long> distinct;
    for (const auto& ids : ids_by_thread) {
        distinct.insert(ids.begin(), ids.end());
    }
    CHECK(distinct.size() == 2 * ids_by_thread.size());
}

CLAIM("concurrency.captures-stay-apart",
      .says = "Host threads can capture their own streams at once, and each graph gets only its "
              "own thread's work.",
      .sources = {reference("cudaStreamEndCapture"),
                  reference_type("cudaStreamCaptureModeThreadLocal")},
      .remark = "The reference implies this: its capture modes provide for concurrent captures.")
{
    const std::vector<Stream> streams(host_thread_count);
    const std::vector<std::size_t> node_counts = on_many_host_threads([&](int thread) {
        auto* const stream = streams.at(static_cast<std::size_t>(thread)).get();
        const Capture capture{stream, cudaStreamCaptureModeThreadLocal};
        for (int count = 0; count < 16 + thread; ++count) {
            keep_busy(stream, 0us);
        }
        OwnedGraph graph;
        MUST(cudaStreamEndCapture(stream, graph.put()));
        return nodes_of(graph).size();
    });
    CHECK(node_counts == ramp<std::size_t>(host_thread_count, 16));
}
