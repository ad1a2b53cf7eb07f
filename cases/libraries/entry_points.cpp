#include "entry_points.hpp"

namespace {

EntryPoint entry_point(const char* name, unsigned long long flags = cudaEnableDefault)
{
    EntryPoint found;
    found.result = cleared(cudaGetDriverEntryPoint(name, &found.function, flags, &found.status));
    return found;
}

/// With an older driver every look-up fails, which libraries.entry-point shows.
void require_driver_as_new_as_runtime()
{
    int of_driver = 0;
    MUST(cudaDriverGetVersion(&of_driver));
    unsupported_unless(of_driver >= CUDART_VERSION, "a driver as new as the runtime");
}

} // namespace

CLAIM("libraries.entry-point",
      .says = "Given its base name, cudaGetDriverEntryPoint gives the newest form of a driver "
              "function that the runtime knows.",
      .sources = {reference("cudaGetDriverEntryPoint")},
      .errata = {{.when = {toolkit > "driver_cuda"},
                  .kind = ErratumKind::fault,
                  .correction = "cudaGetDriverEntryPoint fails when the toolkit is newer than the "
                                "driver. It returns cudaErrorInvalidValue even for a function that "
                                "both know. cudaGetDriverEntryPointByVersion works there.",
                  .seen = {{"default", "cudaErrorInvalidValue"}}}},
      .quick = true)
{
    check_gives_total_memory(entry_point("cuDeviceTotalMem"));
}

CLAIM("libraries.entry-point-not-found",
      .says = "For an unknown name, cudaGetDriverEntryPoint succeeds with null, and says that the "
              "symbol was not found.",
      .sources = {reference("cudaGetDriverEntryPoint")})
{
    require_driver_as_new_as_runtime();
    check_no_entry_point(entry_point("cuNoSuchFunction"), cudaDriverEntryPointSymbolNotFound);
    observe("a name with its version suffix", entry_point("cuDeviceTotalMem_v2").status);
}

CLAIM("libraries.entry-point-newer-than-runtime",
      .says = "For a driver function newer than the runtime, cudaGetDriverEntryPoint succeeds with "
              "null, and says that the version is not sufficient.",
      .sources = {reference("cudaGetDriverEntryPoint")})
{
    int of_runtime = 0;
    int of_driver = 0;
    MUST(cudaRuntimeGetVersion(&of_runtime));
    MUST(cudaDriverGetVersion(&of_driver));
    const auto check_withheld = [&](const char* name, int since) {
        variant(name, [&] {
            unsupported_unless(of_runtime < since && since <= of_driver,
                               "a driver that has this function, and a runtime from before it");
            check_no_entry_point(entry_point(name), cudaDriverEntryPointVersionNotSufficent);
        });
    };
    check_withheld("cuLogsCurrent", 12090);
    check_withheld("cuFuncGetParamCount", 13020);
}

CLAIM("libraries.entry-point-status-optional",
      .says = "cudaGetDriverEntryPoint works without a place for its status.",
      .sources = {reference("cudaGetDriverEntryPoint")})
{
    require_driver_as_new_as_runtime();
    void* function = nullptr;
    CHECK_SUCCEEDS(cudaGetDriverEntryPoint("cuInit", &function, cudaEnableDefault, nullptr));
    CHECK(function == entry_point("cuInit").function);
}

CLAIM(
    "libraries.entry-point-stream-flags",
    .says =
        "The flags of cudaGetDriverEntryPoint choose which default stream a driver function uses.",
    .sources = {reference("cudaGetDriverEntryPoint")})
{
    require_driver_as_new_as_runtime();
    check_entry_point_flags(
        [](unsigned long long flags) { return entry_point("cuStreamGetId", flags); });
}

CLAIM("libraries.entry-point-falls-back-to-legacy",
      .says = "Asked for the per-thread form of a driver function that has none, "
              "cudaGetDriverEntryPoint gives the legacy form.",
      .sources = {reference("cudaGetDriverEntryPoint")})
{
    require_driver_as_new_as_runtime();
    check_gives_total_memory(entry_point("cuDeviceTotalMem", cudaEnablePerThreadDefaultStream));
}
