#include "samples.hpp"

namespace {

constexpr auto most_dynamic_shared = cudaFuncAttributeMaxDynamicSharedMemorySize;

cudaError_t set_on_device_0(cudaKernel_t kernel, cudaFuncAttribute which, int value)
{
    return cleared(cudaKernelSetAttributeForDevice(kernel, which, value, 0));
}

} // namespace

CLAIM("libraries.kernel-by-name",
      .says = "cudaLibraryGetKernel gives the kernel that has the name, as the compiler spells it.",
      .sources = {reference("cudaLibraryGetKernel")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    CHECK(stored_by_library(library, "store_7") == 7);
    CHECK(stored_by_library(library, "store_8") == 8);
    CHECK(stored_by_library(library, "_Z7store_9Pi") == 9);
}

CLAIM("libraries.kernel-not-found",
      .says =
          "cudaLibraryGetKernel fails with cudaErrorSymbolNotFound unless a kernel has that name.",
      .sources = {reference("cudaLibraryGetKernel")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    const auto check_not_found = [&](const char* name) {
        cudaKernel_t kernel = nullptr;
        CHECK_FAILS(cudaLibraryGetKernel(&kernel, library, name), cudaErrorSymbolNotFound);
    };
    variant("an unknown name", [&] { check_not_found("absent"); });
    variant("a C++ name, not mangled", [&] { check_not_found("store_9"); });
    variant("a device function", [&] { check_not_found("_Z12not_a_kerneli"); });
}

CLAIM("libraries.kernel-count",
      .says = "cudaLibraryGetKernelCount counts a library's kernels, and not its device functions.",
      .sources = {reference("cudaLibraryGetKernelCount")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    unsigned count = 0;
    CHECK_SUCCEEDS(cudaLibraryGetKernelCount(&count, library));
    CHECK(count == 3);
}

CLAIM("libraries.enumerate-kernels",
      .says = "cudaLibraryEnumerateKernels gives a handle to each of a library's kernels.",
      .sources = {reference("cudaLibraryEnumerateKernels")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    std::array<cudaKernel_t, 3> kernels{};
    CHECK_SUCCEEDS(cudaLibraryEnumerateKernels(kernels.data(), 3, library));
    std::array<int, 3> stored{};
    std::ranges::transform(kernels, stored.begin(),
                           [](cudaKernel_t kernel) { return stored_by_kernel(kernel); });
    std::ranges::sort(stored);
    CHECK(stored == std::array{7, 8, 9});
}

CLAIM("libraries.enumerate-at-most",
      .says = "cudaLibraryEnumerateKernels gives no more handles than it is asked for, or than "
              "there are kernels.",
      .sources = {reference("cudaLibraryEnumerateKernels")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    for (const unsigned asked : {2U, 5U}) {
        variant(text(asked, " of 3"), [&] {
            std::array<cudaKernel_t, 5> kernels{};
            CHECK_SUCCEEDS(cudaLibraryEnumerateKernels(kernels.data(), asked, library));
            const auto given = std::ranges::count_if(
                kernels, [](cudaKernel_t kernel) { return kernel != nullptr; });
            CHECK(given == std::min(asked, 3U));
        });
    }
}

CLAIM("libraries.handle-in-queries",
      .says = "The functions that describe a kernel take its handle in place of a symbol.",
      .sources = {reference("cudaFuncGetAttributes"), reference("cudaFuncGetName"),
                  reference("cudaFuncGetParamInfo")},
      .needs = {toolkit >= "12.8"}, .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    const void* const kernel = library_kernel(library);
    CHECK(library_kernel_attributes(kernel).maxThreadsPerBlock ==
          device_attribute(cudaDevAttrMaxThreadsPerBlock));

    const char* name = "";
    CHECK_SUCCEEDS(cudaFuncGetName(&name, kernel));
    CHECK(std::string{name} == "store_7");

    std::size_t offset = 1;
    std::size_t size = 0;
    CHECK_SUCCEEDS(cudaFuncGetParamInfo(kernel, 0, &offset, &size));
    CHECK(size == sizeof(int*));
}

CLAIM("libraries.handle-not-for-cache-config",
      .says = "cudaFuncSetCacheConfig does not accept a kernel's handle.",
      .sources = {reference("cudaFuncSetCacheConfig")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels,
      .errata = {{.when = {toolkit >= 13},
                  .kind = ErratumKind::implied,
                  .correction = "The call succeeds with a kernel's handle.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    const void* const kernel = library_kernel(library);
    check_any_error(cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1));
}

CLAIM("libraries.cache-mode-reported",
      .says = "cacheModeCA tells whether a kernel was compiled with -Xptxas -dlcm=ca.",
      .sources = {reference("cudaFuncGetAttributes"), reference_type("cudaFuncAttributes")},
      .needs = {toolkit >= "12.8"}, .compiles = compile_library_of_kernels,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "cache-mode-unreported",
                  .correction =
                      "cacheModeCA is 0 also for machine code that was compiled with that option.",
                  .seen = {{"with it", "0"}}}})
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    variant("with it",
            [&] { CHECK(library_kernel_attributes(library_kernel(library)).cacheModeCA == 1); });
    variant("without it", [] {
        CHECK(library_kernel_attributes(storing(nullptr, 7).function()).cacheModeCA == 0);
    });
}

CLAIM("libraries.attribute-for-device",
      .says = "An attribute set with cudaKernelSetAttributeForDevice is read back on that device, "
              "and governs launches there.",
      .sources = {reference("cudaKernelSetAttributeForDevice")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    auto* kernel = library_kernel(library);
    variant("the dynamic shared size", [&] {
        const int most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
        CHECK(set_on_device_0(kernel, most_dynamic_shared, most) == cudaSuccess);
        CHECK(library_kernel_attributes(kernel).maxDynamicSharedSizeBytes == most);
        CHECK(stored_by_kernel(kernel, static_cast<std::size_t>(most)) == 7);
    });
    variant("the carveout", [&] {
        CHECK(set_on_device_0(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 37) ==
              cudaSuccess);
        CHECK(library_kernel_attributes(kernel).preferredShmemCarveout == 37);
    });
}

CLAIM("libraries.attribute-for-one-device-only",
      .says = "An attribute set with cudaKernelSetAttributeForDevice leaves the kernel on other "
              "devices as it was.",
      .sources = {reference("cudaKernelSetAttributeForDevice")},
      .needs = {toolkit >= "12.8", gpu_count >= 2}, .compiles = compile_library_of_kernels)
{
    open_second_gpu();
    const OwnedLibrary library = loaded_library(library_of_kernels());
    auto* kernel = library_kernel(library);
    MUST(set_on_device_0(kernel, most_dynamic_shared, 1000));
    MUST(cudaKernelSetAttributeForDevice(kernel, most_dynamic_shared, 2000, 1));
    CHECK(library_kernel_attributes(kernel).maxDynamicSharedSizeBytes == 1000);
}

CLAIM("libraries.function-attribute-prevails",
      .says = "An attribute set with cudaFuncSetAttribute overrides "
              "cudaKernelSetAttributeForDevice, whichever is called first.",
      .sources = {reference("cudaKernelSetAttributeForDevice"), reference("cudaFuncSetAttribute")},
      .needs = {toolkit >= "12.8"},
      .remark = "Both are given the kernel's handle, which is all that a library's kernel has.",
      .compiles = compile_library_of_kernels,
      .errata = {{.when = {toolkit >= 13},
                  .kind = ErratumKind::documentation,
                  .correction = "When both are given a kernel's handle, the later call wins.",
                  .seen = {{"called first", "2000"}}}})
{
    for (const bool function_first : {true, false}) {
        variant(function_first ? "called first" : "called last", [&] {
            const OwnedLibrary library = loaded_library(library_of_kernels());
            auto* kernel = library_kernel(library);
            const void* const function = kernel;
            if (function_first) {
                MUST(cudaFuncSetAttribute(function, most_dynamic_shared, 1000));
            }
            MUST(set_on_device_0(kernel, most_dynamic_shared, 2000));
            if (!function_first) {
                MUST(cudaFuncSetAttribute(function, most_dynamic_shared, 1000));
            }
            CHECK(library_kernel_attributes(kernel).maxDynamicSharedSizeBytes == 1000);
        });
    }
}

CLAIM(
    "libraries.read-only-attribute",
    .says =
        "cudaKernelSetAttributeForDevice refuses a read-only attribute with cudaErrorInvalidValue.",
    .sources = {reference("cudaKernelSetAttributeForDevice")}, .needs = {toolkit >= "12.8"},
    .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    constexpr auto registers = static_cast<cudaFuncAttribute>(4); // as the driver numbers it
    CHECK(set_on_device_0(library_kernel(library), registers, 32) == cudaErrorInvalidValue);
}

CLAIM("libraries.attribute-past-limit",
      .says = "cudaKernelSetAttributeForDevice fails for more dynamic shared memory than the "
              "device's opt-in limit.",
      .sources = {reference("cudaKernelSetAttributeForDevice")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_library_of_kernels)
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    const int most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    check_any_error(set_on_device_0(library_kernel(library), most_dynamic_shared, most + 1));
}
