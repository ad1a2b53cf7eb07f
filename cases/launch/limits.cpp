#include "launching.hpp"

namespace {

unsigned limit_of(cudaDeviceAttr which)
{
    return static_cast<unsigned>(device_attribute(which));
}

template <class Launch>
void check_invalid_with(Launch launch, const char* name, const LaunchShape& shape)
{
    variant(name, [&] {
        const DeviceValue<int> threads;
        CHECK(launch(adding(threads, 1), shape) == cudaErrorInvalidConfiguration);
        CHECK(threads.read() == 0);
    });
}

void check_invalid(const char* name, const LaunchShape& shape)
{
    check_invalid_with(launch_plainly, name, shape);
}

void check_runs_whole(const char* name, const LaunchShape& shape, unsigned expected_threads)
{
    variant(name, [&] {
        const DeviceValue<int> threads;
        CHECK(launch_plainly(adding(threads, 1), shape) == cudaSuccess);
        CHECK(threads.read() == static_cast<int>(expected_threads));
    });
}

} // namespace

CLAIM("launch.empty-grid",
      .says = "A launch whose grid has a dimension of 0 fails with cudaErrorInvalidConfiguration.",
      .sources = {reference("cudaLaunchKernel"), reference_type("cudaErrorInvalidConfiguration")},
      .remark = "Implied: of the codes listed for a launch, no other is about its shape.",
      .errata = {{.when = {toolkit >= "13.0"},
                  .kind = ErratumKind::documentation,
                  .cause = "launch-code-changed",
                  .correction = "From toolkit 13.0 an empty grid fails with cudaErrorInvalidValue, "
                                "which is not among the codes listed for a launch.",
                  .seen = {{"x", "cudaErrorInvalidValue"},
                           {"y", "cudaErrorInvalidValue"},
                           {"z", "cudaErrorInvalidValue"}}}})
{
    check_invalid("x", {.grid = {0, 1, 1}});
    check_invalid("y", {.grid = {1, 0, 1}});
    check_invalid("z", {.grid = {1, 1, 0}});
}

CLAIM("launch.empty-block",
      .says = "A launch whose block has a dimension of 0 fails with cudaErrorInvalidConfiguration.",
      .sources = {reference("cudaLaunchKernel"), reference_type("cudaErrorInvalidConfiguration")},
      .remark = "Implied: of the codes listed for a launch, no other is about its shape.",
      .errata = {
          {.when = {toolkit >= "13.0"},
           .kind = ErratumKind::documentation,
           .cause = "launch-code-changed",
           .correction = "From toolkit 13.0 an empty block fails with cudaErrorInvalidValue, which "
                         "is not among the codes listed for a launch.",
           .seen = {{"x", "cudaErrorInvalidValue"},
                    {"y", "cudaErrorInvalidValue"},
                    {"z", "cudaErrorInvalidValue"}}}})
{
    check_invalid("x", {.block = {0, 1, 1}});
    check_invalid("y", {.block = {1, 0, 1}});
    check_invalid("z", {.block = {1, 1, 0}});
}

CLAIM("launch.grid-past-limit",
      .says = "A launch with a grid dimension past the device's limit fails with "
              "cudaErrorInvalidConfiguration.",
      .sources = {reference("cudaLaunchKernel"), reference_type("cudaErrorInvalidConfiguration")},
      .errata = {{.when = {toolkit >= "13.0"},
                  .kind = ErratumKind::documentation,
                  .cause = "launch-code-changed",
                  .correction = "From toolkit 13.0 the launch fails with cudaErrorInvalidValue, "
                                "which is not among the codes listed for a launch.",
                  .seen = {{"x", "cudaErrorInvalidValue"},
                           {"y", "cudaErrorInvalidValue"},
                           {"z", "cudaErrorInvalidValue"}}}})
{
    check_invalid("x", {.grid = {limit_of(cudaDevAttrMaxGridDimX) + 1, 1, 1}});
    check_invalid("y", {.grid = {1, limit_of(cudaDevAttrMaxGridDimY) + 1, 1}});
    check_invalid("z", {.grid = {1, 1, limit_of(cudaDevAttrMaxGridDimZ) + 1}});
}

CLAIM("launch.block-past-limit",
      .says = "A launch with a block dimension past the device's limit fails with "
              "cudaErrorInvalidConfiguration.",
      .sources = {reference("cudaLaunchKernel"), reference_type("cudaErrorInvalidConfiguration")},
      .errata = {{.when = {toolkit >= "13.0"},
                  .kind = ErratumKind::documentation,
                  .cause = "launch-code-changed",
                  .correction = "From toolkit 13.0 the launch fails with cudaErrorInvalidValue, "
                                "which is not among the codes listed for a launch.",
                  .seen = {{"x", "cudaErrorInvalidValue"},
                           {"y", "cudaErrorInvalidValue"},
                           {"z", "cudaErrorInvalidValue"},
                           {"2^32 threads in all", "cudaErrorInvalidValue"}}}})
{
    check_invalid("x", {.block = {limit_of(cudaDevAttrMaxBlockDimX) + 1, 1, 1}});
    check_invalid("y", {.block = {1, limit_of(cudaDevAttrMaxBlockDimY) + 1, 1}});
    check_invalid("z", {.block = {1, 1, limit_of(cudaDevAttrMaxBlockDimZ) + 1}});
    check_invalid("2^32 threads in all", {.block = {1U << 16U, 1U << 16U, 1}});
}

CLAIM("launch.dimensions-at-limit",
      .says = "A launch with a grid or block dimension at the device's limit runs every thread.",
      .sources = {reference("cudaLaunchKernel")},
      .remark = "The widest grid would run for seconds, so its x is only taken past 16 bits.")
{
    const dim3 grid{1U << 17U, limit_of(cudaDevAttrMaxGridDimY), limit_of(cudaDevAttrMaxGridDimZ)};
    const dim3 block{limit_of(cudaDevAttrMaxBlockDimX), limit_of(cudaDevAttrMaxBlockDimY),
                     limit_of(cudaDevAttrMaxBlockDimZ)};
    check_runs_whole("grid x", {.grid = {grid.x, 1, 1}}, grid.x);
    check_runs_whole("grid y", {.grid = {1, grid.y, 1}}, grid.y);
    check_runs_whole("grid z", {.grid = {1, 1, grid.z}}, grid.z);
    check_runs_whole("block x", {.block = {block.x, 1, 1}}, block.x);
    check_runs_whole("block y", {.block = {1, block.y, 1}}, block.y);
    check_runs_whole("block z", {.block = {1, 1, block.z}}, block.z);
}

CLAIM("launch.shared-size-past-limit",
      .says = "A launch that asks for more shared memory than the device has fails with "
              "cudaErrorInvalidConfiguration.",
      .sources = {reference("cudaLaunchKernel"), reference_type("cudaErrorInvalidConfiguration")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "shared-size-code",
                  .correction = "The launch fails with cudaErrorInvalidValue, which is not among "
                                "the codes listed for a launch.",
                  .seen = {{"one byte more", "cudaErrorInvalidValue"},
                           {"1 GiB", "cudaErrorInvalidValue"}}}})
{
    const std::size_t most = limit_of(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    check_invalid("one byte more", {.shared_bytes = most + 1});
    check_invalid("1 GiB", {.shared_bytes = 1024 * MiB});
}

CLAIM("launch.shared-size-not-truncated",
      .says = "A launch that asks for 4 GiB of shared memory, which is 0 in 32 bits, is refused.",
      .sources = {reference("cudaLaunchKernel"), reference("cudaLaunchKernelExC")},
      .remark = "The runtime takes the size as a size_t, and the driver as an unsigned int.",
      .errata = {
          {.kind = ErratumKind::fault,
           .cause = "shared-size-truncated",
           .correction = "cudaLaunchKernel accepts a request for 4 GiB of shared memory. So does "
                         "cudaLaunchKernelExC, though both refuse 1 GiB. Only the low 32 bits of "
                         "the size seem to be read.",
           .seen = {{"cudaLaunchKernel", "cudaSuccess"}, {"cudaLaunchKernelExC", "cudaSuccess"}}}})
{
    const DeviceValue<int> stored;
    const LaunchShape shape{.shared_bytes = 4096 * MiB};
    variant("cudaLaunchKernel",
            [&] { check_any_error(launch_plainly(storing(stored, 7), shape)); });
    variant("cudaLaunchKernelExC",
            [&] { check_any_error(launch_extended(storing(stored, 7), shape)); });
    // If only the low bits are read, the first of these succeeds and the second does not.
    observe("4 GiB and 16 bytes",
            launch_plainly(storing(stored, 7), {.shared_bytes = (4096 * MiB) + 16}));
    observe("5 GiB", launch_plainly(storing(stored, 7), {.shared_bytes = 5120 * MiB}));
}

CLAIM("launch.extended-past-limit",
      .says = "cudaLaunchKernelExC refuses too many blocks, threads or bytes of shared memory with "
              "cudaErrorInvalidConfiguration.",
      .sources = {reference("cudaLaunchKernelExC"),
                  reference_type("cudaErrorInvalidConfiguration")},
      .errata = {{.when = {toolkit < "13.0"},
                  .kind = ErratumKind::documentation,
                  .cause = "shared-size-code",
                  .correction = "Too much shared memory fails with cudaErrorInvalidValue.",
                  .seen = {{"shared memory", "cudaErrorInvalidValue"}}},
                 {.when = {toolkit >= "13.0"},
                  .kind = ErratumKind::documentation,
                  .cause = "launch-code-changed",
                  .correction = "From toolkit 13.0 all three fail with cudaErrorInvalidValue, "
                                "which is not among the codes listed for a launch.",
                  .seen = {{"blocks", "cudaErrorInvalidValue"},
                           {"threads", "cudaErrorInvalidValue"},
                           {"shared memory", "cudaErrorInvalidValue"}}}})
{
    const auto launch = [](const KernelCall& call, const LaunchShape& shape) {
        return launch_extended(call, shape);
    };
    check_invalid_with(launch, "blocks", {.grid = {1, limit_of(cudaDevAttrMaxGridDimY) + 1}});
    check_invalid_with(launch, "threads", {.block = limit_of(cudaDevAttrMaxThreadsPerBlock) + 1});
    check_invalid_with(launch, "shared memory", {.shared_bytes = 1024 * MiB});
}

CLAIM("launch.cooperative-past-limit",
      .says = "cudaLaunchCooperativeKernel refuses too many threads or bytes of shared memory with "
              "cudaErrorInvalidConfiguration or cudaErrorCooperativeLaunchTooLarge.",
      .sources = {reference("cudaLaunchCooperativeKernel"),
                  reference_type("cudaErrorInvalidConfiguration")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1},
      .remark = "No such block fits on a multiprocessor, so even a grid of one is too large.",
      .errata = {
          {.when = {toolkit >= "13.0"},
           .kind = ErratumKind::documentation,
           .cause = "launch-code-changed",
           .correction = "From toolkit 13.0 too many threads fail with cudaErrorInvalidValue, "
                         "which is not among the codes listed for a launch.",
           .seen = {{"threads", "cudaErrorInvalidValue"}}}})
{
    const auto check_refused = [](const LaunchShape& shape) {
        const DeviceValue<int> threads;
        const cudaError_t result = launch_cooperatively(adding(threads, 1), shape);
        observe("error", result);
        if (result != cudaErrorCooperativeLaunchTooLarge) {
            CHECK(result == cudaErrorInvalidConfiguration);
        }
        CHECK(threads.read() == 0);
    };
    variant("threads",
            [&] { check_refused({.block = limit_of(cudaDevAttrMaxThreadsPerBlock) + 1}); });
    variant("shared memory", [&] { check_refused({.shared_bytes = 1024 * MiB}); });
}

CLAIM("launch.null-function",
      .says = "Launching a null function fails with cudaErrorInvalidDeviceFunction.",
      .sources = {reference("cudaLaunchKernel"), reference("cudaLaunchKernelExC"),
                  reference_type("cudaErrorInvalidDeviceFunction")})
{
    const KernelCall nothing{static_cast<void (*)()>(nullptr), 1, 1};
    variant("cudaLaunchKernel",
            [&] { CHECK(launch_plainly(nothing) == cudaErrorInvalidDeviceFunction); });
    variant("cudaLaunchKernelExC",
            [&] { CHECK(launch_extended(nothing) == cudaErrorInvalidDeviceFunction); });
}
