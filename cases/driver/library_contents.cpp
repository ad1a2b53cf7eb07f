#include "module_samples.hpp"

namespace {

std::string image_with_managed_variable()
{
    return library_for_all_gpus(R"(
__device__ int primes[3] = {2, 3, 5};
__constant__ short factor = 10;
__managed__ int shared_with_host[2] = {11, 13};
extern "C" __global__ void scale_prime(int* out) { *out = primes[0] * factor; }
extern "C" __global__ void add_managed(int* out)
{
    *out = shared_with_host[0] += shared_with_host[1];
})")
        .output;
}

void build_image_with_managed_variable()
{
    image_with_managed_variable();
}

/// A managed variable is registered once its library is in some context.
OwnedDriverLibrary library_with_managed_variable()
{
    const Unbroken set_up;
    OwnedDriverLibrary library = driver_library_from(image_with_managed_variable());
    CUmodule module = nullptr;
    MUST(cuLibraryGetModule(&module, library));
    return library;
}

SampleVariableGetter globals_of(CUlibrary library)
{
    return [library](CUdeviceptr* address, std::size_t* bytes, const char* name) {
        return cuLibraryGetGlobal(address, bytes, library, name);
    };
}

SampleVariableGetter managed_of(CUlibrary library)
{
    return [library](CUdeviceptr* address, std::size_t* bytes, const char* name) {
        return cuLibraryGetManaged(address, bytes, library, name);
    };
}

int stored_by_name(CUlibrary library, const char* name)
{
    CUkernel kernel = nullptr;
    CHECK_SUCCEEDS(cuLibraryGetKernel(&kernel, library, name));
    return stored_by_sample(kernel);
}

std::vector<CUkernel> enumerated(CUlibrary library, unsigned asked = 3)
{
    std::vector<CUkernel> kernels(5);
    CHECK_SUCCEEDS(cuLibraryEnumerateKernels(kernels.data(), asked, library));
    return kernels;
}

} // namespace

CLAIM("driver.library.kernel-by-name",
      .says = "cuLibraryGetKernel gives the kernel that has the name, as the compiler spells it.",
      .sources = {reference("cuLibraryGetKernel")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    CHECK(stored_by_name(library, "store_7") == 7);
    CHECK(stored_by_name(library, "scale_prime") == 20);
    CHECK(stored_by_name(library, "_Z7store_9Pi") == 9);
}

CLAIM("driver.library.kernel-not-found",
      .says = "cuLibraryGetKernel returns CUDA_ERROR_NOT_FOUND unless a kernel has that name.",
      .sources = {reference("cuLibraryGetKernel")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    const auto check_not_found = [&](const char* name) {
        CUkernel kernel = nullptr;
        CHECK_FAILS(cuLibraryGetKernel(&kernel, library, name), CUDA_ERROR_NOT_FOUND);
    };
    variant("an unknown name", [&] { check_not_found("absent"); });
    variant("a C++ name, not mangled", [&] { check_not_found("store_9"); });
    variant("a device function", [&] { check_not_found("_Z12not_a_kerneli"); });
    variant("a variable", [&] { check_not_found("primes"); });
}

CLAIM("driver.library.kernel-count",
      .says = "cuLibraryGetKernelCount counts a library's kernels, and not its device functions.",
      .sources = {reference("cuLibraryGetKernelCount")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    unsigned count = 0;
    CHECK_SUCCEEDS(cuLibraryGetKernelCount(&count, library));
    CHECK(count == 3);
}

CLAIM("driver.library.enumerate-kernels",
      .says = "cuLibraryEnumerateKernels gives a handle to each of a library's kernels.",
      .sources = {reference("cuLibraryEnumerateKernels")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    CHECK(stored_by_each_sample(enumerated(library)) == std::vector{7, 9, 20});
}

CLAIM("driver.library.enumerate-at-most",
      .says = "cuLibraryEnumerateKernels gives no more handles than it is asked for, or than there "
              "are kernels.",
      .sources = {reference("cuLibraryEnumerateKernels")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    variant("2 of 3", [&] { CHECK(std::ranges::count(enumerated(library, 2), nullptr) == 3); });
    variant("5 of 3", [&] { CHECK(std::ranges::count(enumerated(library, 5), nullptr) == 2); });
}

CLAIM("driver.library.global-variable",
      .says = "cuLibraryGetGlobal gives the address and size of a __device__ or __constant__ "
              "variable that the library's kernels use.",
      .sources = {reference("cuLibraryGetGlobal")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    check_variables_of_sample(globals_of(library), sample_entry(library, "scale_prime"));
}

CLAIM("driver.library.global-of-context",
      .says = "cuLibraryGetGlobal gives the current context's own copy of a variable.",
      .sources = {reference("cuLibraryGetGlobal")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    auto* const kernel = sample_entry(library, "scale_prime");
    {
        const InContext other{spare_context()};
        check_variables_of_sample(globals_of(library), kernel);
    }
    CHECK(stored_by_sample(kernel) == 20);
}

CLAIM("driver.library.global-not-found",
      .says = "cuLibraryGetGlobal returns CUDA_ERROR_NOT_FOUND unless a variable has that name.",
      .sources = {reference("cuLibraryGetGlobal")}, .compiles = build_sample_module,
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "kernel-as-global",
           .correction = "The name of one of the library's kernels fails with "
                         "CUDA_ERROR_INVALID_VALUE. An unknown name gives the documented code.",
           .seen = {{"a kernel", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    variant("an unknown name", [&] { check_variable_is_not_found(globals_of(library), "absent"); });
    variant("a kernel", [&] { check_variable_is_not_found(globals_of(library), "scale_prime"); });
}

CLAIM("driver.library.global-outputs-optional",
      .says = "cuLibraryGetGlobal can do without its address or its size, but not without both.",
      .sources = {reference("cuLibraryGetGlobal")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    check_one_variable_output_suffices(globals_of(library), "primes", 3 * sizeof(int));
}

CLAIM("driver.library.managed-variable",
      .says = "cuLibraryGetManaged gives the address and size of a managed variable, which the "
              "host shares with the library's kernels in every context.",
      .sources = {reference("cuLibraryGetManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = build_image_with_managed_variable)
{
    const OwnedDriverLibrary library = library_with_managed_variable();
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    CHECK_SUCCEEDS(cuLibraryGetManaged(&address, &bytes, library, "shared_with_host"));
    CHECK(bytes == 2 * sizeof(int));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are numbers
    int* const values = reinterpret_cast<int*>(address);
    CHECK(values != nullptr);
    if (values == nullptr) {
        return;
    }
    CHECK(values[0] == 11);
    values[1] = 100;
    auto* const kernel = sample_entry(library, "add_managed");
    CHECK(stored_by_sample(kernel) == 111);
    CHECK(values[0] == 111);
    variant("another context", [&] {
        const InContext other{spare_context()};
        CHECK(stored_by_sample(kernel) == 211);
    });
}

CLAIM(
    "driver.library.managed-not-found",
    .says =
        "cuLibraryGetManaged returns CUDA_ERROR_NOT_FOUND unless a managed variable has that name.",
    .sources = {reference("cuLibraryGetManaged")},
    .needs = {attribute(cudaDevAttrManagedMemory) == 1},
    .compiles = build_image_with_managed_variable)
{
    const OwnedDriverLibrary library = library_with_managed_variable();
    variant("an unknown name", [&] { check_variable_is_not_found(managed_of(library), "absent"); });
    variant("a variable that is not managed",
            [&] { check_variable_is_not_found(managed_of(library), "primes"); });
}

CLAIM("driver.library.managed-outputs-optional",
      .says = "cuLibraryGetManaged can do without its address or its size, but not without both.",
      .sources = {reference("cuLibraryGetManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = build_image_with_managed_variable)
{
    const OwnedDriverLibrary library = library_with_managed_variable();
    check_one_variable_output_suffices(managed_of(library), "shared_with_host", 2 * sizeof(int));
}

CLAIM("driver.library.unified-function-not-found",
      .says = "cuLibraryGetUnifiedFunction returns CUDA_ERROR_NOT_FOUND unless a unified function "
              "has that name.",
      .sources = {reference("cuLibraryGetUnifiedFunction")},
      .remark = "Finding one is not tried: nvlink links a unified function only with an index "
                "file, whose format is not documented.",
      .compiles = build_sample_module,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "no-unified-functions-code",
                  .correction = "For a library that has no unified functions, the call fails with "
                                "CUDA_ERROR_INVALID_VALUE.",
                  .seen = {{"default", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    void* function = nullptr;
    CHECK_FAILS(cuLibraryGetUnifiedFunction(&function, library, "absent"), CUDA_ERROR_NOT_FOUND);
}

CLAIM("driver.kernel.function-of-context",
      .says =
          "cuKernelGetFunction gives the function that stands for a kernel in the current context.",
      .sources = {reference("cuKernelGetFunction")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    const auto checked_function = [&] {
        CUfunction function = nullptr;
        CHECK_SUCCEEDS(cuKernelGetFunction(&function, sample_entry(library)));
        CHECK(stored_by_sample(function) == 7);
        CHECK(function == sample_entry(OUTPUT_OF(CUmodule, cuLibraryGetModule(&out, library))));
        return function;
    };
    auto* const of_primary = checked_function();
    const InContext other{spare_context()};
    auto* const of_other = checked_function();
    CHECK(of_other != of_primary);
}

CLAIM(
    "driver.kernel.name",
    .says = "cuKernelGetName gives a kernel's name, which may be mangled unless it has C linkage.",
    .sources = {reference("cuKernelGetName")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    const auto name_of = [&](const char* symbol) {
        const char* name = "";
        CHECK_SUCCEEDS(cuKernelGetName(&name, sample_entry(library, symbol)));
        return std::string{name};
    };
    variant("C linkage", [&] { CHECK(name_of("store_7") == "store_7"); });
    variant("C++ linkage", [&] {
        const std::string name = name_of("_Z7store_9Pi");
        observe("name", name);
        CHECK(find_in(name, "store_9") == "store_9");
    });
}

CLAIM("driver.kernel.name-of-null",
      .says = "cuKernelGetName returns CUDA_ERROR_INVALID_VALUE if it has no kernel, or nowhere to "
              "put the name.",
      .sources = {reference("cuKernelGetName")}, .kind = Kind::own_process, .thorough = true)
{
    const ChildRun run = run_in_child(one_queue(), [] {
        MUST(cudaSetDevice(0));
        auto* const kernel =
            OUTPUT_OF(CUkernel, cudaGetKernel(&out, storing(nullptr, 7).function()));
        const char* name = nullptr;
        std::puts(describe(cuKernelGetName(&name, nullptr)).c_str());
        std::puts(describe(cuKernelGetName(nullptr, kernel)).c_str());
    });
    CHECK(run.ending == "exit 0");
    CHECK(run.lines == Lines(2, "CUDA_ERROR_INVALID_VALUE"));
}
