#include "launch_samples.hpp"

namespace {

/// As many blocks as the occupancy query says fit on the device at once, and `more`.
DriverLaunch filling_device(CUfunction function, unsigned threads, unsigned shared_bytes,
                            int more = 0)
{
    const int blocks = driver_occupancy(function, static_cast<int>(threads), shared_bytes) *
                       device_attribute(cudaDevAttrMultiProcessorCount);
    return {.grid = {static_cast<unsigned>(blocks + more), 1, 1},
            .block = {threads, 1, 1},
            .shared_bytes = shared_bytes};
}

template <int value>
CUresult by_attribute(CUfunction function, const DriverLaunch& launch)
{
    DriverLaunch cooperative = launch;
    cooperative.attributes = {
        driver_launch_attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = value})};
    return by_launch_kernel_ex(function, cooperative);
}

CUresult launch_on_each(CUfunction function, const DriverLaunch& launch,
                        const std::vector<CUstream>& streams, unsigned flags = 0)
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH) == 1,
                       "cooperative launches on several devices");
    std::vector<CUDA_LAUNCH_PARAMS> list(streams.size());
    std::ranges::transform(streams, list.begin(), [&](CUstream stream) {
        return CUDA_LAUNCH_PARAMS{function,         launch.grid[0],      launch.grid[1],
                                  launch.grid[2],   launch.block[0],     launch.block[1],
                                  launch.block[2],  launch.shared_bytes, stream,
                                  launch.parameters};
    });
    return cuLaunchCooperativeKernelMultiDevice(list.data(), static_cast<unsigned>(list.size()),
                                                flags);
}

CUresult by_list_of_one(CUfunction function, const DriverLaunch& launch)
{
    const Stream stream;
    const CUresult result = launch_on_each(function, launch, {stream});
    synchronize();
    return result;
}

void check_blocks_meet(DriverLaunchForm form)
{
    const LaunchSamples samples;
    const DriverLaunch launch = filling_device(samples["meet"], 256, 0);
    CHECK_SUCCEEDS(form(samples["meet"], launch));
    CHECK(samples.take_report().number == launch.grid[0]);
}

void check_block_limit(DriverLaunchForm form)
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const auto check_limit = [&](unsigned threads, unsigned shared_bytes) {
        DriverLaunch launch = filling_device(function_of(call), threads, shared_bytes);
        launch.parameters = call.arguments();
        CHECK_SUCCEEDS(form(function_of(call), launch));
        ++launch.grid[0];
        CHECK_FAILS(form(function_of(call), launch), CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
    };
    variant("limited by blocks", [&] { check_limit(32, 0); });
    variant("limited by threads", [&] { check_limit(1024, 0); });
    variant("limited by shared memory", [&] { check_limit(32, 40 * KiB); });
}

void check_attribute_limits_blocks()
{
    variant("1", [] { check_block_limit(by_attribute<1>); });
    variant("2", [] { check_block_limit(by_attribute<2>); });
    variant("0", [] {
        const DeviceValue<int> stored;
        const KernelCall call = storing(stored, 7);
        DriverLaunch launch = filling_device(function_of(call), 256, 0, 1);
        launch.parameters = call.arguments();
        CHECK_SUCCEEDS(by_attribute<0>(function_of(call), launch));
    });
}

} // namespace

TABLE(.needs = {attribute(cudaDevAttrCooperativeLaunch) == 1}, .compiles = build_launch_samples);
ROW("driver.launch.cooperative-blocks-meet", check_blocks_meet(by_cooperative_launch),
    .says = "The blocks that cuLaunchCooperativeKernel launches can all wait for one another.",
    .sources = {reference("cuLaunchCooperativeKernel")});
ROW("driver.launch.cooperative-attribute-blocks-meet", check_blocks_meet(by_attribute<1>),
    .says = "With CU_LAUNCH_ATTRIBUTE_COOPERATIVE, the blocks that cuLaunchKernelEx launches can "
            "all wait for one another.",
    .sources = {reference("cuLaunchKernelEx")});
ROW("driver.launch.multi-device-blocks-meet", check_blocks_meet(by_list_of_one),
    .says = "The blocks that cuLaunchCooperativeKernelMultiDevice launches on a device can all "
            "wait for one another.",
    .sources = {reference("cuLaunchCooperativeKernelMultiDevice")});

TABLE(.sources = {reference_type("CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1});
ROW("driver.launch.cooperative-too-large", check_block_limit(by_cooperative_launch),
    .says = "cuLaunchCooperativeKernel returns CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE for more "
            "blocks than the occupancy query fits on the device.",
    .sources = {reference("cuLaunchCooperativeKernel")});
ROW("driver.launch.cooperative-attribute-too-large", check_attribute_limits_blocks(),
    .says = "With any value but 0 of CU_LAUNCH_ATTRIBUTE_COOPERATIVE, cuLaunchKernelEx has a "
            "cooperative launch's limit on blocks.",
    .sources = {reference("cuLaunchKernelEx")});
ROW("driver.launch.multi-device-too-large", check_block_limit(by_list_of_one),
    .says = "cuLaunchCooperativeKernelMultiDevice returns CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE "
            "for more blocks than the occupancy query fits on a device.",
    .sources = {reference("cuLaunchCooperativeKernelMultiDevice")});

CLAIM("driver.launch.multi-device-entry",
      .says = "cuLaunchCooperativeKernelMultiDevice runs a function with the shape, shared memory "
              "and parameters of its entry, whichever waits its flags leave out.",
      .sources = {reference("cuLaunchCooperativeKernelMultiDevice")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const Stream stream;
    SampleParameters given;
    auto pointers = pointers_to_each(given);
    const DriverLaunch launch{
        .grid = {4, 3, 2}, .block = {7, 6, 5}, .shared_bytes = 2048, .parameters = pointers.data()};
    const auto check_runs = [&](unsigned flags) {
        CHECK_SUCCEEDS(launch_on_each(samples["with_parameters"], launch, {stream}, flags));
        const LaunchReport seen = samples.take_report();
        CHECK(seen.grid == launch.grid);
        CHECK(seen.block == launch.block);
        CHECK(seen.shared_bytes == launch.shared_bytes);
        check_sample_parameters(seen);
    };
    variant("no flag", [&] { check_runs(0); });
    variant("no wait before",
            [&] { check_runs(CUDA_COOPERATIVE_LAUNCH_MULTI_DEVICE_NO_PRE_LAUNCH_SYNC); });
    variant("no wait after",
            [&] { check_runs(CUDA_COOPERATIVE_LAUNCH_MULTI_DEVICE_NO_POST_LAUNCH_SYNC); });
}

CLAIM("driver.launch.multi-device-in-stream",
      .says = "A function launched by cuLaunchCooperativeKernelMultiDevice follows the earlier "
              "work of its stream, and precedes the later.",
      .sources = {reference("cuLaunchCooperativeKernelMultiDevice")})
{
    const DeviceValue<int> order;
    const Stream stream{cudaStreamNonBlocking};
    const auto append = [&](int digit) {
        const KernelCall call = appending(order, digit);
        CHECK_SUCCEEDS(
            launch_on_each(function_of(call), {.parameters = call.arguments()}, {stream}));
    };
    append(1); // the first may set things up, which would wait behind the gate
    const Gate gate{stream};
    appending(order, 2).queue(stream);
    append(3);
    appending(order, 4).queue(stream);
    gate.open();
    CHECK(order.read() == 1234);
}

CLAIM("driver.launch.multi-device-streams",
      .says = "cuLaunchCooperativeKernelMultiDevice refuses a default stream, and two streams of "
              "one device.",
      .sources = {reference("cuLaunchCooperativeKernelMultiDevice")})
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const auto check_refused = [&](const std::vector<CUstream>& streams) {
        check_any_error(
            launch_on_each(function_of(call), {.parameters = call.arguments()}, streams));
    };
    variant("null", [&] { check_refused(std::vector<CUstream>(1)); });
    variant("CU_STREAM_LEGACY", [&] { check_refused({CU_STREAM_LEGACY}); });
    variant("CU_STREAM_PER_THREAD", [&] { check_refused({CU_STREAM_PER_THREAD}); });
    variant("two of one device", [&] { check_refused({Stream{}.get(), Stream{}.get()}); });
}
