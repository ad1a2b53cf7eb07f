#include "graph_block.hpp"

namespace {

/// More than the driver reserves in one step.
constexpr std::size_t large = 48 * MiB;

constexpr auto used = CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT;
constexpr auto used_at_most = CU_GRAPH_MEM_ATTR_USED_MEM_HIGH;
constexpr auto reserved = CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT;
constexpr auto reserved_at_most = CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH;

cuuint64_t graph_bytes(CUgraphMem_attribute which)
{
    cuuint64_t bytes = 1;
    MUST(cuDeviceGetGraphMemAttribute(gpu, which, &bytes));
    return bytes;
}

CUresult try_setting(CUgraphMem_attribute which, cuuint64_t bytes)
{
    return cuDeviceSetGraphMemAttribute(gpu, which, &bytes);
}

/// Releases what earlier graphs left cached, and gives what is reserved all the same.
cuuint64_t reserved_after_trim()
{
    MUST(cuDeviceGraphMemTrim(gpu));
    return graph_bytes(reserved);
}

/// Allocates a large block, counts the launch, and frees the block without having touched it.
struct Transient {
    DeviceValue<int> runs;
    Graph graph;
    DriverGraphBlock block{graph, {}, large};
    CUgraphNode freeing = add_driver_free(graph, block.address(),
                                          {add_kernel(graph, adding(runs, 1), {block.node()})});
    GraphExec executable{graph};
};

} // namespace

CLAIM("driver.graph-memory.attributes-count-a-launch",
      .says = "cuDeviceGetGraphMemAttribute counts a graph's live allocation as used and reserved, "
              "and the high watermarks keep it once it is released.",
      .sources = {reference("cuDeviceGetGraphMemAttribute")}, .needs = {has_driver_memory_nodes()})
{
    reserved_after_trim();
    MUST(try_setting(used_at_most, 0));
    MUST(try_setting(reserved_at_most, 0));
    {
        const Graph graph;
        const DriverGraphBlock block{graph, {}, large};
        const GraphExec executable{graph};
        run_graph(executable);
        CHECK(graph_bytes(used) >= large);
        CHECK(graph_bytes(reserved) >= graph_bytes(used));
    }
    synchronize();
    CHECK(reserved_after_trim() < large);
    CHECK(graph_bytes(used) < large);
    CHECK(graph_bytes(used_at_most) >= large);
    CHECK(graph_bytes(reserved_at_most) >= large);
}

CLAIM("driver.graph-memory.watermarks-reset",
      .says = "cuDeviceSetGraphMemAttribute with 0 makes a high watermark forget its peak.",
      .sources = {reference("cuDeviceSetGraphMemAttribute")}, .needs = {has_driver_memory_nodes()})
{
    run_graph(Transient{}.executable);
    reserved_after_trim();
    CHECK_SUCCEEDS(try_setting(used_at_most, 0));
    CHECK(graph_bytes(used_at_most) <= graph_bytes(used));
    CHECK_SUCCEEDS(try_setting(reserved_at_most, 0));
    CHECK(graph_bytes(reserved_at_most) <= graph_bytes(reserved));
}

CLAIM("driver.graph-memory.only-watermarks-are-set",
      .says = "cuDeviceSetGraphMemAttribute refuses the current amounts, and any value but 0 for a "
              "high watermark.",
      .sources = {reference("cuDeviceSetGraphMemAttribute"),
                  reference_type("CUgraphMem_attribute")},
      .needs = {has_driver_memory_nodes()})
{
    variant("used", [] { check_any_error(try_setting(used, 0)); });
    variant("reserved", [] { check_any_error(try_setting(reserved, 0)); });
    variant("the peak of used", [] { check_any_error(try_setting(used_at_most, 1)); });
    variant("the peak of reserved", [] { check_any_error(try_setting(reserved_at_most, 1)); });
}

CLAIM("driver.graph-memory.trim",
      .says = "cuDeviceGraphMemTrim leaves a graph its memory while the launch is queued, and "
              "releases it afterwards.",
      .sources = {reference("cuDeviceGraphMemTrim")}, .needs = {has_driver_memory_nodes()})
{
    const Stream stream;
    const Transient graph;
    MUST(cuGraphUpload(graph.executable, stream));
    synchronize();
    const Gate gate{stream};
    MUST(cuGraphLaunch(graph.executable, stream));
    CHECK(reserved_after_trim() >= large);
    gate.open();
    CHECK(graph.runs.read() == 1);
    CHECK(reserved_after_trim() < large);
}

CLAIM("driver.graph-memory.upload-reserves",
      .says = "cuGraphUpload reserves the memory for an executable's allocations.",
      .sources = {reference("cuGraphUpload")}, .needs = {has_driver_memory_nodes()},
      .thorough = true)
{
    const Stream stream;
    const Transient graph;
    CHECK(reserved_after_trim() < large);
    MUST(cuGraphUpload(graph.executable, stream));
    synchronize();
    CHECK(graph_bytes(reserved) >= large);
    CHECK(graph.runs.read() == 0);
}

CLAIM("driver.graph-memory.no-such-device",
      .says = "cuDeviceGraphMemTrim, cuDeviceGetGraphMemAttribute and cuDeviceSetGraphMemAttribute "
              "return CUDA_ERROR_INVALID_DEVICE for a device that does not exist.",
      .sources = {reference("cuDeviceGraphMemTrim"), reference("cuDeviceGetGraphMemAttribute"),
                  reference("cuDeviceSetGraphMemAttribute")},
      .needs = {has_driver_memory_nodes()}, .remark = "Implied: it is the only error listed.")
{
    constexpr CUdevice missing = 1000;
    cuuint64_t bytes = 0;
    variant("trim", [] { CHECK_FAILS(cuDeviceGraphMemTrim(missing), CUDA_ERROR_INVALID_DEVICE); });
    variant("get", [&] {
        CHECK_FAILS(cuDeviceGetGraphMemAttribute(missing, used_at_most, &bytes),
                    CUDA_ERROR_INVALID_DEVICE);
    });
    variant("set", [&] {
        CHECK_FAILS(cuDeviceSetGraphMemAttribute(missing, used_at_most, &bytes),
                    CUDA_ERROR_INVALID_DEVICE);
    });
}
