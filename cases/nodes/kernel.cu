#include "node_checks.hpp"

#include <cuda.h>

namespace {

struct Launch {
    dim3 grid;
    dim3 block;
    unsigned shared_bytes;
    unsigned threads;
};

__global__ void describe_launch(Launch* launch)
{
    if (atomicAdd(&launch->threads, 1) == 0) {
        launch->grid = gridDim;
        launch->block = blockDim;
        asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(launch->shared_bytes));
    }
}

__global__ void sum_mixed(char tiny, double wide, short narrow, int3 triple, double* sum)
{
    *sum = tiny + wide + narrow + triple.x + triple.y + triple.z;
}

cudaGraphNode_t add(cudaGraph_t graph, const cudaKernelNodeParams& parameters)
{
    return OUTPUT_OF(cudaGraphNode_t, cudaGraphAddKernelNode(&out, graph, nullptr, 0, &parameters));
}

cudaError_t try_adding(const cudaKernelNodeParams& parameters)
{
    const Graph graph;
    cudaGraphNode_t node = nullptr;
    return cleared(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
}

cudaKernelNodeParams parameters_of(cudaGraphNode_t node)
{
    return OUTPUT_OF(cudaKernelNodeParams, cudaGraphKernelNodeGetParams(node, &out));
}

/// The kit's copying kernel, with its arguments in one buffer that `extra` describes.
struct PackedCopy {
    cudaKernelNodeParams node_params()
    {
        extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, static_cast<void*>(buffer.data()),
                 CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
        return {copying(nullptr, nullptr).node_params().func, 1, 1, 0, nullptr, extra.data()};
    }

    std::array<int*, 2> buffer{}; ///< to, from
    std::size_t bytes = sizeof buffer;
    std::array<void*, 5> extra{};
};

} // namespace

CLAIM("nodes.kernel-runs-at-each-launch",
      .says = "A kernel node runs its kernel once at each launch of the graph, and not before.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    const DeviceValue<int> runs;
    const Graph graph;
    add(graph, adding(runs, 1).node_params());
    const GraphExec executable{graph};
    CHECK(runs.read() == 0);
    run_graph(executable);
    run_graph(executable);
    CHECK(runs.read() == 2);
}

CLAIM("nodes.kernel-has-its-shape",
      .says = "A kernel node runs with the grid and block that it was given, in all three "
              "dimensions.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    const DeviceValue<Launch> launch;
    const Graph graph;
    add(graph, KernelCall{describe_launch, {4, 3, 2}, {5, 6, 7}, launch}.node_params());
    run_graph(graph);
    const Launch seen = launch.read();
    CHECK(node_shape_text(seen.grid) == "4×3×2");
    CHECK(node_shape_text(seen.block) == "5×6×7");
    CHECK(seen.threads == 24 * 210);
    observe("adding a node of 1025 threads a block",
            try_adding(KernelCall{describe_launch, 1, 1025, launch}.node_params()));
    observe("adding a node of no blocks",
            try_adding(KernelCall{describe_launch, 0, 1, launch}.node_params()));
}

CLAIM("nodes.kernel-has-its-shared-memory",
      .says = "The blocks of a kernel node have as much dynamic shared memory as it asked for.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    for (const unsigned bytes : {256U, 48U * 1024}) {
        variant(size_name(bytes), [&] {
            const DeviceValue<Launch> launch;
            const KernelCall call{describe_launch, 1, 1, launch};
            cudaKernelNodeParams parameters = call.node_params();
            parameters.sharedMemBytes = bytes;
            const Graph graph;
            add(graph, parameters);
            run_graph(graph);
            CHECK(launch.read().shared_bytes == bytes);
        });
    }
}

CLAIM("nodes.kernel-knows-its-layout",
      .says = "A kernel node needs only a pointer to each argument, whatever their sizes and "
              "alignments.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    const DeviceValue<double> sum;
    const Graph graph;
    add(graph, KernelCall{sum_mixed, 1, 1, 1, 0.5, 20, {300, 4000, 50000}, sum}.node_params());
    run_graph(graph);
    CHECK(sum.read() == 54321.5);
}

CLAIM("nodes.kernel-takes-packed-arguments",
      .says = "A kernel node can take its arguments as one buffer, through the extra field.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    const DeviceArray<int> values{std::vector{0, 7}};
    PackedCopy copy{{values, values + 1}};
    const Graph graph;
    add(graph, copy.node_params());
    run_graph(graph);
    CHECK(values.read() == std::vector{7, 7});
}

CLAIM("nodes.kernel-copies-its-arguments",
      .says = "A kernel node keeps the values that its arguments had when it was added.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    variant("kernelParams", [] {
        const DeviceValue<int> value;
        const KernelCall call = storing(value, 7);
        const Graph graph;
        add(graph, call.node_params());
        *static_cast<int*>(call.arguments()[1]) = 9;
        run_graph(graph);
        CHECK(value.read() == 7);
    });
    variant("extra", [] {
        const DeviceArray<int> values{std::vector{0, 7, 9}};
        PackedCopy copy{{values, values + 1}};
        const Graph graph;
        add(graph, copy.node_params());
        copy.buffer[1] = values + 2;
        run_graph(graph);
        CHECK(values.read()[0] == 7);
    });
}

CLAIM("nodes.kernel-refuses-both-forms",
      .says = "cudaGraphAddKernelNode returns cudaErrorInvalidValue if both kernelParams and extra "
              "are given.",
      .sources = {reference("cudaGraphAddKernelNode")})
{
    const DeviceArray<int> values(2);
    const KernelCall call = copying(values, values + 1);
    PackedCopy copy{{values, values + 1}};
    cudaKernelNodeParams parameters = copy.node_params();
    parameters.kernelParams = call.arguments();
    CHECK(try_adding(parameters) == cudaErrorInvalidValue);
}

CLAIM("nodes.kernel-needs-a-function",
      .says = "cudaGraphAddKernelNode returns cudaErrorInvalidDeviceFunction if the function is "
              "null.",
      .sources = {reference("cudaGraphAddKernelNode")},
      .remark = "Only implied: it lists this code, which stands for a kernel that does not exist.")
{
    CHECK(try_adding({nullptr, 1, 1, 0, nullptr, nullptr}) == cudaErrorInvalidDeviceFunction);
}

CLAIM("nodes.kernel-params-read-back",
      .says = "cudaGraphKernelNodeGetParams returns a node's function, grid, block and size of "
              "shared memory.",
      .sources = {reference("cudaGraphKernelNodeGetParams")})
{
    const DeviceValue<Launch> launch;
    const KernelCall call{describe_launch, {4, 3, 2}, {5, 6, 7}, launch};
    cudaKernelNodeParams given = call.node_params();
    given.sharedMemBytes = 256;
    const Graph graph;
    const cudaKernelNodeParams seen = parameters_of(add(graph, given));
    CHECK(seen.func == given.func);
    CHECK(node_shape_text(seen.gridDim) == "4×3×2");
    CHECK(node_shape_text(seen.blockDim) == "5×6×7");
    CHECK(seen.sharedMemBytes == 256);
}

CLAIM("nodes.kernel-owns-its-arguments",
      .says = "The arguments that cudaGraphKernelNodeGetParams points to are the node's own copy.",
      .sources = {reference("cudaGraphKernelNodeGetParams")})
{
    const DeviceValue<int> value;
    const KernelCall call = storing(value, 7);
    const Graph graph;
    void* const* arguments = parameters_of(add(graph, call.node_params())).kernelParams;
    *static_cast<int*>(call.arguments()[1]) = 9;
    add_kernel(graph, call); // the copy must outlast changes to other nodes
    CHECK(arguments != nullptr);
    if (arguments != nullptr) {
        CHECK(*static_cast<int**>(arguments[0]) == value.data());
        CHECK(*static_cast<int*>(arguments[1]) == 7);
    }
}

CLAIM("nodes.kernel-reports-the-latest-form",
      .says = "cudaGraphKernelNodeGetParams returns kernelParams or extra, whichever was set last, "
              "and not the other.",
      .sources = {reference("cudaGraphKernelNodeGetParams")})
{
    const DeviceArray<int> values(2);
    const KernelCall call = copying(values, values + 1);
    PackedCopy copy{{values, values + 1}};
    const auto check_form = [](const cudaKernelNodeParams& first,
                               const cudaKernelNodeParams& last) {
        const Graph graph;
        auto* const node = add(graph, first);
        MUST(cudaGraphKernelNodeSetParams(node, &last));
        const cudaKernelNodeParams seen = parameters_of(node);
        CHECK((seen.kernelParams != nullptr) == (last.kernelParams != nullptr));
        CHECK((seen.extra != nullptr) == (last.extra != nullptr));
    };
    variant("kernelParams last", [&] { check_form(copy.node_params(), call.node_params()); });
    variant("extra last", [&] { check_form(call.node_params(), copy.node_params()); });
}

CLAIM("nodes.kernel-set-params",
      .says = "cudaGraphKernelNodeSetParams replaces a node's function, arguments, shape and size "
              "of shared memory.",
      .sources = {reference("cudaGraphKernelNodeSetParams")})
{
    const DeviceValue<int> old_output;
    const DeviceValue<Launch> launch;
    const Graph graph;
    auto* const node = add_kernel(graph, storing(old_output, 7));
    const KernelCall call{describe_launch, 3, 5, launch};
    cudaKernelNodeParams parameters = call.node_params();
    parameters.sharedMemBytes = 256;
    MUST(cudaGraphKernelNodeSetParams(node, &parameters));
    run_graph(graph);
    CHECK(old_output.read() == 0);
    CHECK(launch.read().threads == 15);
    CHECK(launch.read().shared_bytes == 256);
}
