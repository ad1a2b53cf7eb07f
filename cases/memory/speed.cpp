#include "kit/kit.hpp"

namespace {

void check_slower(const Samples& slow, const Samples& fast)
{
    const Samples slowdown = ratio(slow, fast);
    variant(fast.summary().name + " beats " + slow.summary().name, [&] { CHECK(slowdown > 1.05); });
}

} // namespace

CLAIM("memory.global-is-slowest",
      .says = "Global memory access is the GPU's slowest, apart from host memory access.",
      .sources = {tutorial::basics("global memory：全局存储器")}, .kind = Kind::measured,
      .remark = "Latency of a load that no cache holds, against loads from the other spaces. "
                "Slower is read as more than 1.05 times the cycles.",
      .quick = true)
{
    using namespace latency;
    const Sampler uncached{"global, uncached", CONTROL(of_uncached_global(), of_shared()).take};
    const auto [registers, shared, constant, local, in_l1, texture, in_l2, global, host] =
        measure("cycles", {of_registers(), of_shared(), of_constant(), of_local(),
                           of_cached_global(), of_texture(), of_l2(), uncached, of_host()});
    plot_bars("Latency of each memory space",
              {registers, shared, constant, local, in_l1, texture, in_l2, global, host});
    for (const Samples& other : {registers, shared, constant, local, texture}) {
        check_slower(global, other);
    }
    check_slower(host, global);
}

CLAIM("memory.speed-ranking",
      .says = "By speed: registers, then constant, then shared and texture, then global and local.",
      .sources = {tutorial::memory_model("1.内存模型")}, .kind = Kind::measured,
      .remark = "Latency of dependent reads, with every space given the same small working set, so "
                "that each hits its cache. Faster is read as a ratio above 1.05.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "There is no such ladder. Shared memory answers sooner than "
                                "constant memory. Global and local reads go through the L1 cache, "
                                "and on a hit they beat a texture fetch; only a miss is slow.",
                  .seen = {{"constant beats shared"},
                           {"texture beats global, in L1"},
                           {"texture beats local"}}}})
{
    using namespace latency;
    const auto [registers, constant, shared, texture, global, local] =
        measure("cycles", {of_registers(), of_constant(), of_shared(), of_texture(),
                           of_cached_global(), of_local()});
    check_slower(constant, registers);
    for (const Samples& middle : {shared, texture}) {
        check_slower(middle, constant);
        check_slower(global, middle);
        check_slower(local, middle);
    }
}
