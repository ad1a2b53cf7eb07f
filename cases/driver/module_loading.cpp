#include "module_samples.hpp"

namespace {

using Loader = CUresult (*)(CUmodule*, const std::string&);

CUresult from_file(CUmodule* module, const std::string& image)
{
    return cuModuleLoad(module, ImageOnDisk{image}.path());
}

CUresult from_memory(CUmodule* module, const std::string& image)
{
    return cuModuleLoadData(module, image.c_str());
}

CUresult with_no_options(CUmodule* module, const std::string& image)
{
    return cuModuleLoadDataEx(module, image.c_str(), 0, nullptr, nullptr);
}

CUresult as_fat_binary(CUmodule* module, const std::string& image)
{
    return cuModuleLoadFatBinary(module, image.c_str());
}

void check_runs(Loader load, const std::string& image)
{
    OwnedModule module;
    CHECK_SUCCEEDS(load(module.put(), image));
    CHECK(stored_by_sample(sample_entry(module)) == 7);
}

void check_loads_each_kind(Loader load)
{
    for_each_kind_of_image([&](const std::string& image) { check_runs(load, image); });
}

CUresult result_of_loading(Loader load, const std::string& image)
{
    OwnedModule module;
    return load(module.put(), image);
}

/// PTX, beside machine code for the toolkit's oldest architecture alone.
std::string fat_binary_with_ptx()
{
    const int oldest = toolkit_architectures().front();
    // Toolkit 12 drops the first line of the PTX that it packs, as if it were always a comment.
    return compile("//\n" + store_7_as_ptx(),
                   {"-fatbin", text("-gencode=arch=compute_", oldest, ",code=sm_", oldest),
                    text("-gencode=arch=compute_", oldest, ",code=compute_", oldest)},
                   "snippet.ptx")
        .output;
}

void build_fat_binary_with_ptx()
{
    fat_binary_with_ptx();
}

CUdeviceptr primes_of(CUmodule module)
{
    const Unbroken set_up;
    return OUTPUT_OF(CUdeviceptr, cuModuleGetGlobal(&out, nullptr, module, "primes"));
}

} // namespace

TABLE(.compiles = build_sample_formats);
ROW("driver.module.load-from-file", check_loads_each_kind(from_file),
    .says = "cuModuleLoad loads a file that holds a fat binary, a cubin or PTX, whose kernels can "
            "then be launched.",
    .sources = {reference("cuModuleLoad")});
ROW("driver.module.load-from-memory", check_loads_each_kind(from_memory),
    .says =
        "cuModuleLoadData loads a fat binary, a cubin or PTX, whose kernels can then be launched.",
    .sources = {reference("cuModuleLoadData")});
ROW("driver.module.load-without-options", check_loads_each_kind(with_no_options),
    .says = "Given no options, cuModuleLoadDataEx loads a fat binary, a cubin or PTX, whose "
            "kernels can then be launched.",
    .sources = {reference("cuModuleLoadDataEx")});
ROW("driver.module.load-fat-binary", check_runs(as_fat_binary, sample_module_image()),
    .says =
        "cuModuleLoadFatBinary loads what nvcc -fatbin wrote, whose kernels can then be launched.",
    .sources = {reference("cuModuleLoadFatBinary")});

CLAIM("driver.module.fat-binary-falls-back-to-ptx",
      .says =
          "If none of a fat binary's cubins suits the GPU, cuModuleLoadFatBinary compiles its PTX.",
      .sources = {reference("cuModuleLoadFatBinary"), guide("Application Compatibility")},
      .needs = {compute_capability >= "8.0"}, .compiles = build_fat_binary_with_ptx)
{
    require_ptx_compiler_in_driver();
    OwnedModule module;
    CHECK_SUCCEEDS(as_fat_binary(module.put(), fat_binary_with_ptx()));
    CHECK(stored_by_sample(sample_entry(module)) == 7);
    CHECK(attribute_of_sample(sample_entry(module), CU_FUNC_ATTRIBUTE_BINARY_VERSION) ==
          gpu_architecture());
}

CLAIM("driver.module.missing-file",
      .says = "cuModuleLoad returns CUDA_ERROR_FILE_NOT_FOUND for a file that does not exist.",
      .sources = {reference("cuModuleLoad"), reference_type("CUDA_ERROR_FILE_NOT_FOUND")})
{
    OwnedModule module;
    CHECK_FAILS(cuModuleLoad(module.put(), "/proc/self/no-such-image.cubin"),
                CUDA_ERROR_FILE_NOT_FOUND);
}

CLAIM("driver.module.not-an-image",
      .says =
          "cuModuleLoad and cuModuleLoadData refuse what is neither a cubin, a fat binary nor PTX.",
      .sources = {reference("cuModuleLoad"), reference("cuModuleLoadData")})
{
    const std::string nonsense(256, 'x');
    variant("a file", [&] { check_any_error(result_of_loading(from_file, nonsense)); });
    variant("memory", [&] { check_any_error(result_of_loading(from_memory, nonsense)); });
}

CLAIM("driver.module.no-code-for-this-gpu",
      .says = "cuModuleLoadData and cuModuleLoadFatBinary return CUDA_ERROR_NO_BINARY_FOR_GPU for "
              "machine code that is only for another GPU.",
      .sources = {reference("cuModuleLoadData"), reference("cuModuleLoadFatBinary"),
                  reference_type("CUDA_ERROR_NO_BINARY_FOR_GPU")},
      .compiles = build_sample_formats)
{
    unsupported_unless(gpu_architecture() / 10 != 8, "a GPU that cannot run code for sm_80");
    const auto check_refused = [](Loader load) {
        CHECK(result_of_loading(load, store_7_only_for_sm_80()) == CUDA_ERROR_NO_BINARY_FOR_GPU);
    };
    variant("cuModuleLoadData", [&] { check_refused(from_memory); });
    variant("cuModuleLoadFatBinary", [&] { check_refused(as_fat_binary); });
}

CLAIM("driver.module.invalid-ptx",
      .says = "cuModuleLoadData returns CUDA_ERROR_INVALID_PTX for PTX that does not compile.",
      .sources = {reference("cuModuleLoadData"), reference_type("CUDA_ERROR_INVALID_PTX")})
{
    require_ptx_compiler_in_driver();
    CHECK(result_of_loading(from_memory, ptx_with_unknown_instruction()) == CUDA_ERROR_INVALID_PTX);
}

CLAIM("driver.module.ptx-too-new",
      .says = "cuModuleLoadData returns CUDA_ERROR_UNSUPPORTED_PTX_VERSION for PTX that is newer "
              "than the driver.",
      .sources = {reference("cuModuleLoadData"),
                  reference_type("CUDA_ERROR_UNSUPPORTED_PTX_VERSION")})
{
    require_ptx_compiler_in_driver();
    CHECK(result_of_loading(from_memory, ptx_from_the_future()) ==
          CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
}

CLAIM(
    "driver.module.needs-a-context",
    .says =
        "In a thread with no current context, cuModuleLoadData returns CUDA_ERROR_INVALID_CONTEXT.",
    .sources = {reference("cuModuleLoadData"), reference_type("CUDA_ERROR_INVALID_CONTEXT")},
    .compiles = build_sample_module)
{
    const std::string image = sample_module_image();
    OwnedModule module;
    const CUresult result = in_another_thread([&] { return from_memory(module.put(), image); });
    CHECK(result == CUDA_ERROR_INVALID_CONTEXT);
}

CLAIM("driver.module.loaded-into-current-context",
      .says = "cuModuleLoadData loads a module into whichever context is current.",
      .sources = {reference("cuModuleLoadData")}, .compiles = build_sample_module)
{
    const InContext other{spare_context()};
    OwnedModule module;
    CHECK_SUCCEEDS(from_memory(module.put(), sample_module_image()));
    const int stored = stored_by_sample(sample_entry(module));
    CHECK(stored == 7);
    if (stored == 7) {
        CHECK(OUTPUT_OF(CUcontext, cuPointerGetAttribute(static_cast<void*>(&out),
                                                         CU_POINTER_ATTRIBUTE_CONTEXT,
                                                         primes_of(module))) == spare_context());
    }
}

CLAIM("driver.module.each-load-is-separate",
      .says = "Two modules that cuModuleLoadData makes of one image each have their own variables.",
      .sources = {reference("cuModuleLoadData"), guide("Module")}, .compiles = build_sample_module)
{
    const OwnedModule first = driver_module_from(sample_module_image());
    MUST(cuMemsetD32(primes_of(first), 11, 1));
    OwnedModule second;
    CHECK_SUCCEEDS(from_memory(second.put(), sample_module_image()));
    CHECK(stored_by_sample(sample_entry(second, "scale_prime")) == 20);
    CHECK(stored_by_sample(sample_entry(first, "scale_prime")) == 110);
}

CLAIM("driver.module.image-is-copied",
      .says = "Once cuModuleLoadData has returned, the image may be overwritten.",
      .sources = {reference("cuModuleLoadData"),
                  observed(
                      "Programs that compile at run time free the image as soon as it is loaded.")},
      .compiles = build_sample_module)
{
    std::string image = sample_module_image();
    OwnedModule module;
    CHECK_SUCCEEDS(from_memory(module.put(), image));
    std::ranges::fill(image, '\0');
    CHECK(stored_by_sample(sample_entry(module)) == 7);
}

CLAIM("driver.module.unload", .says = "cuModuleUnload takes a module's variables off the device.",
      .sources = {reference("cuModuleUnload")},
      .remark = "The reference says only that the module is unloaded.",
      .compiles = build_sample_module)
{
    OwnedModule module = driver_module_from(sample_module_image());
    const CUdeviceptr primes = primes_of(module);
    REQUIRE(memory_type_of_variable(primes) == cudaMemoryTypeDevice);
    CHECK_SUCCEEDS(cuModuleUnload(module.release()));
    CHECK(memory_type_of_variable(primes) == cudaMemoryTypeUnregistered);
}

CLAIM("driver.module.of-library-is-not-unloaded",
      .says =
          "cuModuleUnload returns CUDA_ERROR_NOT_PERMITTED for a module that belongs to a library.",
      .sources = {reference("cuModuleUnload")}, .needs = {driver_cuda >= "12.4"},
      .compiles = build_sample_module)
{
    const OwnedDriverLibrary library = driver_library_from(sample_module_image());
    CHECK_FAILS(cuModuleUnload(OUTPUT_OF(CUmodule, cuLibraryGetModule(&out, library))),
                CUDA_ERROR_NOT_PERMITTED);
}
