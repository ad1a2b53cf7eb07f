#include "module_samples.hpp"

CLAIM("driver.kernel.library", .says = "cuKernelGetLibrary gives the library that a kernel is in.",
      .sources = {reference("cuKernelGetLibrary")}, .needs = {toolkit >= "12.6"},
      .compiles = build_sample_module)
{
    const OwnedDriverLibrary first = driver_library_from(sample_module_image());
    const OwnedDriverLibrary second = driver_library_from(sample_module_image());
    for (auto* const expected : {first.get(), second.get()}) {
        CUlibrary library = nullptr;
        CHECK_SUCCEEDS(cuKernelGetLibrary(&library, sample_entry(expected)));
        CHECK(library == expected);
    }
}
