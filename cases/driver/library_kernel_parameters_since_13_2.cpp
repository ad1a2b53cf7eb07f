#include "library_kernel_samples.hpp"

CLAIM("driver.kernel.parameter-count",
      .says = "cuKernelGetParamCount gives the number of a kernel's parameters.",
      .sources = {reference("cuKernelGetParamCount")}, .needs = {toolkit >= "13.2"},
      .compiles = build_varied_kernels)
{
    const OwnedDriverLibrary library = driver_library_from(image_of_varied_kernels());
    const auto count_of = [&](const char* name) {
        std::size_t count = 99;
        CHECK_SUCCEEDS(cuKernelGetParamCount(sample_entry(library, name), &count));
        return count;
    };
    variant("four", [&] { CHECK(count_of("take_four") == 4); });
    variant("none", [&] { CHECK(count_of("take_none") == 0); });
}
