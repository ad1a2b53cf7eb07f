#include "kit/kit.hpp"

CLAIM("leaks.version", .says = "A fixture.", .sources = {reference("cudaRuntimeGetVersion")},
      .kind = Kind::host)
{
    const auto memory_after = [](int calls) {
        for (int version = 0; calls > 0; --calls) {
            MUST(cudaRuntimeGetVersion(&version));
        }
        // Resident memory too, since a sanitizer has a heap of its own.
        const std::vector<HeldResource> held = host_resources_held();
        return held.at(0).amount + held.at(1).amount;
    };
    const double before = memory_after(1);
    const bool is_flat = memory_after(100'000) - before < 6'400'000;
    CHECK(is_flat);
}
