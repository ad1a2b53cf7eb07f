#include "kit/kit.hpp"

namespace {

Sampler copying(std::string name, void* to, const void* from, std::size_t bytes,
                std::size_t times = 1)
{
    return {std::move(name), [=] {
                return gigabytes_per_second(times * bytes, [&] {
                    for (std::size_t copy = 0; copy < times; ++copy) {
                        MUST(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
                    }
                    synchronize();
                });
            }};
}

/// Buffers for timing the link at its best, and the GPU's own memory past its L2 cache.
struct Routes {
    PinnedArray<char> pinned = PinnedArray<char>(32 * MiB);
    DeviceArray<char> source = DeviceArray<char>(256 * MiB);
    DeviceArray<char> target = DeviceArray<char>(256 * MiB);
    Sampler link = copying("pinned to device", target, pinned, pinned.bytes());
    // One copy is so short that the call and the wait would be 5% of its time.
    Sampler inside = copying("device to device", target, source, source.bytes(), 8);
};

} // namespace

CLAIM("copy.pinned-faster-to-device",
      .says = "Pinned memory copies to the device faster than pageable memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  tutorial::memory_model("3.内存数据拷贝和锁页内存")},
      .about = {"cudaMemcpy"}, .kind = Kind::measured,
      .remark = "Faster is read as more than 1.05 times the rate, for 1 MiB and up. Smaller copies "
                "take mostly a fixed time, and are only plotted. So is the way back, of which the "
                "tutorials promise nothing.")
{
    constexpr std::size_t largest = 64 * MiB;
    const DeviceArray<char> device(largest);
    const PinnedArray<char> pinned(largest);
    std::vector<char> pageable(largest, 1);
    const char* const source = CONTROL(pinned.data(), pageable.data());
    std::vector curves{Curve{"pinned to device"}, Curve{"pageable to device"},
                       Curve{"device to pinned"}, Curve{"device to pageable"}};

    for (std::size_t bytes = 4 * KiB; bytes <= largest; bytes *= 4) {
        const std::string size = size_name(bytes);
        const auto rates =
            measure("GB/s",
                    {copying(size + " from pinned", device, source, bytes),
                     copying(size + " from pageable", device, pageable.data(), bytes),
                     copying(size + " to pinned", pinned, device, bytes),
                     copying(size + " to pageable", pageable.data(), device, bytes)},
                    bytes >= 16 * MiB ? few_rounds : Rounds{});
        for (std::size_t route = 0; route < rates.size(); ++route) {
            curves[route].add(bytes, rates[route]);
        }
        const Samples speedup = ratio(rates[0], rates[1]);
        if (bytes >= MiB) {
            variant(size, [&] { CHECK(speedup > 1.05); });
        }
    }
    plot_curves("Copy rate against size", "GB/s", curves);
}

CLAIM("copy.device-faster-than-link",
      .says = "A copy inside the GPU is much faster than one between CPU and GPU.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存")}, .about = {"cudaMemcpy"},
      .kind = Kind::measured, .needs = {attribute(cudaDevAttrIntegrated) == 0},
      .remark = "Much faster is read as more than 3 times the rate.", .quick = true)
{
    const Routes routes;
    const auto [inside, link] = measure("GB/s", {CONTROL(routes.inside, routes.link), routes.link});
    CHECK(ratio(inside, link) > 3.0);
}

CLAIM("copy.link-about-8-gbs", .says = "The CPU-GPU link moves about 8 GB/s.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存")}, .about = {"cudaMemcpy"},
      .kind = Kind::measured,
      .remark = "The author names PCIe but no generation; 8 GB/s is the rating of PCIe 2.0 x16. "
                "About is read as within 25%.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "8 GB/s was PCIe 2.0. Each generation has doubled it, to a rating "
                                "of 64 GB/s for PCIe 5.0 x16. Measure your own link.",
                  .seen = {{"default"}}}})
{
    const Routes routes;
    CHECK(measure("GB/s", {routes.link})[0] == within_percent(25, 8));
}

CLAIM("copy.device-about-144-gbs", .says = "Copies inside the GPU move about 144 GB/s.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存")}, .about = {"cudaMemcpy"},
      .kind = Kind::measured,
      .remark = "The author speaks of GDDR5. About is read as within 25%. As in a card's rating, "
                "each byte counts twice, read and written.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "144 GB/s belongs to GDDR5 cards. Memory speed differs tenfold "
                                "between GPUs; an H100's passes 2000 GB/s.",
                  .seen = {{"default"}}}})
{
    const Routes routes;
    const Sampler traffic{"read and written", [&] { return 2 * routes.inside.take(); }};
    CHECK(measure("GB/s", {traffic})[0] == within_percent(25, 144));
}
