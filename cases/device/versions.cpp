#include "kit/kit.hpp"

CLAIM("device.version-null-output",
      .says = "cudaDriverGetVersion and cudaRuntimeGetVersion return cudaErrorInvalidValue for a "
              "null pointer.",
      .sources = {reference("cudaDriverGetVersion"), reference("cudaRuntimeGetVersion")})
{
    variant("the driver's",
            [] { CHECK(cleared(cudaDriverGetVersion(nullptr)) == cudaErrorInvalidValue); });
    variant("the runtime's",
            [] { CHECK(cleared(cudaRuntimeGetVersion(nullptr)) == cudaErrorInvalidValue); });
}

CLAIM("device.runtime-version-needs-no-start",
      .says = "cudaRuntimeGetVersion gives the toolkit's version without initializing CUDA.",
      .sources = {reference("cudaRuntimeGetVersion")}, .kind = Kind::own_process)
{
    int version = -1;
    int count = 0;
    {
        const Unbroken untraced; // a trace names each result, and that alone initializes CUDA
        MUST(cudaRuntimeGetVersion(&version));
        CHECK(runtime_code(cuDeviceGetCount(&count)) == cudaErrorInitializationError);
    }
    version = -1;
    MUST(cudaRuntimeGetVersion(&version));
    CHECK(version == CUDART_VERSION);
    MUST(cudaDriverGetVersion(&version));
    observe("cudaDriverGetVersion initializes CUDA", cuDeviceGetCount(&count) == CUDA_SUCCESS);
}
