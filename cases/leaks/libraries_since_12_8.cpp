#include "growth.hpp"

CLAIM("leaks.runtime.libraries",
      .says = "The runtime's loads of libraries can be repeated without a leak.",
      .sources = {observed("Frameworks load the kernels that they compile as they run.")},
      .about = {"cudaLibraryLoadData", "cudaLibraryGetKernel", "cudaLibraryUnload"},
      .needs = {toolkit >= "12.8"}, .compiles = build_small_module)
{
    const std::string module = small_module();
    const auto load_one = [&] {
        cudaLibrary_t library = nullptr;
        cudaKernel_t kernel = nullptr;
        MUST(cudaLibraryLoadData(&library, module.c_str(), nullptr, nullptr, 0, nullptr, nullptr,
                                 0));
        MUST(cudaLibraryGetKernel(&kernel, library, "kernel"));
        MUST(cudaLibraryUnload(library));
    };
    variant("cudaLibraryLoadData, cudaLibraryGetKernel, cudaLibraryUnload",
            [&] { check_flat(1, load_one); });
}
