#include "launch_samples.hpp"

namespace {

using Experiment = std::function<void(DriverLaunchForm)>;

void in_both_forms(const Experiment& experiment)
{
    variant("cuLaunchKernel", [&] { experiment(by_launch_kernel); });
    variant("cuLaunchKernelEx", [&] { experiment(by_launch_kernel_ex); });
}

void in_every_form(const Experiment& experiment)
{
    in_both_forms(experiment);
    variant("cuLaunchCooperativeKernel", [&] { experiment(by_cooperative_launch); });
}

void check_shape(DriverLaunchForm form)
{
    const LaunchSamples samples;
    const DriverLaunch launch{.grid = {4, 3, 2}, .block = {7, 6, 5}, .shared_bytes = 2048};
    CHECK_SUCCEEDS(form(samples["plain"], launch));
    const LaunchReport seen = samples.take_report();
    CHECK(seen.grid == launch.grid);
    CHECK(seen.block == launch.block);
    CHECK(seen.threads == 24U * 210U);
    CHECK(seen.shared_bytes == launch.shared_bytes);
}

/// Each way to launch must refuse each shape, and run nothing.
void check_refused(const std::map<std::string, DriverLaunch>& shapes)
{
    const DeviceValue<int> threads;
    const KernelCall call = adding(threads, 1);
    in_both_forms([&](DriverLaunchForm form) {
        for (const auto& shape : shapes) {
            variant(shape.first, [&] {
                DriverLaunch launch = shape.second;
                launch.parameters = call.arguments();
                const int before = threads.read();
                check_any_error(form(function_of(call), launch));
                CHECK(threads.read() - before == 0);
            });
        }
    });
}

unsigned past(cudaDeviceAttr limit)
{
    return static_cast<unsigned>(device_attribute(limit)) + 1;
}

/// A list for `extra`, valid while its arguments live.
std::array<void*, 5> packed(void* buffer, std::size_t& bytes)
{
    return {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
            CU_LAUNCH_PARAM_END};
}

CUresult queue_by(DriverLaunchForm form, const KernelCall& call, CUstream stream)
{
    return form(function_of(call), {.stream = stream, .parameters = call.arguments()});
}

/// The first launch of a kind may set things up, which would wait behind a gate.
void warm_up(DriverLaunchForm form, CUstream stream)
{
    const Unbroken set_up;
    const DeviceValue<int> unused;
    MUST(queue_by(form, appending(unused, 0), stream));
    synchronize();
}

} // namespace

TABLE(.compiles = build_launch_samples);
ROW("driver.launch.shape", check_shape(by_launch_kernel),
    .says = "cuLaunchKernel runs a function with the grid, block and dynamic shared memory that it "
            "is given.",
    .sources = {reference("cuLaunchKernel")}, .quick = true);
ROW("driver.launch.configured-shape", check_shape(by_launch_kernel_ex),
    .says = "cuLaunchKernelEx runs a function with the grid, block and dynamic shared memory of "
            "its configuration.",
    .sources = {reference("cuLaunchKernelEx")});
ROW("driver.launch.cooperative-shape", check_shape(by_cooperative_launch),
    .says = "cuLaunchCooperativeKernel runs a function with the grid, block and dynamic shared "
            "memory that it is given.",
    .sources = {reference("cuLaunchCooperativeKernel")},
    .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1});

TABLE(.sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx")},
      .remark = "Implied: no such launch can run, and the reference names no code for it.");
ROW("driver.launch.empty-shape",
    check_refused({{"grid x", {.grid = {0, 1, 1}}},
                   {"grid y", {.grid = {1, 0, 1}}},
                   {"grid z", {.grid = {1, 1, 0}}},
                   {"block x", {.block = {0, 1, 1}}},
                   {"block y", {.block = {1, 0, 1}}},
                   {"block z", {.block = {1, 1, 0}}}}),
    .says = "cuLaunchKernel and cuLaunchKernelEx refuse a grid or a block with a dimension of 0.");
ROW("driver.launch.past-limits",
    check_refused({{"grid x", {.grid = {past(cudaDevAttrMaxGridDimX), 1, 1}}},
                   {"grid y", {.grid = {1, past(cudaDevAttrMaxGridDimY), 1}}},
                   {"grid z", {.grid = {1, 1, past(cudaDevAttrMaxGridDimZ)}}},
                   {"block x", {.block = {past(cudaDevAttrMaxBlockDimX), 1, 1}}},
                   {"block y", {.block = {1, past(cudaDevAttrMaxBlockDimY), 1}}},
                   {"block z", {.block = {1, 1, past(cudaDevAttrMaxBlockDimZ)}}},
                   {"threads in all", {.block = {32, 32, 2}}},
                   {"shared memory",
                    {.shared_bytes = past(cudaDevAttrMaxSharedMemoryPerBlockOptin)}}}),
    .says = "cuLaunchKernel and cuLaunchKernelEx refuse more blocks, threads or shared memory than "
            "the device allows.");

CLAIM("driver.launch.out-of-registers",
      .says = "cuLaunchKernel and cuLaunchKernelEx return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES for "
              "more threads than a function's registers allow.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx"),
                  reference_type("CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    in_both_forms([&](DriverLaunchForm form) {
        CHECK_FAILS(form(samples["with_many_registers"], {.block = {1024, 1, 1}}),
                    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    });
}

CLAIM("driver.launch.parameters-by-pointer",
      .says = "Each way to launch takes one pointer for each parameter in kernelParams, and knows "
              "the sizes from the function.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx"),
                  reference("cuLaunchCooperativeKernel")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    in_every_form([&](DriverLaunchForm form) {
        SampleParameters given;
        CHECK_SUCCEEDS(
            form(samples["with_parameters"], {.parameters = pointers_to_each(given).data()}));
        check_sample_parameters(samples.take_report());
    });
}

CLAIM("driver.launch.parameters-in-buffer",
      .says = "cuLaunchKernel and cuLaunchKernelEx take all parameters in one buffer, named in "
              "`extra` with its size.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    SampleParameters given;
    std::size_t bytes = sizeof given;
    in_both_forms([&](DriverLaunchForm form) {
        const auto check_with = [&](std::array<void*, 5> extra) {
            CHECK_SUCCEEDS(form(samples["with_parameters"], {.extra = extra.data()}));
            check_sample_parameters(samples.take_report());
        };
        variant("the buffer first", [&] { check_with(packed(&given, bytes)); });
        variant("the size first", [&] {
            check_with({CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_BUFFER_POINTER, &given,
                        nullptr});
        });
    });
}

CLAIM("driver.launch.parameters-given-twice",
      .says = "cuLaunchKernel and cuLaunchKernelEx return CUDA_ERROR_INVALID_VALUE if both "
              "kernelParams and `extra` give the parameters.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    SampleParameters given;
    std::size_t bytes = sizeof given;
    auto pointers = pointers_to_each(given);
    auto extra = packed(&given, bytes);
    in_both_forms([&](DriverLaunchForm form) {
        CHECK_FAILS(form(samples["with_parameters"],
                         {.parameters = pointers.data(), .extra = extra.data()}),
                    CUDA_ERROR_INVALID_VALUE);
        CHECK(samples.take_report().threads == 0U);
    });
}

CLAIM("driver.launch.too-many-parameters",
      .says = "cuLaunchKernel and cuLaunchKernelEx return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES for a "
              "buffer of more parameters than the function has.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx"),
                  reference_type("CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    std::array<SampleParameters, 2> given{};
    std::size_t bytes = sizeof given;
    auto extra = packed(given.data(), bytes);
    in_both_forms([&](DriverLaunchForm form) {
        CHECK_FAILS(form(samples["with_parameters"], {.extra = extra.data()}),
                    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    });
}

CLAIM("driver.launch.buffer-without-size",
      .says = "cuLaunchKernel takes no parameters from an `extra` that is empty, or that gives a "
              "buffer no size.",
      .sources = {reference("cuLaunchKernel"), reference_type("CU_LAUNCH_PARAM_BUFFER_POINTER")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    SampleParameters unused;
    std::size_t none = 0;
    const auto check_runs = [&](std::array<void*, 5> extra) {
        CHECK_SUCCEEDS(by_launch_kernel(samples["plain"], {.extra = extra.data()}));
        CHECK(samples.take_report().threads == 1U);
    };
    variant("empty", [&] { check_runs({CU_LAUNCH_PARAM_END}); });
    variant("a buffer alone", [&] { check_runs({CU_LAUNCH_PARAM_BUFFER_POINTER, &unused}); });
    variant("a size of 0 alone", [&] { check_runs({CU_LAUNCH_PARAM_BUFFER_SIZE, &none}); });
}

CLAIM("driver.launch.size-without-buffer",
      .says = "cuLaunchKernel refuses an `extra` that gives a size other than 0, and no buffer.",
      .sources = {reference("cuLaunchKernel"), reference_type("CU_LAUNCH_PARAM_BUFFER_SIZE")},
      .thorough = true)
{
    const auto program = [] {
        MUST(cudaSetDevice(0));
        OwnedModule module;
        MUST(cuModuleLoadData(module.put(), ".version 7.0\n.target sm_70\n.address_size 64\n"
                                            ".visible .entry idle(.param .u32 unused) { ret; }"));
        auto* const idle = OUTPUT_OF(CUfunction, cuModuleGetFunction(&out, module, "idle"));
        std::size_t bytes = sizeof(unsigned);
        std::array<void*, 3> extra{CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
        std::puts(text(by_launch_kernel(idle, {.extra = extra.data()})).c_str());
    };
    const ChildRun run = run_in_child(one_queue(), program);
    observe("result", run.lines);
    CHECK(run.ending == "exit 0");
    CHECK(run.lines != Lines{"CUDA_SUCCESS"});
}

CLAIM("driver.launch.largest-parameters",
      .says = "cuLaunchKernel passes 32,764 bytes of parameters whole, by pointer or in a buffer.",
      .sources = {reference("cuLaunchKernel"), guide("__global__ Function Parameters")},
      .needs = {driver_cuda >= "12.1"}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    std::vector<unsigned> values = ramp<unsigned>(8191);
    std::size_t bytes = values.size() * sizeof(unsigned);
    const auto check_passed = [&](void** parameters, void** extra) {
        CHECK_SUCCEEDS(
            by_launch_kernel(samples["with_large_parameter"],
                             {.block = {256, 1, 1}, .parameters = parameters, .extra = extra}));
        CHECK(samples.take_report().number == 8191U);
    };
    variant("by pointer",
            [&] { check_passed(std::array<void*, 1>{values.data()}.data(), nullptr); });
    variant("in a buffer", [&] { check_passed(nullptr, packed(values.data(), bytes).data()); });
}

CLAIM("driver.launch.parameters-are-copied",
      .says = "cuLaunchKernel and cuLaunchKernelEx copy the parameters, so these may be changed "
              "before the function runs.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["with_parameters"];
    SampleParameters given;
    std::size_t bytes = sizeof given;
    in_both_forms([&](DriverLaunchForm form) {
        const auto check_copied = [&](const DriverLaunch& launch) {
            CHECK_SUCCEEDS(form(function, launch)); // what the first sets up would wait at the gate
            given = {1, 2, 3, 4};
            const Gate gate;
            CHECK_SUCCEEDS(form(function, launch));
            given = {};
            gate.open();
            check_sample_parameters(samples.take_report(), {1, 2, 3, 4});
        };
        variant("by pointer",
                [&] { check_copied({.parameters = pointers_to_each(given).data()}); });
        variant("in a buffer", [&] { check_copied({.extra = packed(&given, bytes).data()}); });
    });
}

CLAIM("driver.launch.in-stream",
      .says = "Each way to launch queues its function in the stream that it names, and does not "
              "wait for it.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx"),
                  reference("cuLaunchCooperativeKernel"),
                  guide("Concurrent Execution between Host and Device")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    const Stream stream{cudaStreamNonBlocking};
    in_every_form([&](DriverLaunchForm form) {
        const DeviceValue<int> order;
        warm_up(form, stream);
        const Gate gate{stream};
        appending(order, 1).queue(stream);
        const auto launch = [&] { CHECK_SUCCEEDS(queue_by(form, appending(order, 2), stream)); };
        CHECK(gate.while_closed(launch) == Call::returns);
        appending(order, 3).queue(stream);
        CHECK(order.read() == 123);
    });
}

CLAIM("driver.launch.in-null-stream",
      .says = "With a null stream, cuLaunchKernel and cuLaunchKernelEx wait for the earlier work "
              "of blocking streams, and hold up their later work.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx"),
                  reference_section("Stream synchronization behavior")})
{
    const Stream stream;
    in_both_forms([&](DriverLaunchForm form) {
        const DeviceValue<int> order;
        const Gate gate{stream};
        appending(order, 1).queue(stream);
        CHECK_SUCCEEDS(queue_by(form, appending(order, 2), nullptr));
        appending(order, 3).queue(stream);
        gate.open();
        CHECK(order.read() == 123);
    });
}

CLAIM("driver.launch.contextless-kernel",
      .says = "Each way to launch takes a CUkernel, and runs it in the context of its stream, or "
              "in the current one if the stream is null.",
      .sources = {reference("cuLaunchKernel"), reference("cuLaunchKernelEx"),
                  reference("cuLaunchCooperativeKernel")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1,
                attribute(cudaDevAttrComputeMode) == 0},
      .compiles = build_launch_samples)
{
    const ContextlessLaunchSamples samples;
    const OwnedDriverStream elsewhere = launch_stream_in_spare_context();
    in_every_form([&](DriverLaunchForm form) {
        const auto check_runs_in = [&](CUcontext context, CUstream stream) {
            const unsigned before = samples.threads_in(context);
            CHECK_SUCCEEDS(form(samples["plain"], {.stream = stream}));
            CHECK(samples.threads_in(context) - before == 1U);
        };
        variant("a null stream", [&] { check_runs_in(current_context(), nullptr); });
        variant("another context's stream", [&] { check_runs_in(spare_context(), elsewhere); });
    });
}

CLAIM(
    "driver.launch.stream-of-another-context",
    .says = "cuLaunchKernelEx refuses a stream that belongs to another context than its function.",
    .sources = {reference("cuLaunchKernelEx")}, .needs = {attribute(cudaDevAttrComputeMode) == 0},
    .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const OwnedDriverStream elsewhere = launch_stream_in_spare_context();
    check_any_error(by_launch_kernel_ex(samples["_Z7mangledv"], {.stream = elsewhere}));
}
