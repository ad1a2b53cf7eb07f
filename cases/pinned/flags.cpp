#include "pages.hpp"

#include <numeric>

namespace {

using Words = std::span<std::uint64_t>;

void read_all(Words words)
{
    const volatile std::uint64_t sum = std::accumulate(words.begin(), words.end(), std::uint64_t{});
    static_cast<void>(sum);
}

void write_all(Words words)
{
    std::iota(words.begin(), words.end(), 1);
}

/// The host's rate in write-combined memory over its rate in plain pinned memory.
Samples gain_from_combining(void (*access)(Words), std::size_t bytes)
{
    OwnedPinnedMemory plain;
    OwnedPinnedMemory combined;
    MUST(cudaHostAlloc(plain.put(), bytes, cudaHostAllocDefault));
    MUST(cudaHostAlloc(combined.put(), bytes,
                       CONTROL(cudaHostAllocWriteCombined, cudaHostAllocDefault)));
    const auto rate_in = [&](void* memory) {
        const Words words{static_cast<std::uint64_t*>(memory), bytes / sizeof(std::uint64_t)};
        write_all(words);
        return [=] { return gigabytes_per_second(bytes, [&] { access(words); }); };
    };
    const auto [of_combined, of_plain] =
        measure("GB/s", {{"write-combined", rate_in(combined)}, {"plain", rate_in(plain)}},
                bytes >= 16 * MiB ? few_rounds : Rounds{});
    return ratio(of_combined, of_plain);
}

} // namespace

CLAIM("pinned.default-flag",
      .says = "cudaHostAllocDefault is no special flag, and gives ordinary pinned memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()")},
      .about = {"cudaHostAlloc", "cudaHostGetFlags"},
      .remark = "With unified addressing all pinned memory is also mapped, whatever its flags.")
{
    OwnedPinnedMemory memory;
    MUST(cudaHostAlloc(memory.put(), 400, cudaHostAllocDefault));
    unsigned flags = 0;
    MUST(cudaHostGetFlags(&flags, memory));
    const auto has = [&](unsigned flag) { return (flags & flag) != 0; };
    variant("pinned", [&] { CHECK(memory_type_of(memory) == cudaMemoryTypeHost); });
    variant("not write-combined", [&] { CHECK(has(cudaHostAllocWriteCombined) == false); });
    variant("like memory from cudaMallocHost", [&] {
        OwnedPinnedMemory ordinary;
        MUST(cudaMallocHost(ordinary.put(), 400));
        unsigned ordinary_flags = 0;
        MUST(cuMemHostGetFlags(&ordinary_flags, ordinary.get()));
        CHECK(flags == ordinary_flags);
    });
    observe("mapped", has(cudaHostAllocMapped));
}

CLAIM("pinned.portable-flag", .says = "cudaHostAllocPortable memory can be shared among contexts.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  reference("cudaHostAlloc")},
      .kind = Kind::own_process, .needs = {attribute(cudaDevAttrComputeMode) == 0},
      .variables = one_queue(), .shares_gpu = true)
{
    OwnedPinnedMemory memory;
    MUST(cudaHostAlloc(memory.put(), sizeof(int), cudaHostAllocPortable));
    int* const portable = static_cast<int*>(memory.get());
    *portable = 0;
    OwnedContext second_context;
    MUST(cuCtxCreate_v2(second_context.put(), 0, 0)); // and makes it current
    CHECK(memory_type_of(portable) == cudaMemoryTypeHost);
    store_on_device(portable, 7);
    synchronize();
    CHECK(*portable == 7);
}

CLAIM("pinned.write-combined-reads-slowly",
      .says = "The host reads write-combined memory more slowly than other pinned memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()")},
      .about = {"cudaHostAlloc"}, .kind = Kind::measured,
      .remark = "More slowly is read as less than half the rate.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Only where the flag takes effect. In a virtual machine the "
                                "hypervisor can keep the pages cached, and then they read as fast "
                                "as any others, with no error to say so.",
                  .seen = {{"default"}}}})
{
    CHECK(gain_from_combining(read_all, 256 * KiB) < 0.5);
}

CLAIM("pinned.write-combined-writes-faster",
      .says = "Write-combined memory is faster to write than other pinned memory.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()")},
      .about = {"cudaHostAlloc"}, .kind = Kind::measured,
      .remark = "Faster is read as more than 1.2 times the rate of sequential stores by the host, "
                "both for a buffer that fits the CPU's cache and for a large one.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Do not count on faster stores. The flag is meant to speed up the "
                                "GPU's reads, which need not snoop the CPU's cache. Where "
                                "pinned.write-combined-reads-slowly is refuted too, the flag has "
                                "no effect on the host at all.",
                  .seen = {{"256 KiB"}, {"32 MiB"}}}})
{
    for (const std::size_t bytes : {256 * KiB, 32 * MiB}) {
        variant(size_name(bytes), [&] { CHECK(gain_from_combining(write_all, bytes) > 1.2); });
    }
}
