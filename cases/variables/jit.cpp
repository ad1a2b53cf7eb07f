#include "kit/kit.hpp"

#include <filesystem>

// Each claim has a process of its own, and sets its variables before CUDA starts there.
namespace {

Compilation handwritten_ptx()
{
    return {.answer = Nvcc::accepts, .output = R"(
        .version 7.0
        .target sm_70
        .address_size 64
        .visible .entry kernel(.param .u64 out)
        {
            .reg .u64 address;
            ld.param.u64 address, [out];
            st.u32 [address], 7;
            ret;
        })"};
}

Compilation cubins_without_ptx()
{
    const std::vector<int> architectures = toolkit_architectures();
    Flags flags{"-fatbin"};
    for (const int architecture : architectures) {
        flags.push_back(
            text("-gencode=arch=compute_", architectures.front(), ",code=sm_", architecture));
    }
    return compile(R"(extern "C" __global__ void kernel(int* out) { *out = 7; })", flags);
}

cudaError_t result_of_running(const Compilation& image)
{
    const DeviceValue<int> stored;
    const cudaError_t result = run_image(image, stored);
    REQUIRE(stored.read() == (result == cudaSuccess ? 7 : 0));
    return result;
}

/// The cache keeps each binary in a folder below its own.
bool holds_cached_binary(const ScratchFolder& cache)
{
    const std::filesystem::recursive_directory_iterator entries{cache.path()};
    return std::any_of(begin(entries), end(entries), [&](const auto& entry) {
        return entry.is_regular_file() && entry.path().parent_path() != cache.path();
    });
}

bool is_mapped_in_child(const std::string& preload, const std::string& library)
{
    const ChildRun child = run_in_child({{"CUDA_FORCE_PRELOAD_LIBRARIES", preload}}, [] {
        MUST(cuInit(0));
        for (const std::string& line : lines_of(whole_file("/proc/self/maps"))) {
            if (const auto name = line.rfind("/libnvidia"); name != std::string::npos) {
                std::puts(line.substr(name + 1).c_str());
            }
        }
    });
    return std::ranges::any_of(child.lines,
                               [&](const std::string& name) { return name.starts_with(library); });
}

} // namespace

CLAIM(
    "variables.force-ptx-jit",
    .says = "With CUDA_FORCE_PTX_JIT=1 the driver ignores cubins, so only code that has PTX runs.",
    .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
    .variables = one_queue(), .compiles = [] { cubins_without_ptx(); }, .shares_gpu = true)
{
    setenv("CUDA_FORCE_PTX_JIT", CONTROL("1", "0"), 1);
    setenv("CUDA_MODULE_LOADING", "LAZY", 1); // or all of this program would be compiled
    variant("PTX", [] { CHECK(result_of_running(handwritten_ptx()) == cudaSuccess); });
    variant("cubins alone", [] { check_any_error(result_of_running(cubins_without_ptx())); });
}

CLAIM(
    "variables.disable-ptx-jit",
    .says = "With CUDA_DISABLE_PTX_JIT=1 cubins still run, and PTX is refused with "
            "cudaErrorJitCompilationDisabled.",
    .sources = {guide("CUDA Environment Variables"),
                reference_type("cudaErrorJitCompilationDisabled")},
    .kind = Kind::own_process, .variables = one_queue(), .compiles = [] { cubins_without_ptx(); },
    .shares_gpu = true)
{
    setenv("CUDA_DISABLE_PTX_JIT", CONTROL("1", "0"), 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    variant("PTX",
            [] { CHECK(result_of_running(handwritten_ptx()) == cudaErrorJitCompilationDisabled); });
    variant("cubins alone", [] {
        unsupported_unless(device_attribute(cudaDevAttrComputeCapabilityMajor) <=
                               toolkit_architectures().back() / 10,
                           "a toolkit that knows this GPU");
        CHECK(result_of_running(cubins_without_ptx()) == cudaSuccess);
    });
}

CLAIM(
    "variables.cache-path",
    .says = "The driver keeps what it compiles from PTX in the folder that CUDA_CACHE_PATH names.",
    .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
    .variables = one_queue(), .shares_gpu = true)
{
    const ScratchFolder cache;
    const ScratchFolder elsewhere;
    setenv("CUDA_CACHE_PATH", CONTROL(cache, elsewhere).path().c_str(), 1);
    unsetenv("CUDA_CACHE_DISABLE");
    unsetenv("CUDA_CACHE_MAXSIZE");
    MUST(result_of_running(handwritten_ptx()));
    CHECK(holds_cached_binary(cache));
}

CLAIM("variables.cache-disable",
      .says = "With CUDA_CACHE_DISABLE=1 the driver keeps nothing that it compiles from PTX.",
      .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
      .variables = one_queue(), .shares_gpu = true)
{
    const ScratchFolder cache;
    setenv("CUDA_CACHE_PATH", cache.path().c_str(), 1);
    setenv("CUDA_CACHE_DISABLE", CONTROL("1", "0"), 1);
    MUST(result_of_running(handwritten_ptx()));
    CHECK(holds_cached_binary(cache) == false);
}

CLAIM("variables.preload-libraries",
      .says = "With CUDA_FORCE_PRELOAD_LIBRARIES=1 the driver loads its PTX compiler as it "
              "initializes.",
      .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
      .shares_gpu = true)
{
    CHECK(is_mapped_in_child(CONTROL("1", "0"), "libnvidia-ptxjitcompiler"));
}
