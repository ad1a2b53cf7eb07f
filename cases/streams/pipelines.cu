#include "kit/kit.hpp"

namespace {

__global__ void add(const int* left, const int* right, int* sum)
{
    const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
    sum[index] = left[index] + right[index];
}

__global__ void average(const int* left, const int* right, int* mean)
{
    mean[threadIdx.x] = (left[threadIdx.x] + right[threadIdx.x]) / 2;
}

void queue_copy(int* to, const int* from, std::size_t count, cudaStream_t stream)
{
    MUST(cudaMemcpyAsync(to, from, count * sizeof(int), cudaMemcpyDefault, stream));
}

/// Sends four chunks through upload, kernel and download, a stream each, and plots when each ran.
void plot_pipeline(const std::string& title, int* host, const DeviceArray<int>& device)
{
    const std::size_t chunk = device.size() / 4;
    const std::vector<Stream> streams(4);
    const std::vector<Event> marks(4 * 4);
    for (int round = 0; round < 2; ++round) { // the first warms up
        for (std::size_t index = 0; index < 4; ++index) {
            const Stream& stream = streams[index];
            MUST(cudaEventRecord(marks[4 * index], stream));
            queue_copy(device + (index * chunk), host + (index * chunk), chunk, stream);
            MUST(cudaEventRecord(marks[(4 * index) + 1], stream));
            keep_busy(stream, 400us);
            MUST(cudaEventRecord(marks[(4 * index) + 2], stream));
            queue_copy(host + (index * chunk), device + (index * chunk), chunk, stream);
            MUST(cudaEventRecord(marks[(4 * index) + 3], stream));
        }
        synchronize();
    }
    const auto time_of = [&](std::size_t mark) {
        return OUTPUT_OF(float, cudaEventElapsedTime(&out, marks[0], marks[mark]));
    };
    const char* const activities[]{"upload, with its wait", "kernel", "download"};
    std::vector<Stretch> stretches;
    for (std::size_t mark = 0; mark < marks.size(); ++mark) {
        if (mark % 4 != 3) {
            stretches.push_back({text("stream ", (mark / 4) + 1), activities[mark % 4],
                                 time_of(mark), time_of(mark + 1)});
        }
    }
    plot_timeline(title, stretches);
}

/// With the first stream's kernel still running, goes on as a pipeline's loop would: queues that
/// stream's download if asked to, then makes the second stream's upload.
Call next_upload(int* host, const DeviceArray<int>& device, bool after_queueing_download)
{
    constexpr std::size_t count = 256;
    const Stream first;
    const Stream second;
    const Gate running_kernel{first};
    return running_kernel.while_closed([&] {
        if (after_queueing_download) {
            queue_copy(host, device, count, first);
        }
        queue_copy(device + count, host + count, count, second);
        MUST(cudaStreamSynchronize(second));
    });
}

/// Averages two chunks in two streams. As in the listing, both kernels read the first one's inputs.
std::size_t wrong_averages(const std::vector<int>& left, const std::vector<int>& right)
{
    const std::size_t chunk = left.size() / 2;
    const DeviceArray<int> lefts(left);
    const DeviceArray<int> rights(right);
    const DeviceArray<int> means(left.size());
    const Stream first;
    const Stream second;
    average<<<1, chunk, 0, first>>>(lefts, rights, means);
    average<<<1, chunk, 0, second>>>(lefts, rights, means + chunk);
    std::vector<int> expected(left.size());
    std::ranges::transform(left, right, expected.begin(), [](int a, int b) { return (a + b) / 2; });
    return mismatches(means.read(), expected);
}

} // namespace

CLAIM("streams.chunked-add", .says = "A vector add split over four streams gives the whole result.",
      .sources = {tutorial::basics("CUDA Streams:一个数据流与执行流重叠的例子")},
      .about = {"cudaMemcpyAsync"})
{
    constexpr std::size_t count = 1024;
    constexpr std::size_t chunk = count / 4;
    const std::vector<int> left = ramp(count);
    const std::vector<int> right = ramp(count, 2, 2);
    std::vector<int> sum(count);
    const DeviceArray<int> device(3 * count);
    const std::vector<Stream> streams(4);
    for (std::size_t start = 0; start < count; start += chunk) {
        const Stream& stream = streams[start / chunk];
        int* const part = device + start;
        queue_copy(part, &left[start], chunk, stream);
        queue_copy(part + count, &right[start], chunk, stream);
        add<<<1, chunk, 0, stream>>>(part, part + count, part + (2 * count));
        queue_copy(&sum[start], part + (2 * count), chunk, stream);
    }
    synchronize();
    CHECK(mismatches(sum, ramp(count, 3, 3)) == 0);
}

CLAIM("streams.copy-overlaps-kernel", .says = "A copy in one stream overlaps a kernel in another.",
      .sources = {tutorial::basics("CUDA Streams:一个数据流与执行流重叠的例子")},
      .about = {"cudaMemcpyAsync"}, .needs = {attribute(cudaDevAttrAsyncEngineCount) >= 1},
      .remark = "With pinned memory. The copy must finish while the kernel is still running.")
{
    const PinnedArray<int> pinned(8 * MiB);
    const DeviceArray<int> device(8 * MiB);
    const auto check_overlap = [](int* to, const int* from) {
        const Stream computing;
        const Stream copying;
        const Gate running_kernel{computing};
        running_kernel.wait_until_reached();
        const Call call = running_kernel.while_closed([&] {
            queue_copy(to, from, MiB, copying);
            MUST(cudaStreamSynchronize(copying));
        });
        CHECK(call == Call::returns);
    };
    variant("upload", [&] { check_overlap(device, pinned); });
    variant("download", [&] { check_overlap(pinned, device); });
    plot_pipeline("Four streams with pinned buffers", pinned, device);
}

CLAIM("streams.overlap-from-malloc-buffers",
      .says = "Copies and kernels of different streams overlap when the host buffers come from "
              "malloc.",
      .sources = {tutorial::basics("CUDA Streams:一个数据流与执行流重叠的例子")},
      .about = {"cudaMemcpyAsync"}, .needs = {attribute(cudaDevAttrAsyncEngineCount) >= 1},
      .remark = "The tutorial's example of overlap uses malloc, and gives each stream an upload, a "
                "kernel and a download in turn. The same loop with pinned buffers is the control.",
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "pageable-copies-block",
                  .correction = "The example overlaps nothing. A download into malloc memory makes "
                                "the host wait for that stream's kernel, so the next stream's work "
                                "is not even issued until this one's is over. Use cudaMallocHost.",
                  .seen = {{"the listing's loop", "blocked"}}}})
{
    std::vector<int> pageable(8 * MiB);
    const PinnedArray<int> pinned(512);
    const DeviceArray<int> device(8 * MiB);
    unsupported_unless(next_upload(pinned, device, true) == Call::returns,
                       "a GPU on which pinned buffers overlap");
    synchronize();
    variant("uploads alone",
            [&] { CHECK(next_upload(pageable.data(), device, false) == Call::returns); });
    variant("the listing's loop",
            [&] { CHECK(next_upload(pageable.data(), device, true) == Call::returns); });
    plot_pipeline("Four streams with malloc buffers", pageable.data(), device);
}

CLAIM("streams.two-stream-average",
      .says = "The two-stream loop averages every chunk, though both kernels read the first "
              "stream's inputs.",
      .sources = {tutorial::basics("CUDA Stream和event的例子")},
      .remark = "A listing implies this. Its second kernel also races with the first stream's "
                "uploads; here the uploads finish first, which is the listing's best case.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The second kernel is given the first stream's buffers by mistake. "
                                "That goes unseen because every pair of the listing's inputs has "
                                "the same sum. With other inputs half the results are wrong.",
                  .seen = {{"other inputs", "256"}}}})
{
    variant("inputs with one sum, as in the listing",
            [] { CHECK(wrong_averages(ramp(512, 0), ramp(512, 512, -1)) == 0); });
    variant("other inputs", [] { CHECK(wrong_averages(ramp(512), ramp(512)) == 0); });
}
