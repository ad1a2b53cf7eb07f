#include "kit/kit.hpp"

// Each claim has a process of its own, and sets its variables before CUDA starts there.
namespace {

__global__ void await_signal(const volatile int* signal, std::uint64_t microseconds, bool* has_come)
{
    *has_come = spin_until([&] { return *signal == 1; }, microseconds);
}

/// Launches a kernel that waits, then the one that signals it. The second is from another source
/// file, and has not run in this process.
bool signal_comes_within(std::chrono::microseconds patience)
{
    const DeviceValue<int> signal;
    const DeviceValue<bool> has_come;
    const Stream waiting{cudaStreamNonBlocking};
    const Stream signalling{cudaStreamNonBlocking};
    await_signal<<<1, 1, 0, waiting>>>(signal, patience.count(), has_come);
    cudaStreamQuery(waiting); // on WSL, a launch may wait for such a call
    storing(signal, 1).queue(signalling);
    const bool result = has_come.read();
    require_asynchronous_launches(); // not sooner, since it loads the second kernel's module
    return result;
}

void load_modules(const char* mode)
{
    setenv("CUDA_MODULE_LOADING", mode, 1);
    unsetenv("CUDA_MODULE_DATA_LOADING");
}

/// What the driver reports in a child that has the variable as given, or not at all.
std::string loading_mode_with(const Variables& variables)
{
    unsetenv("CUDA_MODULE_LOADING");
    const auto program = [] {
        CUmoduleLoadingMode mode = CU_MODULE_EAGER_LOADING;
        MUST(cuInit(0));
        MUST(cuModuleGetLoadingMode(&mode));
        std::puts(mode == CU_MODULE_LAZY_LOADING ? "lazy" : "eager");
    };
    const Lines lines = run_in_child(variables, program).lines;
    REQUIRE(lines.size() == 1);
    return lines.front();
}

} // namespace

CLAIM("variables.lazy-by-default",
      .says = "Modules are loaded lazily unless CUDA_MODULE_LOADING says EAGER.",
      .sources = {guide("Lazy Loading"), guide("CUDA Environment Variables")},
      .kind = Kind::own_process, .needs = {driver_cuda >= "12.3"}, .shares_gpu = true)
{
    const auto with = [](const char* mode) {
        return loading_mode_with({{"CUDA_MODULE_LOADING", mode}});
    };
    variant("not set", [] { CHECK(loading_mode_with({}) == "lazy"); });
    variant("DEFAULT", [&] { CHECK(with("DEFAULT") == "lazy"); });
    variant("EAGER", [&] { CHECK(with(CONTROL("EAGER", "LAZY")) == "eager"); });
}

CLAIM(
    "variables.lazy-loading-serializes",
    .says = "Under lazy loading, a kernel that waits for another kernel's first launch can wait in "
            "vain.",
    .sources = {guide("Lazy Loading")}, .kind = Kind::own_process,
    .remark = "The guide gives this as a hazard, so a driver that is free of it refutes the claim. "
              "The kernel gives up after 50 ms.")
{
    load_modules(CONTROL("LAZY", "EAGER"));
    CHECK(signal_comes_within(50ms) == false);
}

CLAIM("variables.eager-loading-overlaps",
      .says =
          "With CUDA_MODULE_LOADING=EAGER, a kernel's first launch can run beside a kernel that "
          "waits for it.",
      .sources = {guide("Lazy Loading")}, .kind = Kind::own_process)
{
    load_modules(CONTROL("EAGER", "LAZY"));
    CHECK(signal_comes_within(400ms));
}

CLAIM("variables.attributes-preload-kernel",
      .says =
          "Under lazy loading cudaFuncGetAttributes loads a kernel, whose first launch can then "
          "run beside a kernel that waits for it.",
      .sources = {guide("Lazy Loading")}, .about = {"cudaFuncGetAttributes"},
      .kind = Kind::own_process)
{
    load_modules("LAZY");
    cudaFuncAttributes ignored{};
    MUST(cudaFuncGetAttributes(&ignored, storing(nullptr, 0).function()));
    CHECK(signal_comes_within(400ms));
}
