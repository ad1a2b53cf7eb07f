#include "library_kernel_samples.hpp"

namespace {

constexpr auto dynamic_shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
constexpr int static_bytes = 2048; // of use_shared

int most_shared_of_gpu()
{
    return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

void check_reports(const char* name, CUfunction_attribute which, int expected)
{
    CHECK(FreshLibraryKernel{name}.get(which) == expected);
}

void check_thread_limit()
{
    const FreshLibraryKernel kernel{"bounded"};
    CHECK(kernel.get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) == 96);
    CHECK(stored_by_sample(kernel.handle(), {.threads = 96}) == 7);
    CHECK(stored_by_sample(kernel.handle(), {.threads = 97}) == 0);
}

void check_registers()
{
    const FreshLibraryKernel kernel;
    const int registers = kernel.get(CU_FUNC_ATTRIBUTE_NUM_REGS);
    CHECK(registers > 0);
    CHECK(registers == attribute_of_sample(kernel.function(), CU_FUNC_ATTRIBUTE_NUM_REGS));
}

void check_binary_version()
{
    int newest_that_fits = 0;
    for (const int architecture : toolkit_architectures()) {
        if (architecture <= gpu_architecture()) {
            newest_that_fits = std::max(newest_that_fits, architecture);
        }
    }
    check_reports("store_7", CU_FUNC_ATTRIBUTE_BINARY_VERSION, newest_that_fits);
}

int occupancy_with(CUfunc_cache preference)
{
    const FreshLibraryKernel kernel;
    kernel.prefer(preference);
    return kernel.occupancy();
}

} // namespace

TABLE(.sources = {reference("cuKernelGetAttribute")}, .compiles = build_varied_kernels);
ROW("driver.kernel.thread-limit", check_thread_limit(),
    .says = "cuKernelGetAttribute gives the most threads with which a block of the kernel can be "
            "launched.");
ROW("driver.kernel.static-shared-size",
    check_reports("use_shared", CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, static_bytes),
    .says = "cuKernelGetAttribute gives the size of a kernel's __shared__ variables.");
ROW("driver.kernel.constant-size",
    check_reports("use_constants", CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, 256),
    .says =
        "cuKernelGetAttribute gives the size of the __constant__ variables that a kernel needs.");
ROW("driver.kernel.local-size", check_reports("use_local", CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 400),
    .says = "cuKernelGetAttribute gives the local memory that each thread of a kernel uses.");
ROW("driver.kernel.registers", check_registers(),
    .says = "cuKernelGetAttribute gives as many registers for a kernel as its function has.");
ROW("driver.kernel.ptx-version",
    check_reports("store_7", CU_FUNC_ATTRIBUTE_PTX_VERSION, toolkit_architectures().front()),
    .says = "cuKernelGetAttribute gives the virtual architecture that a kernel was compiled for, "
            "as 10 * major + minor.");
ROW("driver.kernel.binary-version", check_binary_version(),
    .says = "cuKernelGetAttribute gives the architecture of a kernel's machine code, as 10 * major "
            "+ minor.");
ROW("driver.kernel.cache-mode", check_reports("store_7", CU_FUNC_ATTRIBUTE_CACHE_MODE_CA, 1),
    .says = "cuKernelGetAttribute tells that a kernel was compiled with -Xptxas -dlcm=ca.",
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "cache-mode-unreported",
                .correction = "CU_FUNC_ATTRIBUTE_CACHE_MODE_CA is 0 also for machine code that was "
                              "compiled with that option.",
                .seen = {{"default", "0"}}}});
ROW("driver.kernel.default-dynamic-shared-size",
    check_reports("use_shared", dynamic_shared,
                  device_attribute(cudaDevAttrMaxSharedMemoryPerBlock) - static_bytes),
    .says = "At first cuKernelGetAttribute allows a kernel as much dynamic shared memory as its "
            "static memory leaves of a block's.",
    .sources = {reference_type("CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES")});

TABLE(.sources = {reference("cuKernelSetAttribute"), reference("cuKernelGetAttribute")});
ROW("driver.kernel.carveout",
    check_kernel_keeps_attribute(FreshLibraryKernel{},
                                 CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, {37, 100, 0}),
    .says = "cuKernelGetAttribute gives the carveout that cuKernelSetAttribute set, which the "
            "kernel's function has too.",
    .compiles = build_varied_kernels);

CLAIM("driver.kernel.dynamic-shared-size",
      .says = "The most dynamic shared memory that cuKernelSetAttribute allows a kernel governs "
              "its launches in every context on that GPU.",
      .sources = {reference("cuKernelSetAttribute")}, .compiles = build_varied_kernels)
{
    const FreshLibraryKernel kernel;
    const int allowed = most_shared_of_gpu() - 1024;
    CHECK_SUCCEEDS(kernel.set(dynamic_shared, allowed));
    const auto check_in = [&](CUcontext context) {
        const InContext current{context};
        CHECK(kernel.runs_with_shared(allowed));
        CHECK(kernel.runs_with_shared(allowed + 1) == false);
    };
    variant("the primary context", [&] { check_in(current_context()); });
    variant("another context", [&] { check_in(spare_context()); });
}

CLAIM("driver.kernel.shared-size-limit",
      .says = "cuKernelSetAttribute allows dynamic shared memory only up to what the kernel's "
              "static memory leaves of the GPU's opt-in limit.",
      .sources = {reference("cuKernelSetAttribute")}, .compiles = build_varied_kernels)
{
    const FreshLibraryKernel kernel{"use_shared"};
    const int left = most_shared_of_gpu() - static_bytes;
    variant("all that is left", [&] {
        CHECK_SUCCEEDS(kernel.set(dynamic_shared, left));
        CHECK(kernel.runs_with_shared(left));
    });
    variant("a byte more", [&] { check_any_error(kernel.set(dynamic_shared, left + 1)); });
}

CLAIM(
    "driver.kernel.read-only-attribute",
    .says =
        "cuKernelSetAttribute returns CUDA_ERROR_INVALID_VALUE for an attribute that is read-only.",
    .sources = {reference("cuKernelSetAttribute")}, .compiles = build_varied_kernels)
{
    const FreshLibraryKernel kernel;
    for (const CUfunction_attribute which :
         {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
          CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
          CU_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_PTX_VERSION,
          CU_FUNC_ATTRIBUTE_BINARY_VERSION}) {
        variant(text(which), [&] { CHECK_FAILS(kernel.set(which, 32), CUDA_ERROR_INVALID_VALUE); });
    }
}

CLAIM("driver.kernel.function-attribute-prevails",
      .says = "An attribute set for a function overrides cuKernelSetAttribute, whichever came "
              "first, while cuKernelGetAttribute still gives the kernel's.",
      .sources = {reference("cuKernelSetAttribute"), reference("cuKernelGetAttribute")},
      .compiles = build_varied_kernels)
{
    for (const bool function_first : {true, false}) {
        variant(function_first ? "the function's first" : "the kernel's first", [&] {
            const FreshLibraryKernel kernel;
            if (function_first) {
                MUST(cuFuncSetAttribute(kernel.function(), dynamic_shared, 1000));
            }
            CHECK_SUCCEEDS(kernel.set(dynamic_shared, 2000));
            if (!function_first) {
                MUST(cuFuncSetAttribute(kernel.function(), dynamic_shared, 1000));
            }
            CHECK(attribute_of_sample(kernel.function(), dynamic_shared) == 1000);
            CHECK(kernel.get(dynamic_shared) == 2000);
        });
    }
}

CLAIM("driver.kernel.attribute-for-one-gpu",
      .says = "cuKernelSetAttribute and cuKernelGetAttribute keep a kernel's attributes apart for "
              "each GPU.",
      .sources = {reference("cuKernelSetAttribute"), reference("cuKernelGetAttribute")},
      .needs = {gpu_count >= 2}, .compiles = build_varied_kernels)
{
    open_second_gpu();
    const FreshLibraryKernel kernel;
    CHECK_SUCCEEDS(kernel.set(dynamic_shared, 1000, 0));
    CHECK_SUCCEEDS(kernel.set(dynamic_shared, 2000, 1));
    CHECK(kernel.get(dynamic_shared, 0) == 1000);
    CHECK(kernel.get(dynamic_shared, 1) == 2000);
}

CLAIM("driver.kernel.no-such-gpu",
      .says = "cuKernelGetAttribute, cuKernelSetAttribute and cuKernelSetCacheConfig return "
              "CUDA_ERROR_INVALID_DEVICE for a GPU that does not exist.",
      .sources = {reference("cuKernelGetAttribute"), reference("cuKernelSetAttribute"),
                  reference("cuKernelSetCacheConfig"), reference_type("CUDA_ERROR_INVALID_DEVICE")},
      .compiles = build_varied_kernels)
{
    const FreshLibraryKernel kernel;
    const CUdevice absent = OUTPUT_OF(int, cuDeviceGetCount(&out));
    int value = 0;
    variant("reading", [&] {
        CHECK_FAILS(cuKernelGetAttribute(&value, dynamic_shared, kernel.handle(), absent),
                    CUDA_ERROR_INVALID_DEVICE);
    });
    variant("setting", [&] {
        CHECK_FAILS(kernel.set(dynamic_shared, 1000, absent), CUDA_ERROR_INVALID_DEVICE);
    });
    variant("the cache", [&] {
        CHECK_FAILS(cuKernelSetCacheConfig(kernel.handle(), CU_FUNC_CACHE_PREFER_L1, absent),
                    CUDA_ERROR_INVALID_DEVICE);
    });
}

CLAIM("driver.kernel.cache-preference",
      .says = "With cuKernelSetCacheConfig, a kernel that prefers shared memory gets more of it "
              "than one that prefers L1, and equal shares lie between them.",
      .sources = {reference("cuKernelSetCacheConfig")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.",
      .compiles = build_varied_kernels)
{
    const int l1 = occupancy_with(CU_FUNC_CACHE_PREFER_L1);
    const int equal = occupancy_with(CU_FUNC_CACHE_PREFER_EQUAL);
    const int shared = occupancy_with(CU_FUNC_CACHE_PREFER_SHARED);
    CHECK(shared > l1);
    CHECK(equal >= l1);
    CHECK(equal <= shared);
}

CLAIM("driver.kernel.cache-preference-ranks",
      .says = "The preference of cuKernelSetCacheConfig overrides the context's, and yields to the "
              "function's whichever came first.",
      .sources = {reference("cuKernelSetCacheConfig")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.",
      .compiles = build_varied_kernels)
{
    const int with_l1 = occupancy_with(CU_FUNC_CACHE_PREFER_L1);
    variant("over the context's", [&] {
        const CUfunc_cache before = OUTPUT_OF(CUfunc_cache, cuCtxGetCacheConfig(&out));
        const Finally restore{[&] { cuCtxSetCacheConfig(before); }};
        MUST(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
        CHECK(occupancy_with(CU_FUNC_CACHE_PREFER_SHARED) > with_l1);
    });
    variant("the function's first", [&] {
        const FreshLibraryKernel kernel;
        MUST(cuFuncSetCacheConfig(kernel.function(), CU_FUNC_CACHE_PREFER_L1));
        kernel.prefer(CU_FUNC_CACHE_PREFER_SHARED);
        CHECK(kernel.occupancy() == with_l1);
    });
    variant("the kernel's first", [&] {
        const FreshLibraryKernel kernel;
        kernel.prefer(CU_FUNC_CACHE_PREFER_SHARED);
        MUST(cuFuncSetCacheConfig(kernel.function(), CU_FUNC_CACHE_PREFER_L1));
        CHECK(kernel.occupancy() == with_l1);
    });
}

CLAIM("driver.kernel.cache-preference-yields-to-need",
      .says = "A kernel for which cuKernelSetCacheConfig prefers L1 still gets the shared memory "
              "that its launch needs.",
      .sources = {reference("cuKernelSetCacheConfig"), reference("cuLaunchKernel")},
      .compiles = build_varied_kernels)
{
    const FreshLibraryKernel kernel;
    kernel.prefer(CU_FUNC_CACHE_PREFER_L1);
    const DeviceValue<int> stored;
    CUdeviceptr address = driver_address(stored);
    void* argument = &address;
    CHECK_SUCCEEDS(cuLaunchKernel(kernel.function(), 1, 1, 1, 1, 1, 1, 48 * 1024, nullptr,
                                  &argument, nullptr));
    CHECK(stored.read() == 7);
}

CLAIM("driver.kernel.parameter-layout",
      .says = "cuKernelGetParamInfo gives the offset of each of a kernel's parameters, and its "
              "size if asked.",
      .sources = {reference("cuKernelGetParamInfo")}, .compiles = build_varied_kernels)
{
    const FreshLibraryKernel kernel{"take_four"};
    using Numbers = std::vector<std::size_t>;
    for (const bool asks_for_sizes : {true, false}) {
        variant(asks_for_sizes ? "with sizes" : "offsets alone", [&] {
            Numbers offsets(4, 99);
            Numbers sizes(4, 99);
            for (std::size_t index = 0; index < offsets.size(); ++index) {
                CHECK_SUCCEEDS(cuKernelGetParamInfo(kernel.handle(), index, &offsets[index],
                                                    asks_for_sizes ? &sizes[index] : nullptr));
            }
            CHECK(offsets == Numbers{0, 8, 16, 24});
            if (asks_for_sizes) {
                CHECK(sizes == Numbers{1, 8, 2, 8});
            }
        });
    }
}

CLAIM("driver.kernel.parameter-past-the-last",
      .says = "cuKernelGetParamInfo fails for an index past a kernel's last parameter.",
      .sources = {reference("cuKernelGetParamInfo")}, .compiles = build_varied_kernels)
{
    const auto check_refused = [](const char* name, std::size_t index) {
        std::size_t offset = 0;
        std::size_t size = 0;
        check_any_error(
            cuKernelGetParamInfo(FreshLibraryKernel{name}.handle(), index, &offset, &size));
    };
    variant("of four", [&] { check_refused("take_four", 4); });
    variant("of none", [&] { check_refused("take_none", 0); });
}
