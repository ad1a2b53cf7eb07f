#include "kit/kit.hpp"

namespace {

/// Copies 1, 2, … 1000 between two kinds of memory, and counts the elements that arrive wrong.
template <Space from, Space to>
std::size_t wrong_after_copy(cudaMemcpyKind direction)
{
    const Array<int, from> source(ramp(1000));
    const Array<int, to> target(1000);
    MUST(cudaMemcpy(target, source, source.bytes(), direction));
    return mismatches(target.read(), ramp(1000));
}

void check_each_direction(bool is_inferred)
{
    using enum Space;
    const auto as = [&](cudaMemcpyKind stated) { return is_inferred ? cudaMemcpyDefault : stated; };
    variant("host to host",
            [&] { CHECK(wrong_after_copy<pinned, pinned>(as(cudaMemcpyHostToHost)) == 0); });
    variant("host to device",
            [&] { CHECK(wrong_after_copy<pinned, device>(as(cudaMemcpyHostToDevice)) == 0); });
    variant("device to host",
            [&] { CHECK(wrong_after_copy<device, pinned>(as(cudaMemcpyDeviceToHost)) == 0); });
    variant("device to device",
            [&] { CHECK(wrong_after_copy<device, device>(as(cudaMemcpyDeviceToDevice)) == 0); });
}

} // namespace

CLAIM(
    "copy.four-directions",
    .says = "cudaMemcpy copies host-to-host, host-to-device, device-to-host and device-to-device.",
    .sources = {tutorial::basics("cudaMemcpy()"), reference("cudaMemcpy")}, .quick = true)
{
    check_each_direction(false);
}

CLAIM("copy.default-infers-direction",
      .says = "cudaMemcpyDefault infers the direction from the pointers.",
      .sources = {tutorial::basics("cudaMemcpy()"), reference("cudaMemcpy")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    check_each_direction(true);
    variant("pageable memory, there and back", [] {
        const DeviceArray<int> device(10);
        std::vector<int> back(10);
        MUST(cudaMemcpy(device, ramp(10).data(), device.bytes(), cudaMemcpyDefault));
        MUST(cudaMemcpy(back.data(), device, device.bytes(), cudaMemcpyDefault));
        CHECK(back == ramp(10));
    });
}

CLAIM("copy.pageable-device-pinned-round-trip",
      .says = "A value survives being copied from pageable to device to pinned memory.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存")}, .about = {"cudaMemcpy"},
      .quick = true)
{
    const std::vector<float> pageable = ramp(100, 0.25F);
    const DeviceArray<float> device(100);
    const PinnedArray<float> pinned(100);
    MUST(cudaMemcpy(device, pageable.data(), device.bytes(), cudaMemcpyHostToDevice));
    MUST(cudaMemcpy(pinned, device, device.bytes(), cudaMemcpyDeviceToHost));
    CHECK(mismatches(pinned, pageable) == 0);
}
