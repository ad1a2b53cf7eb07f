#include "driver.hpp"

CLAIM("driver.stream-keeps-flags",
      .says = "cuStreamGetFlags gives the flags that cuStreamCreate made the stream with.",
      .sources = {reference("cuStreamGetFlags"), reference("cuStreamCreate")})
{
    const auto check_keeps = [](unsigned flags) {
        OwnedDriverStream stream;
        MUST(cuStreamCreate(stream.put(), flags));
        unsigned seen = ~0U;
        CHECK(cuStreamGetFlags(stream, &seen) == CUDA_SUCCESS);
        CHECK(seen == flags);
    };
    variant("default", [&] { check_keeps(CU_STREAM_DEFAULT); });
    variant("non-blocking", [&] { check_keeps(CU_STREAM_NON_BLOCKING); });
}
