#include "kit/kit.hpp"

namespace {

constexpr int reads = 256;

__constant__ unsigned zeros[32];

/// A chain of reads by one warp. Each thread reads the word `stride` words after its neighbour's.
__global__ void read_in_step(unsigned stride, unsigned* cycles_and_sink)
{
    const unsigned own_word = threadIdx.x * stride;
    unsigned zero = 0;
#pragma unroll 1
    for (int pass = 0; pass < 2; ++pass) { // the first warms the caches
        const unsigned began = clock();
#pragma unroll 16
        for (int read = 0; read < reads; ++read) {
            zero = zeros[own_word + zero];
        }
        cycles_and_sink[1] = zero;
        cycles_and_sink[0] = clock() - began;
    }
}

double cycles_per_read(unsigned stride)
{
    const DeviceArray<unsigned> cycles(2);
    read_in_step<<<1, 32>>>(stride, cycles);
    return static_cast<double>(cycles.read().front()) / reads;
}

} // namespace

CLAIM("constant.cache-8-kib", .says = "Each multiprocessor has 8 KiB of constant cache.",
      .sources = {tutorial::basics("constant memory：常量内存")}, .kind = Kind::measured,
      .remark =
          "The tutorial says 8 KB of constant memory, which can only mean the cache. Its size "
          "is taken as the largest working set whose reads are less than 1.5 times as slow "
          "as the smallest one's.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Latency steps up past 2 KiB, and not at 8. A slower second level "
                                "then holds the rest.",
                  .seen = {{"default"}}}})
{
    std::vector<std::size_t> sizes;
    std::vector<Sampler> sweep;
    for (const std::size_t half_kibibytes : {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64}) {
        sizes.push_back(half_kibibytes * KiB / 2);
        sweep.push_back(latency::of_constant(sizes.back()));
        sweep.back().name = size_name(sizes.back());
    }
    const std::vector<Samples> cycles = measure_each("cycles", sweep);

    Curve curve{"constant memory"};
    std::vector<double> fits(cycles.front().values().size());
    for (std::size_t step = 0; step < sizes.size(); ++step) {
        curve.add(sizes[step], cycles[step]);
        for (std::size_t round = 0; round < fits.size(); ++round) {
            if (cycles[step].values()[round] < 1.5 * cycles.front().values()[round]) {
                fits[round] = static_cast<double>(sizes[step]) / KiB;
            }
        }
    }
    plot_curves("Constant latency against working set", "cycles", {curve});
    CHECK(derived("cache size", "KiB", fits) == within_percent(25, 8));
}

CLAIM("constant.hit-takes-one-cycle",
      .says = "A half-warp reading one constant address gets its data in one cycle on a cache hit.",
      .sources = {tutorial::basics("constant memory：常量内存")}, .kind = Kind::measured,
      .remark = "One cycle is read as fewer than 2. Half-warps date from compute capability 1.x.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "A load from the constant cache takes tens of cycles. Only a "
                                "constant whose address is known at compile time can come free, "
                                "as an instruction's operand.",
                  .seen = {{"default"}}}})
{
    CHECK(measure("cycles", {latency::of_constant()})[0] < 2.0);
}

CLAIM("constant.broadcast",
      .says = "Threads reading one constant address are served faster than threads reading "
              "different ones.",
      .sources = {tutorial::basics("constant memory：常量内存")}, .kind = Kind::measured,
      .remark = "Faster is read as less than half the cycles.")
{
    const auto [same, different] =
        measure("cycles", {{"one address", [] { return cycles_per_read(CONTROL(0, 1)); }},
                           {"32 addresses", [] { return cycles_per_read(1); }}});
    CHECK(ratio(same, different) < 0.5);
}

CLAIM("constant.cached", .says = "A repeated constant read is faster than the first.",
      .sources = {tutorial::basics("constant memory：常量内存")}, .kind = Kind::measured,
      .remark = "Faster is read as less than half the cycles.", .quick = true)
{
    using namespace latency;
    const auto [repeated, first] =
        measure("cycles", {CONTROL(of_constant(), of_cold_constant()), of_cold_constant()});
    CHECK(ratio(repeated, first) < 0.5);
}
