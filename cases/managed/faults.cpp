#include "ranges.hpp"

namespace {

using Hint = std::function<cudaError_t(ManagedRange)>;

void write_on_host(const ManagedPages& memory)
{
    *memory.ints() = 7;
}

void read_on_host(const ManagedPages& memory)
{
    const volatile int value = *memory.ints();
    static_cast<void>(value);
}

/// The gate keeps the launch itself out of the time.
double milliseconds_to_read(const ManagedPages& memory, int* seen)
{
    const Event start;
    const Event stop;
    const Gate gate;
    MUST(cudaEventRecord(start));
    copying(seen, memory.ints()).queue();
    MUST(cudaEventRecord(stop));
    gate.open();
    synchronize();
    return OUTPUT_OF(float, cudaEventElapsedTime(&out, start, stop));
}

/// The host and a kernel take two turns each, and the kernel's second is timed, with and without a
/// hint after the host's turns. Each sample has fresh memory, or the driver would see thrashing.
Samples slowdown_without(const Hint& hint, void (*host_turn)(const ManagedPages&))
{
    const DeviceValue<int> seen;
    const auto time_second_turn = [&](bool is_hinted) {
        const ManagedPages memory;
        write_on_host(memory);
        double milliseconds = 0;
        for (int turn = 0; turn < 2; ++turn) {
            host_turn(memory);
            if (is_hinted) {
                MUST(hint(memory));
                synchronize();
            }
            milliseconds = milliseconds_to_read(memory, seen);
        }
        return milliseconds;
    };
    const auto [plain, hinted] =
        measure("ms", {{"plain", [&] { return time_second_turn(false); }},
                       {"hinted", [&] { return time_second_turn(true); }}});
    return ratio(plain, hinted);
}

Hint advice_of(cudaMemoryAdvise advice, cudaMemLocation location = first_gpu_location)
{
    return [=](ManagedRange range) { return advise_range(range, advice, location); };
}

} // namespace

CLAIM("managed.prefetch-avoids-faults",
      .says = "cudaMemPrefetchAsync moves and maps the data, so a kernel's first access does not "
              "fault.",
      .sources = {reference("cudaMemPrefetchAsync")}, .kind = Kind::measured,
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "A fault shows as a kernel that takes more than twice as long.")
{
    const Hint prefetch = [](ManagedRange range) {
        return prefetch_range(range, first_gpu_location);
    };
    CHECK(slowdown_without(prefetch, write_on_host) > 2.0);
}

CLAIM("managed.read-mostly-avoids-faults",
      .says = "Each side keeps a copy of read-mostly memory, so a read by the host does not make "
              "the next kernel fault.",
      .sources = {reference("cudaMemAdvise")}, .kind = Kind::measured,
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "A fault shows as a kernel that takes more than twice as long.")
{
    CHECK(slowdown_without(advice_of(cudaMemAdviseSetReadMostly), read_on_host) > 2.0);
}

CLAIM("managed.accessed-by-avoids-faults",
      .says =
          "A GPU named by cudaMemAdviseSetAccessedBy keeps the data mapped while the host holds "
          "it, and does not fault.",
      .sources = {reference("cudaMemAdvise")}, .kind = Kind::measured,
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "A fault shows as a kernel that takes more than twice as long.")
{
    CHECK(slowdown_without(advice_of(cudaMemAdviseSetAccessedBy), write_on_host) > 2.0);
}

CLAIM("managed.preferred-host-avoids-faults",
      .says = "A GPU maps data whose preferred location is the host instead of taking it away, and "
              "so faults on it only once.",
      .sources = {reference("cudaMemAdvise")}, .kind = Kind::measured,
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1,
                attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) == 0},
      .remark = "A fault shows as a kernel that takes more than twice as long.")
{
    const Hint prefer_host = advice_of(cudaMemAdviseSetPreferredLocation, cpu_location);
    CHECK(slowdown_without(prefer_host, write_on_host) > 2.0);
}
