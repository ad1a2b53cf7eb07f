#include "kit/kit.hpp"

CLAIM("kit.shorthands", .says = "A fixture.", .sources = {observed("the tests")},
      .kind = Kind::host)
{
    int version = 0;
    variant("succeeds", [&] { CHECK_SUCCEEDS(cudaRuntimeGetVersion(&version)); });
    variant("does not succeed",
            [] { CHECK_SUCCEEDS(cudaDriverGetVersion(NULL)); }); // NOLINT(modernize-use-nullptr)
    variant("fails", [] { CHECK_FAILS(cudaDriverGetVersion(nullptr), cudaErrorInvalidValue); });
    variant("does not fail",
            [&] { CHECK_FAILS(cudaDriverGetVersion(&version), cudaErrorInvalidValue); });
    variant("output", [] { CHECK(OUTPUT_OF(int, cudaRuntimeGetVersion(&out)) == CUDART_VERSION); });
    variant("no output", [] { OUTPUT_OF(int*, cudaDriverGetVersion(out)); });
}
