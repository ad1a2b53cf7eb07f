#include "parts.hpp"

namespace {

/// An executable of one copy or memset, to be changed.
struct OneOperation {
    template <class Parameters>
    explicit OneOperation(const Parameters& parameters) : node{add_part(graph, parameters)}
    {
    }

    Graph graph{};
    cudaGraphNode_t node;
    GraphExec executable{graph};
};

cudaError_t change_to(const OneOperation& operation, const cudaMemcpy3DParms& copy)
{
    return cleared(cudaGraphExecMemcpyNodeSetParams(operation.executable, operation.node, &copy));
}

cudaError_t change_to(const OneOperation& operation, const cudaMemsetParams& fill)
{
    return cleared(cudaGraphExecMemsetNodeSetParams(operation.executable, operation.node, &fill));
}

cudaError_t change_to_1d(const OneOperation& operation, int* to, const int* from, std::size_t count)
{
    return cleared(cudaGraphExecMemcpyNodeSetParams1D(
        operation.executable, operation.node, to, from, count * sizeof(int), cudaMemcpyDefault));
}

} // namespace

CLAIM("executables.change-copy",
      .says = "The source, destination and length of a one-dimensional copy in an executable can "
              "be changed.",
      .sources = {reference("cudaGraphExecMemcpyNodeSetParams"),
                  reference("cudaGraphExecMemcpyNodeSetParams1D")})
{
    const DeviceArray<int> from{ramp(4)};
    variant("cudaGraphExecMemcpyNodeSetParams", [&] {
        const DeviceArray<int> to(4);
        const OneOperation copy{copying_ints(to, from)};
        MUST(change_to(copy, copying_ints(to + 1, from + 2, 2)));
        run_graph(copy.executable);
        CHECK(to.read() == std::vector{0, 3, 4, 0});
    });
    variant("cudaGraphExecMemcpyNodeSetParams1D", [&] {
        const DeviceArray<int> to(4);
        const OneOperation copy{copying_ints(to, from)};
        MUST(change_to_1d(copy, to + 1, from + 2, 2));
        run_graph(copy.executable);
        CHECK(to.read() == std::vector{0, 3, 4, 0});
    });
}

CLAIM("executables.only-1d-copies-change",
      .says = "Changing a copy in an executable returns cudaErrorInvalidValue if the old or the "
              "new copy has several rows.",
      .sources = {reference("cudaGraphExecMemcpyNodeSetParams"),
                  reference("cudaGraphExecMemcpyNodeSetParams1D")})
{
    const DeviceArray<int> from(8);
    const DeviceArray<int> to(16);
    const OneOperation row{copying_ints(to, from, 2)};
    const OneOperation rows{copying_ints(to, from, 2, 2)};
    variant("1D to 2D",
            [&] { CHECK(change_to(row, copying_ints(to, from, 2, 2)) == cudaErrorInvalidValue); });
    variant("2D to 2D", [&] {
        CHECK(change_to(rows, copying_ints(to + 8, from, 2, 2)) == cudaErrorInvalidValue);
    });
    variant("2D to 1D", [&] { CHECK(change_to_1d(rows, to, from, 2) == cudaErrorInvalidValue); });
}

CLAIM("executables.copy-keeps-its-mappings",
      .says = "Changing the source of a copy in an executable from device memory to pageable "
              "memory returns cudaErrorInvalidValue.",
      .sources = {reference("cudaGraphExecMemcpyNodeSetParams1D")},
      .remark = "The reference speaks of operands whose mappings change. Pageable memory is read "
                "as such a change; pinned memory is only observed.",
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference only implies this, since it does not define a "
                                "change of mapping. If both copies use cudaMemcpyDefault, the "
                                "change to pageable memory returns cudaSuccess.",
                  .seen = {{"inferred directions", "cudaSuccess"}}}})
{
    const DeviceArray<int> device(2);
    const PinnedArray<int> pinned(1);
    const int pageable = 0;
    const auto change_source = [&](const int* from, cudaMemcpyKind old_kind,
                                   cudaMemcpyKind new_kind) {
        cudaMemcpy3DParms on_device = copying_ints(device, device + 1);
        on_device.kind = old_kind;
        const OneOperation copy{on_device};
        return cleared(cudaGraphExecMemcpyNodeSetParams1D(copy.executable, copy.node, device, from,
                                                          sizeof(int), new_kind));
    };
    variant("stated directions", [&] {
        CHECK(change_source(&pageable, cudaMemcpyDeviceToDevice, cudaMemcpyHostToDevice) ==
              cudaErrorInvalidValue);
    });
    variant("inferred directions", [&] {
        CHECK(change_source(&pageable, cudaMemcpyDefault, cudaMemcpyDefault) ==
              cudaErrorInvalidValue);
    });
    observe("a pinned source, inferred",
            change_source(pinned, cudaMemcpyDefault, cudaMemcpyDefault));
    observe("the same source, from inferred to stated",
            change_source(device + 1, cudaMemcpyDefault, cudaMemcpyDeviceToDevice));
}

CLAIM("executables.no-change-to-zero-length",
      .says = "A copy or memset in an executable cannot be changed to one of no bytes.",
      .sources = {reference("cudaGraphExecMemcpyNodeSetParams"),
                  reference("cudaGraphExecMemcpyNodeSetParams1D"),
                  reference("cudaGraphExecMemsetNodeSetParams")})
{
    const DeviceArray<int> values(2);
    const OneOperation copy{copying_ints(values, values + 1)};
    const OneOperation fill{filling_ints(values, 1)};
    variant("3D copy",
            [&] { check_any_error(change_to(copy, copying_ints(values, values + 1, 0))); });
    variant("1D copy", [&] { check_any_error(change_to_1d(copy, values, values + 1, 0)); });
    variant("memset", [&] { check_any_error(change_to(fill, filling_ints(values, 1, 0))); });
}

CLAIM("executables.change-memset",
      .says = "The address and value of a one-dimensional memset in an executable can be changed.",
      .sources = {reference("cudaGraphExecMemsetNodeSetParams")})
{
    const DeviceArray<int> values(4);
    const OneOperation fill{filling_ints(values, 1, 2)};
    MUST(change_to(fill, filling_ints(values + 2, 7, 2)));
    run_graph(fill.executable);
    CHECK(values.read() == std::vector{0, 0, 7, 7});
    observe("a greater width", change_to(fill, filling_ints(values, 7, 4)));
}

CLAIM("executables.change-2d-memset",
      .says = "The address and value of a two-dimensional memset in an executable can be changed.",
      .sources = {reference("cudaGraphExecMemsetNodeSetParams")}, .needs = {toolkit >= "13.0"},
      .remark = "The reference of toolkit 12.4 allows no change to such a memset.")
{
    const DeviceArray<int> values(8);
    const OneOperation fill{filling_ints(values, 1, 2, 2)};
    CHECK(change_to(fill, filling_ints(values + 2, 7, 2, 2)) == cudaSuccess);
    run_graph(fill.executable);
    CHECK(values.read() == std::vector{0, 0, 7, 7, 0, 0, 7, 7});
}

CLAIM("executables.memset-keeps-its-shape",
      .says = "No dimension of a two-dimensional memset in an executable can change, nor the "
              "height of a one-dimensional one.",
      .sources = {reference("cudaGraphExecMemsetNodeSetParams")})
{
    const DeviceArray<int> values(16);
    const cudaMemsetParams rows = filling_ints(values, 1, 2, 2);
    const auto check = [](const char* name, const cudaMemsetParams& from,
                          const cudaMemsetParams& to) {
        variant(name, [&] { check_any_error(change_to(OneOperation{from}, to)); });
    };
    cudaMemsetParams further_apart = rows;
    further_apart.pitch *= 2;
    check("1D height", filling_ints(values, 1, 2), rows);
    check("2D width", rows, filling_ints(values, 1, 3, 2));
    check("2D height", rows, filling_ints(values, 1, 2, 3));
    check("2D pitch", rows, further_apart);
}

CLAIM("executables.memset-keeps-its-memory-kind",
      .says =
          "A memset in an executable cannot be moved from device memory to pinned memory, or back.",
      .sources = {reference("cudaGraphExecMemsetNodeSetParams")},
      .errata = {
          {.kind = ErratumKind::implied,
           .cause = "memset-kind-unchecked",
           .correction =
               "The reference demands the same kind of allocation, and only implies a refusal. A "
               "change between device and pinned memory returns cudaSuccess either way.",
           .seen = {{"device to pinned", "cudaSuccess"}, {"pinned to device", "cudaSuccess"}}}})
{
    const DeviceArray<int> device(1);
    const PinnedArray<int> pinned(1);
    const auto check = [](int* from, int* to) {
        check_any_error(change_to(OneOperation{filling_ints(from, 1)}, filling_ints(to, 1)));
    };
    variant("device to pinned", [&] { check(device, pinned); });
    variant("pinned to device", [&] { check(pinned, device); });
}
