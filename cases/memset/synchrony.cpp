#include "kit/kit.hpp"

namespace {

/// Sets each byte of an int to 1, the 2D and 3D forms as two rows.
using IntMemset = std::function<cudaError_t(int* target)>;

constexpr int ones = 0x01010101;

void with_plain_memsets(const std::function<void(const IntMemset&)>& check)
{
    variant("cudaMemset", [&] { check([](int* target) { return cudaMemset(target, 1, 4); }); });
    variant("cudaMemset2D",
            [&] { check([](int* target) { return cudaMemset2D(target, 2, 1, 2, 2); }); });
    variant("cudaMemset3D", [&] {
        check([](int* target) { return cudaMemset3D({target, 2, 2, 2}, 1, {2, 2, 1}); });
    });
}

void with_async_memsets(cudaStream_t stream, const std::function<void(const IntMemset&)>& check)
{
    variant("cudaMemsetAsync",
            [&] { check([&](int* target) { return cudaMemsetAsync(target, 1, 4, stream); }); });
    variant("cudaMemset2DAsync", [&] {
        check([&](int* target) { return cudaMemset2DAsync(target, 2, 1, 2, 2, stream); });
    });
    variant("cudaMemset3DAsync", [&] {
        check([&](int* target) {
            return cudaMemset3DAsync({target, 2, 2, 2}, 1, {2, 2, 1}, stream);
        });
    });
}

/// The memset must return while `stream` is held, and then run between the kernels around it.
template <Space space>
void check_is_queued(cudaStream_t stream, const IntMemset& set)
{
    const Array<int, space> target(1);
    MUST(set(target)); // the first use may load a kernel
    synchronize();
    const Gate gate{stream};
    storing(target, 7).queue(stream);
    CHECK(gate.while_closed([&] {
        MUST(set(target));
        adding(target, 1).queue(stream);
    }) == Call::returns);
    CHECK(target.read().front() == ones + 1);
}

} // namespace

CLAIM("memset.device-does-not-wait",
      .says = "A memset of device memory returns at once even without Async, and takes its turn in "
              "the default stream.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemset"),
                  reference("cudaMemset2D"), reference("cudaMemset3D")})
{
    with_plain_memsets([](const IntMemset& set) { check_is_queued<Space::device>(nullptr, set); });
}

CLAIM("memset.managed-does-not-wait",
      .says = "A memset of managed memory returns at once even without Async.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemset"),
                  reference("cudaMemset2D"), reference("cudaMemset3D")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1},
      .remark = "The reference makes an exception for pinned host memory alone.",
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction = "A memset of managed memory waits for earlier work in the default stream, "
                         "though the reference names pinned host memory as the only exception.",
           .seen = {{"cudaMemset", "blocked"},
                    {"cudaMemset2D", "blocked"},
                    {"cudaMemset3D", "blocked"}}}})
{
    const ManagedArray<int> target(1);
    const Event ahead;
    with_plain_memsets([&](const IntMemset& set) {
        MUST(set(target)); // the first use may load a kernel
        keep_busy(nullptr, 5ms);
        MUST(cudaEventRecord(ahead));
        MUST(set(target));
        const Call call = cudaEventQuery(ahead) == cudaSuccess ? Call::blocks : Call::returns;
        CHECK(call == Call::returns);
    });
}

CLAIM("memset.pinned-complete-on-return",
      .says = "A memset of pinned host memory without Async has finished when it returns.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemset"),
                  reference("cudaMemset2D"), reference("cudaMemset3D")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    with_plain_memsets([](const IntMemset& set) {
        const PinnedArray<int> target(1);
        keep_busy(nullptr, 2ms); // so that a memset that was merely queued is still pending
        MUST(set(target));
        CHECK(target[0] == ones);
    });
}

CLAIM("memset.async-is-queued",
      .says = "An Async memset of device memory returns at once, and takes its turn in the stream.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemsetAsync"),
                  reference("cudaMemset2DAsync"), reference("cudaMemset3DAsync")})
{
    const Stream stream{cudaStreamNonBlocking};
    with_async_memsets(stream,
                       [&](const IntMemset& set) { check_is_queued<Space::device>(stream, set); });
}

CLAIM("memset.async-pinned-does-not-wait",
      .says = "An Async memset returns at once even when its target is pinned host memory.",
      .sources = {reference_section("API synchronization behavior"), reference("cudaMemsetAsync"),
                  reference("cudaMemset2DAsync"), reference("cudaMemset3DAsync")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    const Stream stream{cudaStreamNonBlocking};
    with_async_memsets(stream,
                       [&](const IntMemset& set) { check_is_queued<Space::pinned>(stream, set); });
}
