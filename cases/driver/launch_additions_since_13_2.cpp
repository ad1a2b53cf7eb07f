#include "launch_samples.hpp"

CLAIM("driver.function.parameter-count",
      .says = "cuFuncGetParamCount gives the number of a function's parameters.",
      .sources = {reference("cuFuncGetParamCount")}, .needs = {toolkit >= "13.2"},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const auto count_of = [&](const char* name) {
        std::size_t count = 99;
        CHECK_SUCCEEDS(cuFuncGetParamCount(samples[name], &count));
        return count;
    };
    CHECK(count_of("with_parameters") == 4U);
    CHECK(count_of("plain") == 0U);
}

CLAIM("driver.launch.host-function-modes",
      .says = "Whether its thread blocks or spins, a function from cuLaunchHostFunc_v2 takes its "
              "turn in the stream.",
      .sources = {reference("cuLaunchHostFunc"), reference_type("CUhostTaskSyncMode")},
      .kind = Kind::own_process, .needs = {toolkit >= "13.2"},
      .remark = "It has its own process, since a thread that spins could disturb later claims.",
      .thorough = true)
{
    const auto check_order = [](CUhostTaskSyncMode mode) {
        const PinnedArray<int> order(1);
        const Stream stream;
        const auto append_2 = [](void* data) {
            int& digits = *static_cast<int*>(data);
            digits = (10 * digits) + 2;
        };
        appending(order, 1).queue(stream);
        CHECK_SUCCEEDS(cuLaunchHostFunc_v2(stream, append_2, order.data(), mode));
        appending(order, 3).queue(stream);
        CHECK(order.read().front() == 123);
    };
    variant("blocking", [&] { check_order(CU_HOST_TASK_BLOCKING); });
    variant("spinning", [&] { check_order(CU_HOST_TASK_SPINWAIT); });
}
