#include "kit/kit.hpp"

CLAIM("leaks.version", .says = "A fixture.", .sources = {reference("cudaRuntimeGetVersion")},
      .kind = Kind::host)
{
    const auto heap_after = [](int calls) {
        for (int version = 0; calls > 0; --calls) {
            MUST(cudaRuntimeGetVersion(&version));
        }
        return host_resources_held().front().amount;
    };
    const double before = heap_after(1);
    const bool is_flat = heap_after(1000) - before < 64'000;
    CHECK(is_flat);
}
