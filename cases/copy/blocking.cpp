#include "kit/kit.hpp"

namespace {

using Copy = cudaError_t (*)(void* to, const void* from, std::size_t bytes);

/// Far longer than the call takes with nothing ahead of it.
std::chrono::microseconds patience_with(const std::function<void()>& call)
{
    const std::chrono::duration<double> unhindered{seconds_taken(call)};
    synchronize();
    return little_patience + std::chrono::ceil<std::chrono::microseconds>(3 * unhindered);
}

/// Makes each kind of copy in the default stream while earlier work holds that stream.
void check_every_copy(Copy copy, Call expected)
{
    constexpr std::size_t large = 16 * MiB;
    const DeviceArray<char> device(2 * large);
    const PinnedArray<char> pinned(2 * large);
    std::vector<char> pageable(large, 1);

    const auto check = [&](const char* name, void* to, const void* from) {
        for (const std::size_t bytes : {4 * KiB, large}) {
            variant(text(name, ", ", size_name(bytes)), [&] {
                // Whether an Async copy of pageable memory waits depends on its being staged.
                if (expected == Call::returns &&
                    (to == pageable.data() || from == pageable.data())) {
                    unsupported_unless(
                        device_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0,
                        "a GPU that does not use the host's page tables");
                }
                const auto call = [&] { MUST(copy(to, from, bytes)); };
                call(); // the first use sets up buffers
                synchronize();
                const auto patience = patience_with(call);
                const Gate gate;
                CHECK(gate.while_closed(call, patience) == expected);
            });
            synchronize();
        }
    };
    check("pinned to device", device, pinned);
    check("device to pinned", pinned, device);
    check("pageable to device", device, pageable.data());
    check("device to pageable", pageable.data(), device);
    check("device to device", device + large, device);
    check("pinned to pinned", pinned + large, pinned);
}

/// What reaches the device if the source changes after cudaMemcpyAsync returns, but before the
/// stream gets to the copy.
std::string what_arrives_from(char* source, std::size_t bytes)
{
    const DeviceArray<char> device(bytes);
    const Gate gate;
    std::memset(source, 'o', bytes);
    const Call call = gate.while_closed([&] {
        MUST(cudaMemcpyAsync(device, source, bytes, cudaMemcpyHostToDevice));
        std::memset(source, 'n', bytes);
    });
    unsupported_unless(call == Call::returns,
                       "a copy that returns before its turn, so that the source can change");
    const char last = device.read().back();
    if (last == 0) {
        return "nothing";
    }
    return last == 'o' ? "the old bytes" : "the new bytes";
}

} // namespace

CLAIM("copy.memcpy-blocks-host", .says = "cudaMemcpy blocks the host.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列")}, .about = {"cudaMemcpy"},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "cudaMemcpy from device to device only queues the copy. "
                                "Synchronize before timing one, or before a non-blocking stream "
                                "uses its result.",
                  .seen = {{"device to device, 4 KiB", "returned at once"},
                           {"device to device, 16 MiB", "returned at once"}}}})
{
    check_every_copy(
        [](void* to, const void* from, std::size_t bytes) {
            return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
        },
        Call::blocks);
}

CLAIM("copy.memcpy-async-does-not-block", .says = "cudaMemcpyAsync does not block the host.",
      .sources = {tutorial::basics("CUDA流：待执行的CUDA操作的FIFO队列")},
      .about = {"cudaMemcpyAsync"},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "pageable-copies-block",
                  .correction = "Only copies between the device and pinned or device memory are "
                                "sure not to. A copy into pageable memory waits for the stream "
                                "however small it is, and so do a large copy out of pageable "
                                "memory and any copy from host to host.",
                  .seen = {{"pageable to device, 16 MiB", "blocked"},
                           {"device to pageable, 4 KiB", "blocked"},
                           {"device to pageable, 16 MiB", "blocked"},
                           {"pinned to pinned, 4 KiB", "blocked"},
                           {"pinned to pinned, 16 MiB", "blocked"}}}})
{
    check_every_copy(
        [](void* to, const void* from, std::size_t bytes) {
            return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault);
        },
        Call::returns);
}

CLAIM("copy.pageable-is-staged",
      .says = "The driver stages a pageable host-to-device copy through temporary pinned memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()")},
      .about = {"cudaMemcpyAsync"},
      .needs = {attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "A program can see that the bytes were set aside before the copy ran, though not "
                "in what kind of memory. Pinned memory is the control: it is read in place.")
{
    constexpr std::size_t bytes = 256 * KiB;
    const PinnedArray<char> pinned(bytes);
    std::vector<char> pageable(bytes);
    REQUIRE(what_arrives_from(pinned, bytes) != "the old bytes");
    CHECK(what_arrives_from(pageable.data(), bytes) == "the old bytes");
}
