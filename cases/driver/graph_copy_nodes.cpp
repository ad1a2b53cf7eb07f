#include "graph_parts.hpp"

namespace {

template <class Parameters>
void run_node(const Parameters& parameters)
{
    const Graph graph;
    add_driver_node(graph, parameters);
    run_graph(graph);
}

CUresult try_adding(const CUDA_MEMCPY3D& copy)
{
    CUgraphNode node = nullptr;
    return cuGraphAddMemcpyNode(&node, Graph{}, nullptr, 0, &copy, current_context());
}

/// Both sides are 3 slices of 3 rows of 4 ints.
constexpr std::size_t volume = 36;

/// Copies 2×2×2 ints from (1, 0, 1) on the host to (2, 1, 0) on the device.
CUDA_MEMCPY3D box_copy(int* to, const int* from)
{
    CUDA_MEMCPY3D copy = driver_copy_node(to, nullptr, 2, 2);
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = from;
    copy.srcHeight = copy.dstHeight = 3;
    copy.srcXInBytes = sizeof(int);
    copy.srcZ = 1;
    copy.dstXInBytes = 2 * sizeof(int);
    copy.dstY = 1;
    copy.Depth = 2;
    return copy;
}

auto geometry_of(const CUDA_MEMCPY3D& copy)
{
    return std::array{copy.srcXInBytes,  copy.srcY,   copy.srcZ, copy.srcPitch, copy.srcHeight,
                      copy.dstXInBytes,  copy.dstY,   copy.dstZ, copy.dstPitch, copy.dstHeight,
                      copy.WidthInBytes, copy.Height, copy.Depth};
}

template <class Element>
void check_fills(Element value)
{
    variant(text(sizeof value, "-byte elements"), [&] {
        const DeviceArray<Element> memory(5);
        run_node(CUDA_MEMSET_NODE_PARAMS{driver_address(memory + 1), 0, value, sizeof value, 3, 1});
        CHECK(memory.read() == std::vector<Element>{0, value, value, value, 0});
    });
}

} // namespace

CLAIM("driver.node.memcpy-copies-a-box",
      .says = "A node from cuGraphAddMemcpyNode copies just the box that its offsets, pitches, "
              "heights and extent describe, reading the host's memory at launch.",
      .sources = {reference("cuGraphAddMemcpyNode"), reference_type("CUDA_MEMCPY3D")})
{
    std::vector<int> from(volume);
    const DeviceArray<int> to(volume);
    const Graph graph;
    add_driver_node(graph, box_copy(to, from.data()));
    const GraphExec executable{graph};
    std::ranges::copy(ramp(volume), from.begin());
    run_graph(executable);
    std::vector<int> expected(volume);
    for (const std::size_t offset : {0U, 1U, 4U, 5U, 12U, 13U, 16U, 17U}) {
        expected[6 + offset] = from[13 + offset];
    }
    CHECK(mismatches(to.read(), expected) == 0);
}

CLAIM("driver.node.memcpy-memory-types",
      .says = "A node from cuGraphAddMemcpyNode can copy to and from an array, the host and "
              "unified addresses.",
      .sources = {reference("cuGraphAddMemcpyNode"), reference_type("CUDA_MEMCPY3D")})
{
    const DeviceArray<int> from{ramp(8)};
    variant("through an array to the host", [&] {
        const CUDA_ARRAY_DESCRIPTOR shape{4, 2, CU_AD_FORMAT_SIGNED_INT32, 1};
        OwnedDriverArray array;
        MUST(cuArrayCreate(array.put(), &shape));
        CUDA_MEMCPY3D in = driver_copy_node(nullptr, from, 4, 2);
        in.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        in.dstArray = array;
        run_node(in);
        std::vector<int> to(8);
        CUDA_MEMCPY3D back = driver_copy_node(nullptr, nullptr, 4, 2);
        back.srcMemoryType = CU_MEMORYTYPE_ARRAY;
        back.srcArray = array;
        back.dstMemoryType = CU_MEMORYTYPE_HOST;
        back.dstHost = to.data();
        run_node(back);
        CHECK(to == ramp(8));
    });
    variant("unified addresses", [&] {
        const PinnedArray<int> to(8);
        CUDA_MEMCPY3D copy = driver_copy_node(to, from, 4, 2);
        copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
        run_node(copy);
        CHECK(to.read() == ramp(8));
    });
}

CLAIM("driver.node.memcpy-keeps-the-restrictions",
      .says = "cuGraphAddMemcpyNode refuses what cuMemcpy3D forbids: a row wider than its pitch, a "
              "box taller than its slice, or a level of detail.",
      .sources = {reference("cuGraphAddMemcpyNode"), reference_type("CUDA_MEMCPY3D")},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "unused-copy-fields-unchecked",
                  .correction = "The pitch and the height are checked. A level of detail is "
                                "accepted, as by cuMemcpy3D.",
                  .seen = {{"the level of detail", "CUDA_SUCCESS"}}}})
{
    const std::vector<int> from(volume);
    const DeviceArray<int> to(volume);
    const auto with = [&](const char* name, void (*spoil)(CUDA_MEMCPY3D&)) {
        variant(name, [&] {
            CUDA_MEMCPY3D copy = box_copy(to, from.data());
            spoil(copy);
            check_any_error(try_adding(copy));
        });
    };
    with("the pitch", [](auto& copy) { copy.dstPitch = sizeof(int); });
    with("the height", [](auto& copy) { copy.dstHeight = 1; });
    with("the level of detail", [](auto& copy) { copy.srcLOD = 1; });
}

CLAIM("driver.node.memcpy-of-managed-memory",
      .says = "Without concurrent managed access, cuGraphAddMemcpyNode takes managed memory as "
              "device memory, and refuses it as CU_MEMORYTYPE_UNIFIED.",
      .sources = {reference("cuGraphAddMemcpyNode")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1,
                attribute(cudaDevAttrConcurrentManagedAccess) == 0})
{
    const ManagedArray<int> from(4);
    const DeviceArray<int> to(4);
    CUDA_MEMCPY3D copy = driver_copy_node(to, from);
    CHECK_SUCCEEDS(try_adding(copy));
    copy.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
    check_any_error(try_adding(copy));
}

CLAIM("driver.node.get-memcpy",
      .says = "cuGraphMemcpyNodeGetParams gives the operands and geometry that a node was given.",
      .sources = {reference("cuGraphMemcpyNodeGetParams")})
{
    const std::vector<int> from(volume);
    const DeviceArray<int> to(volume);
    const CUDA_MEMCPY3D given = box_copy(to, from.data());
    const Graph graph;
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the call fills it
    CUDA_MEMCPY3D seen{};
    CHECK_SUCCEEDS(cuGraphMemcpyNodeGetParams(add_driver_node(graph, given), &seen));
    CHECK(seen.srcMemoryType == CU_MEMORYTYPE_HOST);
    CHECK(seen.dstMemoryType == CU_MEMORYTYPE_DEVICE);
    const bool has_the_addresses =
        seen.srcHost == given.srcHost && seen.dstDevice == given.dstDevice;
    CHECK(has_the_addresses);
    CHECK(geometry_of(seen) == geometry_of(given));
}

CLAIM("driver.node.memset-fills-its-shape",
      .says = "A node from cuGraphAddMemsetNode fills rows of elements of 1, 2 or 4 bytes, and not "
              "the gaps between the rows.",
      .sources = {reference("cuGraphAddMemsetNode"), reference_type("CUDA_MEMSET_NODE_PARAMS")},
      .remark = "The single rows have a pitch of 0, which goes unused.")
{
    check_fills<std::uint8_t>(0x12);
    check_fills<std::uint16_t>(0x1234);
    check_fills<std::uint32_t>(0x12345678);
    variant("two rows", [] {
        const DeviceArray<int> memory(12);
        run_node(driver_fill_node(memory, 7, 3, 2));
        CHECK(memory.read() == std::vector{7, 7, 7, 0, 7, 7, 7, 0, 0, 0, 0, 0});
    });
}

CLAIM("driver.node.memset-refuses-other-sizes",
      .says = "cuGraphAddMemsetNode and cuGraphMemsetNodeSetParams refuse elements that are not of "
              "1, 2 or 4 bytes.",
      .sources = {reference("cuGraphAddMemsetNode"), reference("cuGraphMemsetNodeSetParams"),
                  reference_type("CUDA_MEMSET_NODE_PARAMS")})
{
    const DeviceArray<int> memory(16);
    const Graph graph;
    auto* const node = add_driver_node(graph, driver_fill_node(memory, 7));
    for (const unsigned size : {0U, 3U, 8U}) {
        CUDA_MEMSET_NODE_PARAMS fill = driver_fill_node(memory, 7);
        fill.elementSize = size;
        variant(text("adding ", size, " bytes"), [&] {
            CUgraphNode added = nullptr;
            check_any_error(
                cuGraphAddMemsetNode(&added, graph, nullptr, 0, &fill, current_context()));
        });
        variant(text("setting ", size, " bytes"),
                [&] { check_any_error(cuGraphMemsetNodeSetParams(node, &fill)); });
    }
}

CLAIM("driver.node.get-memset",
      .says = "cuGraphMemsetNodeGetParams gives all the parameters that a node was given.",
      .sources = {reference("cuGraphMemsetNodeGetParams")})
{
    const DeviceArray<char> memory(80);
    const CUDA_MEMSET_NODE_PARAMS given{driver_address(memory), 16, 0x1234, 2, 3, 5};
    const Graph graph;
    CUDA_MEMSET_NODE_PARAMS seen{};
    CHECK_SUCCEEDS(cuGraphMemsetNodeGetParams(add_driver_node(graph, given), &seen));
    const bool has_the_address = seen.dst == given.dst;
    CHECK(has_the_address);
    CHECK(seen.pitch == given.pitch);
    CHECK(seen.value == given.value);
    CHECK(seen.elementSize == given.elementSize);
    CHECK(seen.width == given.width);
    CHECK(seen.height == given.height);
}
