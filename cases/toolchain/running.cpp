#include "images.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace {

/// "runs" or "is refused"
std::string fate_of(const Compilation& image)
{
    const DeviceValue<int> stored;
    const cudaError_t result = run_image(image, stored);
    evidence("the driver's answer", describe(result));
    REQUIRE(stored.read() == (result == cudaSuccess ? 7 : 0));
    return result == cudaSuccess ? "runs" : "is refused";
}

Compilation cubin_for(int architecture)
{
    return assembled(ptx_for(architecture), architecture);
}

Compilation fat_binary_for(const std::vector<int>& architectures)
{
    Flags flags{"-fatbin", "--no-compress"};
    for (const int architecture : architectures) {
        flags.push_back(gencode(architecture, "sm", architecture));
    }
    return compile(storing_kernel, flags);
}

/// Holds only PTX, for "compute", or only a cubin, for "sm".
Compilation oldest_fat_binary(const char* kind)
{
    const int oldest = toolkit_architectures().front();
    return compile(storing_kernel, {"-fatbin", gencode(oldest, kind, oldest)});
}

std::size_t cubins_in(const Compilation& fat_binary)
{
    std::size_t count = 0;
    for (auto at = fat_binary.output.find("\177ELF"); at != std::string::npos; ++count) {
        at = fat_binary.output.find("\177ELF", at + 1);
    }
    return count;
}

Compilation program_to_profile()
{
    return build_program("__global__ void witness() {}\n"
                         "int main() { witness<<<1, 1>>>(); return cudaDeviceReset(); }",
                         {"-arch=all-major"});
}

std::filesystem::path library_of(const void* function)
{
    Dl_info library{};
    REQUIRE(dladdr(function, &library) != 0);
    return std::filesystem::canonical(library.dli_fname);
}

} // namespace

CLAIM(
    "toolchain.ptx-needs-greater-capability",
    .says = "Code built for compute_XY runs only on a GPU whose capability is greater than XY.",
    .sources = {tutorial::notes("CUDA兼容性")},
    .compiles = [] { std::ranges::for_each(toolkit_architectures(), ptx_for); },
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "equal-architecture-allowed",
                .correction = "Greater or equal: code built for a GPU's own capability runs on it.",
                .seen = {{"the GPU's own capability", "runs"}}}})
{
    const std::vector<int> known = toolkit_architectures();
    const int own = gpu_architecture();
    variant("a lower capability", [&] {
        unsupported_unless(known.front() < own, "a toolkit that knows an older GPU than this");
        CHECK(fate_of(ptx_for(known.front())) == "runs");
    });
    variant("the GPU's own capability", [&] {
        unsupported_unless(std::ranges::count(known, own) == 1, "a toolkit that knows this GPU");
        CHECK(fate_of(ptx_for(own)) == "is refused");
    });
    variant("a higher capability", [&] {
        unsupported_unless(known.back() > own, "a toolkit that knows a newer GPU than this");
        CHECK(fate_of(ptx_for(known.back())) == "is refused");
    });
}

CLAIM(
    "toolchain.cubin-bound-to-major",
    .says = "A cubin does not run on a GPU of another major version.",
    .sources = {tutorial::notes("CUDA兼容性")},
    .compiles = [] { std::ranges::for_each(toolkit_architectures(), cubin_for); })
{
    for (const int architecture : major_architectures()) {
        const bool is_own_major = architecture / 10 == gpu_architecture() / 10;
        if (is_own_major && architecture <= gpu_architecture()) {
            observe("a cubin of its own major version", fate_of(cubin_for(architecture)));
        } else if (!is_own_major) {
            const int target = CONTROL(architecture, gpu_architecture());
            variant(text("sm_", architecture),
                    [&] { CHECK(fate_of(cubin_for(target)) == "is refused"); });
        }
    }
}

CLAIM(
    "toolchain.fat-binary",
    .says = "Several -gencode options make one larger binary that holds code for each "
            "architecture.",
    .sources = {tutorial::notes("CUDA兼容性")},
    .compiles =
        [] {
            fat_binary_for({80});
            fat_binary_for(toolkit_architectures());
        },
    .quick = true)
{
    const std::vector<int> known = toolkit_architectures();
    const Compilation fat = fat_binary_for(CONTROL(known, std::vector{80}));
    CHECK(cubins_in(fat) == known.size());
    CHECK(fat.output.size() > fat_binary_for({80}).output.size());
    variant("on this GPU", [&] {
        unsupported_unless(std::ranges::count(known, gpu_architecture()) == 1,
                           "a toolkit that knows this GPU");
        CHECK(fate_of(fat) == "runs");
    });
}

CLAIM(
    "toolchain.jit-from-ptx",
    .says = "A binary that holds only PTX is compiled by the driver and runs.",
    .sources = {tutorial::notes("CUDA兼容性")}, .compiles = [] {
        oldest_fat_binary("compute");
        oldest_fat_binary("sm");
    })
{
    REQUIRE(cubins_in(oldest_fat_binary("compute")) == 0);
    CHECK(fate_of(oldest_fat_binary(CONTROL("compute", "sm"))) == "runs");
}

CLAIM(
    "toolchain.nvprof-profiles", .says = "nvprof profiles a program.",
    .sources = {tutorial::notes("CUDA性能检测")}, .kind = Kind::own_process,
    .remark = "Toolkit 13 no longer ships nvprof.", .compiles = [] { program_to_profile(); },
    .errata = {{.when = {compute_capability >= "8.0"},
                .kind = ErratumKind::documentation,
                .correction = "nvprof refuses GPUs of compute capability 8.0 and up. Use Nsight "
                              "Systems (nsys) and Nsight Compute (ncu).",
                .seen = {{"default", "false"}}}})
{
    const ChildRun run = run_program(program_to_profile(), {"nvprof"});
    unsupported_unless(run.ending != "exit 127", "an nvprof that finds its own libraries");
    const bool lists_the_kernel = run.errors.find("witness") != std::string::npos;
    CHECK(lists_the_kernel);
}

CLAIM("toolchain.driver-apart-from-toolkit",
      .says = "The driver (libcuda) ships and is versioned apart from the toolkit's runtime.",
      .sources = {tutorial::memory_model("前言")},
      .about = {"cudaDriverGetVersion", "cudaRuntimeGetVersion"},
      .remark = "The worker carries its toolkit's runtime, and must find the driver on the node.")
{
    const auto runtime = library_of(reinterpret_cast<const void*>(&cudaRuntimeGetVersion));
    const auto libcuda = library_of(driver_symbol("cuDriverGetVersion"));
    const bool lie_together = runtime.parent_path() == libcuda.parent_path();
    CHECK(lie_together == false);

    int of_runtime = 0;
    int of_driver = 0;
    int by_driver = 0;
    MUST(cudaRuntimeGetVersion(&of_runtime));
    MUST(cudaDriverGetVersion(&of_driver));
    MUST(cuDriverGetVersion(&by_driver));
    CHECK(of_runtime == CUDART_VERSION);
    CHECK(of_driver == by_driver);
    const std::string release = find_in(canonical(libcuda).filename(), R"(\.so\.(\d+))");
    CHECK(release != text(of_runtime / 1000));
}
