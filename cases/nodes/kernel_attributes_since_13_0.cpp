#include "kernel_attributes.hpp"

CLAIM("nodes.attribute-carveout",
      .says = "A kernel node keeps the shared memory carveout that it is given.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributePreferredSharedMemoryCarveout")},
      .needs = {toolkit >= "13.0"},
      .remark = "The reference calls it valid for launches only, yet gives it a name among the "
                "attributes of kernel nodes.")
{
    CHECK(kept_by_kernel_node(cudaKernelNodeAttributePreferredSharedMemoryCarveout,
                              {.sharedMemCarveout = 50})
              .sharedMemCarveout == 50);
}

CLAIM("nodes.attribute-nvlink-hint",
      .says = "A kernel node keeps the hint to schedule for NVLink, and refuses any value of it "
              "but 0 and 1.",
      .sources = {reference("cudaGraphKernelNodeSetAttribute"),
                  reference("cudaGraphKernelNodeGetAttribute"),
                  reference_type("cudaLaunchAttributeNvlinkUtilCentricScheduling")},
      .needs = {toolkit >= "13.0"},
      .errata = {{.when = {driver_cuda < "13.2"},
                  .kind = ErratumKind::fault,
                  .correction = "cudaGraphKernelNodeGetAttribute cannot read the NVLink scheduling "
                                "hint. With libcuda 580 the hint can be set, but reading it gives "
                                "cudaErrorInvalidValue. libcuda 595 reads it back.",
                  .seen = {{"1", "cudaErrorInvalidValue"}}}})
{
    constexpr cudaKernelNodeAttrID which = cudaLaunchAttributeNvlinkUtilCentricScheduling;
    variant("1", [] {
        const LoneKernelNode node;
        CHECK(node.set(which, {.nvlinkUtilCentricScheduling = 1}) == cudaSuccess);
        cudaKernelNodeAttrValue seen{};
        const cudaError_t result = cleared(cudaGraphKernelNodeGetAttribute(node, which, &seen));
        CHECK(result == cudaSuccess);
        if (result == cudaSuccess) {
            CHECK(seen.nvlinkUtilCentricScheduling == 1);
        }
    });
    variant("2", [] {
        CHECK(LoneKernelNode{}.set(which, {.nvlinkUtilCentricScheduling = 2}) ==
              cudaErrorInvalidValue);
    });
}
