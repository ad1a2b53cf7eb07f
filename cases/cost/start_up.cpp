#include "kit/kit.hpp"

CLAIM("cost.start-up",
      .says = "cuInit, opening the primary context and a first launch each take under 20 s.",
      .sources = {observed("Every process that uses a GPU waits for these.")},
      .about = {"cuInit", "cudaInitDevice"}, .kind = Kind::own_process,
      .remark =
          "No document promises a cost, so the bound is loose. Another process has the driver "
          "open, as a persistence daemon would.")
{
    measure_each("µs", yardsticks());
    const auto time = [](const char* name, const std::function<void()>& step) {
        const double milliseconds = 1000 * seconds_taken(step);
        measured_once(name, "ms", milliseconds);
        CHECK(milliseconds < 20'000);
    };
    time("cuInit", [] { MUST(cuInit(0)); });
    time("cudaInitDevice", [] { MUST(cudaInitDevice(0, 0, 0)); });
    time("the first launch", [] {
        keep_busy(nullptr, 0us);
        synchronize();
    });
}
