#include "graph_memory.hpp"

namespace {

/// More than the driver reserves in one step.
constexpr std::size_t large = 64 * MiB;

std::uint64_t graph_bytes(cudaGraphMemAttributeType which)
{
    std::uint64_t bytes = 1; // which no claim expects
    MUST(cudaDeviceGetGraphMemAttribute(0, which, &bytes));
    return bytes;
}

std::uint64_t reserved_for_graphs()
{
    return graph_bytes(cudaGraphMemAttrReservedMemCurrent);
}

/// Releases what earlier graphs left cached, and returns what is reserved all the same.
std::uint64_t reserved_after_trim()
{
    MUST(cudaDeviceGraphMemTrim(0));
    return reserved_for_graphs();
}

cudaError_t try_setting(cudaGraphMemAttributeType which, std::uint64_t bytes, int device = 0)
{
    return cleared(cudaDeviceSetGraphMemAttribute(device, which, &bytes));
}

/// Allocates a large block, passes 7 through it, and frees it.
class Transient {
public:
    Transient()
    {
        auto* const written = add_kernel(graph_, storing(block_.address(), 7), {block_.node()});
        add_free_node(graph_, block_.address(),
                      {add_kernel(graph_, copying(read_, block_.address()), {written})});
        MUST(cudaGraphInstantiate(executable_.put(), graph_, 0));
    }

    [[nodiscard]] cudaGraphExec_t executable() const { return executable_; }
    [[nodiscard]] int read() const { return read_.read(); }

private:
    DeviceValue<int> read_;
    Graph graph_;
    AllocationNode block_{graph_, {}, large};
    OwnedGraphExec executable_;
};

void for_each_watermark(const std::function<void(cudaGraphMemAttributeType high,
                                                 cudaGraphMemAttributeType current)>& experiment)
{
    variant("used",
            [&] { experiment(cudaGraphMemAttrUsedMemHigh, cudaGraphMemAttrUsedMemCurrent); });
    variant("reserved", [&] {
        experiment(cudaGraphMemAttrReservedMemHigh, cudaGraphMemAttrReservedMemCurrent);
    });
}

} // namespace

CLAIM("graph-memory.counts-a-launch",
      .says = "Once a graph has allocated, the device counts that memory both as used by graphs "
              "and as reserved for them.",
      .sources = {reference("cudaDeviceGetGraphMemAttribute")}, .needs = {has_graph_memory()})
{
    reserved_after_trim();
    CHECK(graph_bytes(cudaGraphMemAttrUsedMemCurrent) < large);
    const Graph graph;
    const AllocationNode block{graph, {}, large};
    const GraphExec executable{graph};
    run_graph(executable);
    CHECK(graph_bytes(cudaGraphMemAttrUsedMemCurrent) >= large);
    CHECK(reserved_for_graphs() >= graph_bytes(cudaGraphMemAttrUsedMemCurrent));
}

CLAIM(
    "graph-memory.upload-reserves",
    .says = "Instantiating a graph reserves no memory for its allocations, but uploading it does.",
    .sources = {reference("cudaGraphUpload"), guide("First Launch / cudaGraphUpload")},
    .needs = {has_graph_memory()})
{
    const std::uint64_t before = reserved_after_trim();
    const Stream stream;
    const Transient graph;
    CHECK(reserved_for_graphs() == before);
    MUST(cudaGraphUpload(graph.executable(), stream));
    synchronize();
    CHECK(reserved_for_graphs() >= large);
}

CLAIM("graph-memory.one-stream-shares-memory",
      .says = "Graphs that free what they allocate share the same memory when they are launched in "
              "one stream.",
      .sources = {guide("Physical Memory Management and Sharing"),
                  reference("cudaDeviceGetGraphMemAttribute")},
      .needs = {has_graph_memory()})
{
    reserved_after_trim();
    const Stream stream;
    const std::array<Transient, 3> graphs;
    for (const Transient& graph : graphs) {
        MUST(cudaGraphLaunch(graph.executable(), stream));
    }
    synchronize();
    CHECK(reserved_for_graphs() >= large);
    CHECK(reserved_for_graphs() < 2 * large);
}

CLAIM("graph-memory.trim-releases",
      .says = "cudaDeviceGraphMemTrim releases the memory cached for a graph that has finished, "
              "which can still be launched again.",
      .sources = {reference("cudaDeviceGraphMemTrim")}, .needs = {has_graph_memory()})
{
    const Transient graph;
    run_graph(graph.executable());
    CHECK(reserved_for_graphs() >= large);
    CHECK(reserved_after_trim() < large);
    CHECK(try_memory_graph(graph.executable()) == cudaSuccess);
    CHECK(graph.read() == 7);
}

CLAIM("graph-memory.trim-spares-queued-graphs",
      .says = "cudaDeviceGraphMemTrim leaves a graph its memory while the launch is queued, and "
              "takes it only afterwards.",
      .sources = {reference("cudaDeviceGraphMemTrim")}, .needs = {has_graph_memory()})
{
    const Stream stream;
    const Transient graph;
    MUST(cudaGraphUpload(graph.executable(), stream));
    synchronize();
    const Gate gate{stream};
    MUST(cudaGraphLaunch(graph.executable(), stream));
    CHECK(reserved_after_trim() >= large);
    gate.open();
    CHECK(graph.read() == 7);
    CHECK(reserved_after_trim() < large);
}

CLAIM("graph-memory.live-until-freed",
      .says = "A live allocation survives the destruction of its graph and cudaDeviceGraphMemTrim, "
              "and can be trimmed once it is freed.",
      .sources = {reference("cudaDeviceGraphMemTrim"), guide("Graph Memory Nodes"),
                  guide("Physical Memory Footprint")},
      .needs = {has_graph_memory()})
{
    Graph graph;
    const AllocationNode block{graph, {}, large};
    add_kernel(graph, storing(block.address(), 7), {block.node()});
    run_graph(graph);
    MUST(cudaGraphDestroy(graph.release()));
    const std::uint64_t while_live = reserved_after_trim();
    CHECK(while_live >= large);
    if (while_live < large) {
        return;
    }
    CHECK(read_graph_memory(block.address()) == 7);
    MUST(cudaFree(block.address()));
    synchronize();
    CHECK(reserved_after_trim() < large);
}

CLAIM("graph-memory.watermarks-keep-peak",
      .says = "The high watermarks of graph memory stay at their peak when the memory is released.",
      .sources = {reference("cudaDeviceGetGraphMemAttribute")}, .needs = {has_graph_memory()})
{
    for_each_watermark([](cudaGraphMemAttributeType high, cudaGraphMemAttributeType current) {
        reserved_after_trim();
        MUST(try_setting(high, 0));
        run_graph(Transient{}.executable());
        reserved_after_trim();
        CHECK(graph_bytes(current) < large);
        CHECK(graph_bytes(high) >= large);
    });
}

CLAIM("graph-memory.watermarks-reset",
      .says = "Setting a high watermark of graph memory to 0 makes it forget its peak.",
      .sources = {reference("cudaDeviceSetGraphMemAttribute")}, .needs = {has_graph_memory()})
{
    for_each_watermark([](cudaGraphMemAttributeType high, cudaGraphMemAttributeType current) {
        run_graph(Transient{}.executable());
        reserved_after_trim();
        MUST(try_setting(high, 0));
        CHECK(graph_bytes(high) <= graph_bytes(current));
    });
}

CLAIM("graph-memory.watermarks-take-only-zero",
      .says = "A high watermark of graph memory cannot be set to anything but 0.",
      .sources = {reference("cudaDeviceSetGraphMemAttribute"),
                  reference_type("cudaGraphMemAttributeType")},
      .needs = {has_graph_memory()})
{
    for_each_watermark([](cudaGraphMemAttributeType high, cudaGraphMemAttributeType /*current*/) {
        check_any_error(try_setting(high, 1));
    });
}

CLAIM("graph-memory.current-bytes-are-read-only",
      .says = "The bytes that graphs currently use or reserve cannot be set.",
      .sources = {reference("cudaDeviceSetGraphMemAttribute")}, .needs = {has_graph_memory()},
      .remark = "Implied: they are missing from the attributes that can be set.")
{
    for_each_watermark([](cudaGraphMemAttributeType /*high*/, cudaGraphMemAttributeType current) {
        check_any_error(try_setting(current, 0));
    });
}

CLAIM("graph-memory.attribute-of-no-such-device",
      .says = "Getting or setting a graph memory attribute of a device that does not exist is "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceGetGraphMemAttribute"),
                  reference("cudaDeviceSetGraphMemAttribute")},
      .needs = {has_graph_memory()}, .remark = "Implied: it is the only error listed.")
{
    variant("get", [] {
        std::uint64_t bytes = 0;
        CHECK_FAILS(cudaDeviceGetGraphMemAttribute(1000, cudaGraphMemAttrUsedMemHigh, &bytes),
                    cudaErrorInvalidDevice);
    });
    variant("set", [] {
        CHECK(try_setting(cudaGraphMemAttrUsedMemHigh, 0, 1000) == cudaErrorInvalidDevice);
    });
}

CLAIM("graph-memory.trim-no-such-device",
      .says = "Trimming the graph memory of a device that does not exist is cudaErrorInvalidValue.",
      .sources = {reference("cudaDeviceGraphMemTrim")}, .needs = {has_graph_memory()},
      .remark = "Implied: it is the only error listed.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "Only implied, by the list of return codes. cudaDeviceGraphMemTrim "
                                "returns cudaErrorInvalidDevice, which that list lacks.",
                  .seen = {{"default", "cudaErrorInvalidDevice"}}}})
{
    CHECK_FAILS(cudaDeviceGraphMemTrim(1000), cudaErrorInvalidValue);
}
