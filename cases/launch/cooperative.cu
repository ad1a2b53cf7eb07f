#include "launching.hpp"

#include <cooperative_groups.h>

namespace {

/// Counts the blocks that find, after the grid's barrier, that every block has arrived.
__global__ void meet(unsigned* arrived, unsigned* saw_all)
{
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    if (!grid.is_valid()) {
        return; // the barrier would trap
    }
    if (threadIdx.x == 0) {
        spin_microseconds(blockIdx.x == 0 ? 100 : 0);
        atomicAdd(arrived, 1);
    }
    grid.sync();
    if (threadIdx.x == 0 && atomicAdd(arrived, 0) == gridDim.x) {
        atomicAdd(saw_all, 1);
    }
}

struct Meeting {
    DeviceValue<unsigned> arrived;
    DeviceValue<unsigned> saw_all;
    KernelCall call{meet, 1, 1, arrived, saw_all};
};

/// As many blocks as the occupancy query says fit on the device at once, and `extra` more.
LaunchShape full_device(const KernelCall& call, int threads, std::size_t shared_bytes,
                        int extra = 0)
{
    int blocks = 0;
    MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, call.function(), threads,
                                                       shared_bytes));
    const int total = (blocks * device_attribute(cudaDevAttrMultiProcessorCount)) + extra;
    return {dim3(total), dim3(threads), shared_bytes};
}

cudaLaunchAttribute cooperative(int value)
{
    return launch_attribute(cudaLaunchAttributeCooperative, {.cooperative = value});
}

} // namespace

CLAIM("launch.cooperative-grid-synchronizes",
      .says = "The blocks of a cooperative launch can all wait for one another.",
      .sources = {reference("cudaLaunchCooperativeKernel")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1}, .quick = true)
{
    for (const int threads : {32, 1024}) {
        variant(text("a device full of ", threads, "-thread blocks"), [&] {
            const Meeting meeting;
            const LaunchShape shape = full_device(meeting.call, threads, 0);
            CHECK(launch_cooperatively(meeting.call, shape) == cudaSuccess);
            CHECK(meeting.saw_all.read() == shape.grid.x);
        });
    }
}

CLAIM("launch.cooperative-too-large",
      .says = "A cooperative launch of more blocks than the occupancy query allows on all "
              "multiprocessors fails with cudaErrorCooperativeLaunchTooLarge.",
      .sources = {reference("cudaLaunchCooperativeKernel"),
                  reference_type("cudaErrorCooperativeLaunchTooLarge")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const auto check_limit = [&](int threads, std::size_t bytes) {
        CHECK(launch_cooperatively(call, full_device(call, threads, bytes)) == cudaSuccess);
        CHECK(launch_cooperatively(call, full_device(call, threads, bytes, 1)) ==
              cudaErrorCooperativeLaunchTooLarge);
    };
    variant("limited by blocks", [&] { check_limit(32, 0); });
    variant("limited by threads", [&] { check_limit(1024, 0); });
    variant("limited by shared memory", [&] { check_limit(32, 40 * KiB); });
    variant("a grid of two dimensions", [&] {
        LaunchShape shape = full_device(call, 1024, 0);
        shape.grid.y = 2;
        CHECK(launch_cooperatively(call, shape) == cudaErrorCooperativeLaunchTooLarge);
    });
}

CLAIM("launch.cooperative-in-stream",
      .says = "A cooperative launch takes its turn in the stream that it names.",
      .sources = {reference("cudaLaunchCooperativeKernel")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    const DeviceValue<int> order;
    const Stream stream{cudaStreamNonBlocking};
    // The first may set things up, which would wait behind the gate.
    CHECK(launch_cooperatively(appending(order, 1), {.stream = stream}) == cudaSuccess);
    const Gate gate{stream};
    appending(order, 2).queue(stream);
    CHECK(launch_cooperatively(appending(order, 3), {.stream = stream}) == cudaSuccess);
    appending(order, 4).queue(stream);
    gate.open();
    CHECK(order.read() == 1234);
}

CLAIM("launch.cooperative-attribute",
      .says = "Any value but 0 of cudaLaunchAttributeCooperative lets the blocks of a launch wait "
              "for one another.",
      .sources = {reference_type("cudaLaunchAttributeCooperative"),
                  reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    for (const int value : {1, 2}) {
        variant(text(value), [&] {
            // grid.is_valid() can be true in a launch that is not cooperative, where the barrier is
            // not safe. Only a cooperative launch has a limit on its blocks.
            const DeviceValue<int> stored;
            const KernelCall probe = storing(stored, 7);
            const bool is_cooperative = launch_extended(probe, full_device(probe, 256, 0, 1),
                                                        {cooperative(value)}) != cudaSuccess;
            CHECK(is_cooperative);
            if (!is_cooperative) {
                return;
            }
            const Meeting meeting;
            const LaunchShape shape = full_device(meeting.call, 256, 0);
            CHECK(launch_extended(meeting.call, shape, {cooperative(value)}) == cudaSuccess);
            CHECK(meeting.saw_all.read() == shape.grid.x);
        });
    }
}

CLAIM("launch.cooperative-attribute-too-large",
      .says = "cudaLaunchAttributeCooperative limits a grid to the blocks that fit on the device "
              "at once.",
      .sources = {reference_type("cudaLaunchAttributeCooperative"),
                  reference("cudaLaunchKernelExC")},
      .needs = {attribute(cudaDevAttrCooperativeLaunch) == 1})
{
    const DeviceValue<int> stored;
    const KernelCall call = storing(stored, 7);
    const LaunchShape one_too_many = full_device(call, 256, 0, 1);
    CHECK(launch_extended(call, one_too_many, {cooperative(0)}) == cudaSuccess);
    check_any_error(launch_extended(call, one_too_many, {cooperative(1)}));
}
