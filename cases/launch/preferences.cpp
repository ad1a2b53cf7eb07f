#include "launching.hpp"

namespace {

constexpr auto dynamic_shared_size = cudaFuncAttributeMaxDynamicSharedMemorySize;

constexpr auto carveout = cudaFuncAttributePreferredSharedMemoryCarveout;

/// One of the kit's kernels, which gets its settings back when the claim is over.
class BorrowedKernel {
public:
    [[nodiscard]] const KernelCall& call() const { return call_; }
    [[nodiscard]] int stored() const { return stored_.read(); }

    /// How many blocks with 8 KiB of shared memory fit on a multiprocessor.
    [[nodiscard]] int occupancy() const
    {
        return OUTPUT_OF(int, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&out, call_.function(),
                                                                            32, 8 * KiB));
    }

private:
    DeviceValue<int> stored_;
    KernelCall call_ = storing(stored_, 7);
    cudaFuncAttributes before_ = attributes_of_kernel(call_);
    Finally restore_{[this] {
        cudaFuncSetAttribute(call_.function(), dynamic_shared_size,
                             before_.maxDynamicSharedSizeBytes);
        cudaFuncSetAttribute(call_.function(), carveout, before_.preferredShmemCarveout);
        cudaFuncSetCacheConfig(call_.function(), cudaFuncCachePreferNone);
        cudaFuncSetSharedMemConfig(call_.function(), cudaSharedMemBankSizeDefault);
    }};
};

void not_a_kernel() {}

} // namespace

CLAIM("launch.dynamic-shared-maximum-per-kernel",
      .says = "The maximum dynamic shared size set for a kernel is read back for that kernel, and "
              "for no other.",
      .sources = {reference("cudaFuncSetAttribute")})
{
    const BorrowedKernel kernel;
    const KernelCall other = adding(nullptr, 1);
    const int of_other = attributes_of_kernel(other).maxDynamicSharedSizeBytes;
    for (const int bytes : {0, 1001, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)}) {
        CHECK(set_for_kernel(kernel.call(), dynamic_shared_size, bytes) == cudaSuccess);
        CHECK(attributes_of_kernel(kernel.call()).maxDynamicSharedSizeBytes == bytes);
        CHECK(attributes_of_kernel(other).maxDynamicSharedSizeBytes == of_other);
    }
}

CLAIM("launch.carveout-read-back",
      .says = "The shared memory carveout set for a kernel is read back as the same percentage.",
      .sources = {reference("cudaFuncSetAttribute"), reference_type("cudaSharedCarveout")})
{
    const BorrowedKernel kernel;
    for (const int percent : {0, 37, 100, int{cudaSharedmemCarveoutDefault}}) {
        variant(text(percent), [&] {
            CHECK(set_for_kernel(kernel.call(), carveout, percent) == cudaSuccess);
            CHECK(attributes_of_kernel(kernel.call()).preferredShmemCarveout == percent);
        });
    }
}

CLAIM("launch.carveout-divides-memory",
      .says = "A kernel that prefers the largest carveout gets more shared memory than one that "
              "prefers the largest L1 cache.",
      .sources = {reference("cudaFuncSetAttribute"), reference_type("cudaSharedCarveout")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.")
{
    const BorrowedKernel kernel;
    MUST(set_for_kernel(kernel.call(), carveout, cudaSharedmemCarveoutMaxL1));
    const int with_most_cache = kernel.occupancy();
    MUST(set_for_kernel(kernel.call(), carveout, cudaSharedmemCarveoutMaxShared));
    CHECK(kernel.occupancy() > with_most_cache);
}

CLAIM("launch.preference-yields-to-need",
      .says =
          "A kernel that prefers the L1 cache still gets the shared memory that its launch needs.",
      .sources = {reference("cudaLaunchKernel"), reference("cudaFuncSetAttribute"),
                  reference("cudaFuncSetCacheConfig")})
{
    const auto check_runs = [](const BorrowedKernel& kernel) {
        CHECK(launch_plainly(kernel.call(), {.shared_bytes = 48 * KiB}) == cudaSuccess);
        CHECK(kernel.stored() == 7);
    };
    variant("by carveout", [&] {
        const BorrowedKernel kernel;
        MUST(set_for_kernel(kernel.call(), carveout, cudaSharedmemCarveoutMaxL1));
        check_runs(kernel);
    });
    variant("by cache configuration", [&] {
        const BorrowedKernel kernel;
        MUST(cudaFuncSetCacheConfig(kernel.call().function(), cudaFuncCachePreferL1));
        check_runs(kernel);
    });
}

CLAIM("launch.incorrect-attribute-value",
      .says = "cudaFuncSetAttribute refuses an incorrect value with cudaErrorInvalidValue.",
      .sources = {reference("cudaFuncSetAttribute")})
{
    const auto check_refused = [](cudaFuncAttribute which, int value) {
        const BorrowedKernel kernel;
        CHECK(set_for_kernel(kernel.call(), which, value) == cudaErrorInvalidValue);
    };
    variant("a carveout of 101", [&] { check_refused(carveout, 101); });
    variant("a carveout of -2", [&] { check_refused(carveout, -2); });
    variant("a shared size of -1", [&] { check_refused(dynamic_shared_size, -1); });
}

CLAIM("launch.unwritable-attribute",
      .says = "cudaFuncSetAttribute refuses an attribute that cannot be written with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaFuncSetAttribute")})
{
    const KernelCall call = storing(nullptr, 7);
    constexpr auto registers = static_cast<cudaFuncAttribute>(4); // as the driver numbers it
    variant("the number of registers",
            [&] { CHECK(set_for_kernel(call, registers, 32) == cudaErrorInvalidValue); });
    variant("cudaFuncAttributeMax",
            [&] { CHECK(set_for_kernel(call, cudaFuncAttributeMax, 0) == cudaErrorInvalidValue); });
}

CLAIM("launch.cache-config-divides-memory",
      .says = "cudaFuncCachePreferShared gives a kernel more shared memory than "
              "cudaFuncCachePreferL1, and cudaFuncCachePreferEqual lies between them.",
      .sources = {reference("cudaFuncSetCacheConfig")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.")
{
    const BorrowedKernel kernel;
    const auto occupancy_with = [&](cudaFuncCache preference) {
        MUST(cudaFuncSetCacheConfig(kernel.call().function(), preference));
        return kernel.occupancy();
    };
    const int l1 = occupancy_with(cudaFuncCachePreferL1);
    const int equal = occupancy_with(cudaFuncCachePreferEqual);
    const int shared = occupancy_with(cudaFuncCachePreferShared);
    observe("the carveout read back", attributes_of_kernel(kernel.call()).preferredShmemCarveout);
    CHECK(shared > l1);
    CHECK(equal >= l1);
    CHECK(equal <= shared);
}

CLAIM("launch.cache-config-needs-kernel",
      .says = "cudaFuncSetCacheConfig fails with cudaErrorInvalidDeviceFunction for a function "
              "that is not a kernel.",
      .sources = {reference("cudaFuncSetCacheConfig")},
      .errata = {
          {.when = {toolkit >= "13.0"},
           .kind = ErratumKind::documentation,
           .correction = "With toolkit 13 a host function fails with "
                         "cudaErrorInvalidResourceHandle. Null still gives the documented code.",
           .seen = {{"a host function", "cudaErrorInvalidResourceHandle"}}}})
{
    const auto check_refused = [](const void* function) {
        CHECK_FAILS(cudaFuncSetCacheConfig(function, cudaFuncCachePreferNone),
                    cudaErrorInvalidDeviceFunction);
    };
    variant("null", [&] { check_refused(nullptr); });
    variant("a host function", [&] { check_refused(reinterpret_cast<const void*>(not_a_kernel)); });
}

CLAIM("launch.bank-size-keeps-occupancy",
      .says = "cudaFuncSetSharedMemConfig takes its three bank sizes and no other, and none "
              "changes a kernel's occupancy.",
      .sources = {reference("cudaFuncSetSharedMemConfig")})
{
    const BorrowedKernel kernel;
    const int before = kernel.occupancy();
    const auto choose = [&](cudaSharedMemConfig size) {
        return cleared(cudaFuncSetSharedMemConfig(kernel.call().function(), size));
    };
    for (const auto size : {cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte,
                            cudaSharedMemBankSizeDefault}) {
        variant(text(size), [&] {
            CHECK(choose(size) == cudaSuccess);
            CHECK(kernel.occupancy() == before);
        });
    }
    variant("another value",
            [&] { CHECK(choose(static_cast<cudaSharedMemConfig>(3)) == cudaErrorInvalidValue); });
}
