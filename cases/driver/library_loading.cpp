#include "module_samples.hpp"

namespace {

CUresult load_file(OwnedDriverLibrary& library, const char* path)
{
    return cuLibraryLoadFromFile(library.put(), path, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

/// Loading may be lazy, so code that cannot run may be refused only once its function is needed.
CUresult first_error_of(CUresult of_loading, CUlibrary library)
{
    if (of_loading != CUDA_SUCCESS || library == nullptr) {
        observe("refused by", "the load");
        return of_loading;
    }
    CUkernel kernel = nullptr;
    const CUresult of_look_up = cuLibraryGetKernel(&kernel, library, "store_7");
    if (of_look_up != CUDA_SUCCESS || kernel == nullptr) {
        observe("refused by", "the look-up");
        return of_look_up;
    }
    CUfunction function = nullptr;
    const CUresult of_function = cuKernelGetFunction(&function, kernel);
    observe("refused by", of_function != CUDA_SUCCESS ? "cuKernelGetFunction" : "nothing");
    return of_function;
}

void check_refused_with(const std::string& image, CUresult error)
{
    OwnedDriverLibrary library;
    const CUresult of_loading = load_driver_library(library, image);
    CHECK(first_error_of(of_loading, library) == error);
}

void check_ptx_refused_with(const std::string& ptx, CUresult error)
{
    require_ptx_compiler_in_driver();
    check_refused_with(ptx, error);
}

void check_other_machine_code_refused()
{
    unsupported_unless(gpu_architecture() / 10 != 8, "a GPU that cannot run code for sm_80");
    check_refused_with(store_7_only_for_sm_80(), CUDA_ERROR_NO_BINARY_FOR_GPU);
}

CUmodule module_of(CUlibrary library)
{
    CUmodule module = nullptr;
    CHECK_SUCCEEDS(cuLibraryGetModule(&module, library));
    return module;
}

} // namespace

CLAIM(
    "driver.library.load-from-memory",
    .says =
        "cuLibraryLoadData loads a fat binary, a cubin or PTX, whose kernels can then be launched.",
    .sources = {reference("cuLibraryLoadData")}, .compiles = build_sample_formats)
{
    for_each_kind_of_image([](const std::string& image) {
        OwnedDriverLibrary library;
        CHECK_SUCCEEDS(load_driver_library(library, image));
        CHECK(stored_by_sample(sample_entry(library)) == 7);
    });
}

CLAIM("driver.library.load-from-file",
      .says = "cuLibraryLoadFromFile loads a fat binary, a cubin or PTX, whose kernels can then be "
              "launched.",
      .sources = {reference("cuLibraryLoadFromFile")}, .compiles = build_sample_formats)
{
    for_each_kind_of_image([](const std::string& image) {
        const ImageOnDisk file{image};
        OwnedDriverLibrary library;
        CHECK_SUCCEEDS(load_file(library, file.path()));
        CHECK(stored_by_sample(sample_entry(library)) == 7);
    });
}

CLAIM("driver.library.missing-file",
      .says = "cuLibraryLoadFromFile fails for a file that does not exist.",
      .sources = {reference("cuLibraryLoadFromFile")},
      .remark = "CUDA_ERROR_FILE_NOT_FOUND is not among the codes listed for this function.")
{
    OwnedDriverLibrary library;
    check_any_error(load_file(library, "/proc/self/no-such-image.cubin"));
}

TABLE(.sources = {reference("cuLibraryLoadData"), reference_type("CUresult")},
      .remark = "Loading may be lazy, so the first error up to cuKernelGetFunction counts.");
ROW("driver.library.invalid-ptx",
    check_ptx_refused_with(ptx_with_unknown_instruction(), CUDA_ERROR_INVALID_PTX),
    .says =
        "PTX from cuLibraryLoadData that does not compile is refused with CUDA_ERROR_INVALID_PTX.",
    .thorough = true);
ROW("driver.library.ptx-too-new",
    check_ptx_refused_with(ptx_from_the_future(), CUDA_ERROR_UNSUPPORTED_PTX_VERSION),
    .says = "PTX from cuLibraryLoadData that is newer than the driver is refused with "
            "CUDA_ERROR_UNSUPPORTED_PTX_VERSION.",
    .thorough = true);
ROW("driver.library.no-code-for-this-gpu", check_other_machine_code_refused(),
    .says = "Machine code from cuLibraryLoadData that is only for another GPU is refused with "
            "CUDA_ERROR_NO_BINARY_FOR_GPU.",
    .compiles = build_sample_formats);

CLAIM("driver.library.jit-options",
      .says = "cuLibraryLoadData and cuLibraryLoadFromFile compile PTX with the options that they "
              "are given.",
      .sources = {reference("cuLibraryLoadData"), reference("cuLibraryLoadFromFile")})
{
    require_ptx_compiler_in_driver();
    const std::string ptx = store_7_as_ptx();
    DriverJitOptions options{{CU_JIT_MAX_THREADS_PER_BLOCK, 96}};
    const auto check_is_limited = [](CUlibrary library) {
        CHECK(stored_by_sample(sample_entry(library), {.threads = 96}) == 7);
        CHECK(stored_by_sample(sample_entry(library), {.threads = 97}) == 0);
    };
    variant("memory", [&] {
        OwnedDriverLibrary library;
        CHECK_SUCCEEDS(cuLibraryLoadData(library.put(), ptx.c_str(), options.names(),
                                         options.values(), options.count(), nullptr, nullptr, 0));
        check_is_limited(library);
    });
    variant("a file", [&] {
        const ImageOnDisk file{ptx};
        OwnedDriverLibrary library;
        CHECK_SUCCEEDS(cuLibraryLoadFromFile(library.put(), file.path(), options.names(),
                                             options.values(), options.count(), nullptr, nullptr,
                                             0));
        check_is_limited(library);
    });
}

CLAIM("driver.library.jit-outputs",
      .says = "cuLibraryLoadData returns the compiler's log, and its size, through the values of "
              "its options.",
      .sources = {reference("cuLibraryLoadData"), reference_type("CU_JIT_ERROR_LOG_BUFFER")},
      .remark = "Loading may be lazy, so the log is read once the function has been asked for.",
      .thorough = true)
{
    require_ptx_compiler_in_driver();
    std::array<char, 2000> log{};
    DriverJitOptions options{{CU_JIT_ERROR_LOG_BUFFER, DriverJitOptions::at(log.data())},
                             {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size()}};
    const std::string ptx = ptx_with_unknown_instruction();
    OwnedDriverLibrary library;
    const CUresult of_loading =
        cuLibraryLoadData(library.put(), ptx.c_str(), options.names(), options.values(),
                          options.count(), nullptr, nullptr, 0);
    CHECK(first_error_of(of_loading, library) != CUDA_SUCCESS);
    CHECK(find_in(log.data(), "no_such_instruction") == "no_such_instruction");
    CHECK(options.output(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) <= std::strlen(log.data()) + 1);
}

CLAIM("driver.library.code-is-copied",
      .says = "By default cuLibraryLoadData keeps its own copy of the code, which may then be "
              "overwritten.",
      .sources = {reference("cuLibraryLoadData"), reference_type("CU_LIBRARY_BINARY_IS_PRESERVED")},
      .compiles = build_sample_module)
{
    std::string image = sample_module_image();
    OwnedDriverLibrary library;
    CHECK_SUCCEEDS(load_driver_library(library, image));
    std::ranges::fill(image, '\0');
    CHECK(stored_by_sample(sample_entry(library)) == 7);
}

CLAIM("driver.library.preserved-only-from-memory",
      .says = "cuLibraryLoadData takes CU_LIBRARY_BINARY_IS_PRESERVED, for which "
              "cuLibraryLoadFromFile returns CUDA_ERROR_INVALID_VALUE.",
      .sources = {reference("cuLibraryLoadData"), reference("cuLibraryLoadFromFile"),
                  reference_type("CU_LIBRARY_BINARY_IS_PRESERVED")},
      .compiles = build_sample_module)
{
    const std::string image = sample_module_image();
    CUlibraryOption option = CU_LIBRARY_BINARY_IS_PRESERVED;
    void* yes = reinterpret_cast<void*>(1);
    variant("memory", [&] {
        OwnedDriverLibrary library;
        CHECK_SUCCEEDS(
            cuLibraryLoadData(library.put(), image.c_str(), nullptr, nullptr, 0, &option, &yes, 1));
        CHECK(stored_by_sample(sample_entry(library)) == 7);
    });
    variant("a file", [&] {
        const ImageOnDisk file{image};
        OwnedDriverLibrary library;
        CHECK_FAILS(cuLibraryLoadFromFile(library.put(), file.path(), nullptr, nullptr, 0, &option,
                                          &yes, 1),
                    CUDA_ERROR_INVALID_VALUE);
    });
}

CLAIM("driver.library.serves-every-context",
      .says = "A library that cuLibraryLoadData loads with no context current has kernels that run "
              "in any context.",
      .sources = {reference("cuLibraryLoadData")}, .compiles = build_sample_module)
{
    const std::string image = sample_module_image();
    OwnedDriverLibrary library;
    const CUresult result = in_another_thread([&] { return load_driver_library(library, image); });
    CHECK(result == CUDA_SUCCESS);
    auto* const kernel = sample_entry(library);
    variant("the primary context", [&] { CHECK(stored_by_sample(kernel) == 7); });
    variant("another context", [&] {
        const InContext other{spare_context()};
        CHECK(stored_by_sample(kernel) == 7);
    });
}

CLAIM("driver.library.eager-loading",
      .says = "With CUDA_MODULE_LOADING=EAGER, cuLibraryLoadData loads every kernel into the "
              "contexts that there are, and into later ones.",
      .sources = {reference("cuLibraryLoadData")}, .variables = with_eager_module_loading(),
      .compiles = build_sample_module, .thorough = true)
{
    MUST(cudaSetDevice(0));
    OwnedDriverLibrary library;
    MUST(load_driver_library(library, sample_module_image()));
    variant("an earlier context", [&] { CHECK(fully_loaded_kernels_in(module_of(library)) == 3); });
    variant("a later context", [&] {
        const InContext other{spare_context()};
        CHECK(fully_loaded_kernels_in(module_of(library)) == 3);
    });
}

CLAIM("driver.library.module-of-context",
      .says =
          "cuLibraryGetModule gives the module that stands for the library in the current context.",
      .sources = {reference("cuLibraryGetModule")}, .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    MUST(cuMemsetD32(OUTPUT_OF(CUdeviceptr, cuLibraryGetGlobal(&out, nullptr, library, "primes")),
                     11, 1));
    auto* const of_primary = module_of(library);
    CHECK(stored_by_sample(sample_entry(of_primary, "scale_prime")) == 110);
    CHECK(module_of(library) == of_primary);

    const InContext other{spare_context()};
    CHECK(module_of(library) != of_primary);
    CHECK(stored_by_sample(sample_entry(module_of(library), "scale_prime")) == 20);
}

CLAIM("driver.library.look-ups-need-a-context",
      .says = "In a thread with no current context, cuLibraryGetModule, cuLibraryGetGlobal and "
              "cuKernelGetFunction return CUDA_ERROR_INVALID_CONTEXT.",
      .sources = {reference("cuLibraryGetModule"), reference("cuLibraryGetGlobal"),
                  reference("cuKernelGetFunction"), reference_type("CUDA_ERROR_INVALID_CONTEXT")},
      .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    auto* const kernel = sample_entry(library);
    const auto check_refused = [](const char* name, const std::function<CUresult()>& call) {
        variant(name, [&] { CHECK(in_another_thread(call) == CUDA_ERROR_INVALID_CONTEXT); });
    };
    CUmodule module = nullptr;
    CUdeviceptr address = 0;
    CUfunction function = nullptr;
    check_refused("the module", [&] { return cuLibraryGetModule(&module, library); });
    check_refused("a variable",
                  [&] { return cuLibraryGetGlobal(&address, nullptr, library, "primes"); });
    check_refused("a function", [&] { return cuKernelGetFunction(&function, kernel); });
}

CLAIM("driver.library.unload",
      .says = "cuLibraryUnload takes a library's variables off the device, in every context.",
      .sources = {reference("cuLibraryUnload")},
      .remark = "The reference says only that the library is unloaded.",
      .compiles = build_sample_module)
{
    OwnedDriverLibrary library = driver_library_from(sample_module_image());
    const auto primes_in = [&](CUcontext context) {
        const InContext current{context};
        return OUTPUT_OF(CUdeviceptr, cuLibraryGetGlobal(&out, nullptr, library, "primes"));
    };
    const CUdeviceptr here = primes_in(current_context());
    const CUdeviceptr there = primes_in(spare_context());
    REQUIRE(memory_type_of_variable(here) == cudaMemoryTypeDevice);
    CHECK_SUCCEEDS(cuLibraryUnload(library.release()));
    variant("the current context",
            [&] { CHECK(memory_type_of_variable(here) == cudaMemoryTypeUnregistered); });
    variant("another context",
            [&] { CHECK(memory_type_of_variable(there) == cudaMemoryTypeUnregistered); });
}
