#include "samples.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace {

/// A file that has a path, and is gone with its descriptor.
class ImageFile {
public:
    explicit ImageFile(const std::string& content)
    {
        REQUIRE(write(descriptor_, content.data(), content.size()) == std::ssize(content));
    }

    [[nodiscard]] std::string path() const { return text("/proc/self/fd/", descriptor_); }

private:
    int descriptor_ = memfd_create("image", MFD_CLOEXEC);
    Finally close_{[this] { close(descriptor_); }};
};

cudaError_t load_file_into(OwnedLibrary& library, const std::string& path)
{
    return cleared(cudaLibraryLoadFromFile(library.put(), path.c_str(), nullptr, nullptr, 0,
                                           nullptr, nullptr, 0));
}

const char* const storing_7 = R"(extern "C" __global__ void store_7(int* out) { *out = 7; })";

Compilation cubin_for_sm_90()
{
    return compile(storing_7, {"-cubin", "-arch=sm_90"});
}

Compilation fat_binary_for_sm_80()
{
    return compile(storing_7, {"-fatbin", "-gencode=arch=compute_80,code=sm_80"});
}

void compile_loadable_images()
{
    library_of_kernels();
    cubin_for_sm_90();
    fat_binary_for_sm_80();
}

template <class Check>
void for_each_image_format(Check check)
{
    variant("a fat binary", [&] { check(library_of_kernels().output); });
    variant("a cubin", [&] {
        unsupported_unless(device_attribute(cudaDevAttrComputeCapabilityMajor) == 9,
                           "compute capability 9");
        check(cubin_for_sm_90().output);
    });
    variant("PTX", [&] {
        require_jit_compiler();
        check(handwritten_ptx());
    });
}

} // namespace

CLAIM("libraries.load-from-memory",
      .says = "cudaLibraryLoadData loads a fat binary, a cubin or PTX, whose kernels can then be "
              "launched.",
      .sources = {reference("cudaLibraryLoadData")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_loadable_images, .quick = true)
{
    for_each_image_format([](const std::string& code) {
        OwnedLibrary library;
        CHECK(load_library_into(library, code) == cudaSuccess);
        CHECK(stored_by_library(library) == 7);
    });
}

CLAIM("libraries.load-from-file",
      .says = "cudaLibraryLoadFromFile loads a fat binary, a cubin or PTX, whose kernels can then "
              "be launched.",
      .sources = {reference("cudaLibraryLoadFromFile")}, .needs = {toolkit >= "12.8"},
      .compiles = compile_loadable_images)
{
    for_each_image_format([](const std::string& code) {
        const ImageFile file{code};
        OwnedLibrary library;
        CHECK(load_file_into(library, file.path()) == cudaSuccess);
        CHECK(stored_by_library(library) == 7);
    });
}

CLAIM("libraries.code-is-copied",
      .says = "By default a library keeps its own copy of the code, which may be overwritten once "
              "it is loaded.",
      .sources = {reference("cudaLibraryLoadData"), reference_type("cudaLibraryBinaryIsPreserved")},
      .needs = {toolkit >= "12.8"}, .compiles = compile_library_of_kernels)
{
    std::string code = library_of_kernels().output;
    OwnedLibrary library;
    MUST(load_library_into(library, code));
    std::ranges::fill(code, '\0');
    CHECK(stored_by_library(library) == 7);
}

CLAIM("libraries.preserved-only-from-memory",
      .says = "cudaLibraryBinaryIsPreserved works for code in memory, and for a file fails with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaLibraryLoadData"), reference("cudaLibraryLoadFromFile"),
                  reference_type("cudaLibraryBinaryIsPreserved")},
      .needs = {toolkit >= "12.8"}, .compiles = compile_library_of_kernels)
{
    const std::string code = library_of_kernels().output;
    cudaLibraryOption option = cudaLibraryBinaryIsPreserved;
    void* yes = reinterpret_cast<void*>(1);
    variant("memory", [&] {
        OwnedLibrary library;
        CHECK_SUCCEEDS(
            cudaLibraryLoadData(library.put(), code.data(), nullptr, nullptr, 0, &option, &yes, 1));
        CHECK(stored_by_library(library) == 7);
    });
    variant("a file", [&] {
        const ImageFile file{code};
        OwnedLibrary library;
        CHECK_FAILS(cudaLibraryLoadFromFile(library.put(), file.path().c_str(), nullptr, nullptr, 0,
                                            &option, &yes, 1),
                    cudaErrorInvalidValue);
    });
}

CLAIM(
    "libraries.missing-file",
    .says = "cudaLibraryLoadFromFile fails for a file that does not exist.",
    .sources = {reference("cudaLibraryLoadFromFile")}, .needs = {toolkit >= "12.8"},
    .remark = "cudaErrorFileNotFound exists, but is not among the codes listed for this function.")
{
    OwnedLibrary library;
    check_any_error(load_file_into(library, "/proc/self/no-such-image.cubin"));
}

CLAIM("libraries.no-code-for-this-gpu",
      .says = "A library with machine code only for another GPU is refused with "
              "cudaErrorNoKernelImageForDevice.",
      .sources = {reference("cudaLibraryLoadData"), reference("cudaLibraryGetKernel"),
                  reference_type("cudaErrorNoKernelImageForDevice")},
      .needs = {toolkit >= "12.8"},
      .remark = "Loading may be lazy, so the first error up to the launch counts.",
      .compiles = compile_loadable_images)
{
    unsupported_unless(device_attribute(cudaDevAttrComputeCapabilityMajor) != 8,
                       "a GPU that cannot run code for sm_80");
    OwnedLibrary library;
    const cudaError_t of_loading = load_library_into(library, fat_binary_for_sm_80().output);
    CHECK(first_error_of_library(of_loading, library) == cudaErrorNoKernelImageForDevice);
}

CLAIM("libraries.unified-function-not-found",
      .says = "cudaLibraryGetUnifiedFunction fails with cudaErrorSymbolNotFound unless a unified "
              "function has that name.",
      .sources = {reference("cudaLibraryGetUnifiedFunction")}, .needs = {toolkit >= "12.8"},
      .remark = "Finding one is not tried: nvlink links a unified function only with an index "
                "file, whose format is not documented.",
      .compiles = compile_library_of_kernels,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "no-unified-functions-code",
                  .correction = "For a library that has no unified functions, the call fails with "
                                "cudaErrorInvalidValue.",
                  .seen = {{"an unknown name", "cudaErrorInvalidValue"},
                           {"a kernel", "cudaErrorInvalidValue"}}}})
{
    const OwnedLibrary library = loaded_library(library_of_kernels());
    const auto check_not_found = [&](const char* name) {
        void* function = nullptr;
        CHECK_FAILS(cudaLibraryGetUnifiedFunction(&function, library, name),
                    cudaErrorSymbolNotFound);
    };
    variant("an unknown name", [&] { check_not_found("absent"); });
    variant("a kernel", [&] { check_not_found("store_7"); });
}
