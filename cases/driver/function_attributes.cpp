#include "launch_samples.hpp"

namespace {

constexpr int static_bytes = 4096; // of with_static_shared
constexpr auto dynamic_maximum = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
constexpr auto carveout = CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;

void check_reported(CUfunction_attribute which, const std::map<std::string, int>& by_kernel)
{
    const LaunchSamples samples;
    for (const auto& kernel : by_kernel) {
        variant(kernel.first, [&] {
            CHECK(driver_function_attribute(samples[kernel.first.c_str()], which) == kernel.second);
        });
    }
}

/// How many blocks with 8 KiB of shared memory fit on a multiprocessor.
int room_for_shared(CUfunction function)
{
    return driver_occupancy(function, 32, 8 * KiB);
}

int room_preferring(CUfunction function, CUfunc_cache preference)
{
    CHECK_SUCCEEDS(cuFuncSetCacheConfig(function, preference));
    return room_for_shared(function);
}

CUfunction an_unloaded_function(const LaunchSamples& samples)
{
    const auto count = OUTPUT_OF(unsigned, cuModuleGetFunctionCount(&out, samples.module()));
    std::vector<CUfunction> functions(count);
    MUST(cuModuleEnumerateFunctions(functions.data(), count, samples.module()));
    const auto found = std::ranges::find_if(functions, [](CUfunction function) {
        return OUTPUT_OF(CUfunctionLoadingState, cuFuncIsLoaded(&out, function)) ==
               CU_FUNCTION_LOADING_STATE_UNLOADED;
    });
    unsupported_unless(found != functions.end(), "lazy loading");
    return *found;
}

} // namespace

TABLE(.sources = {reference("cuFuncGetAttribute")}, .compiles = build_launch_samples);
ROW("driver.function.static-shared-size",
    check_reported(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                   {{"with_static_shared", static_bytes}, {"plain", 0}}),
    .says = "cuFuncGetAttribute gives the size of a function's __shared__ variables.");
ROW("driver.function.constant-size",
    check_reported(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, {{"with_constants", 1200}}),
    .says =
        "cuFuncGetAttribute gives the size of the __constant__ variables that a function reads.");
ROW("driver.function.local-size",
    check_reported(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, {{"with_local_array", 256}, {"plain", 0}}),
    .says = "cuFuncGetAttribute gives the local memory that each thread of a function uses.");
ROW("driver.function.default-dynamic-shared",
    check_reported(dynamic_maximum,
                   {{"plain", device_attribute(cudaDevAttrMaxSharedMemoryPerBlock)},
                    {"with_static_shared",
                     device_attribute(cudaDevAttrMaxSharedMemoryPerBlock) - static_bytes}}),
    .says = "By cuFuncGetAttribute, a function may at first use as much dynamic shared memory as "
            "its static memory leaves of a block's limit.",
    .sources = {reference_type("CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES")});
ROW("driver.function.default-carveout",
    check_reported(carveout, {{"plain", CU_SHAREDMEM_CARVEOUT_DEFAULT}}),
    .says =
        "By cuFuncGetAttribute, a function starts with no preference for a shared memory carveout.",
    .sources = {reference_type("CU_SHAREDMEM_CARVEOUT_DEFAULT")});

CLAIM("driver.function.thread-limit",
      .says = "cuFuncGetAttribute gives the largest block with which a function can be launched.",
      .sources = {reference("cuFuncGetAttribute")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    for (const char* name : {"plain", "bounded_to_96", "with_many_registers"}) {
        variant(name, [&] {
            const auto most = static_cast<unsigned>(
                driver_function_attribute(samples[name], CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
            CHECK_SUCCEEDS(by_launch_kernel(samples[name], {.block = {most, 1, 1}}));
            check_any_error(by_launch_kernel(samples[name], {.block = {most + 1, 1, 1}}));
        });
    }
}

CLAIM(
    "driver.function.registers",
    .says = "cuFuncGetAttribute gives the number of registers that each thread of a function uses.",
    .sources = {reference("cuFuncGetAttribute")},
    .remark = "A kernel that holds 128 values at once must report 128 to 255, and one that copies "
              "a number at most 32.",
    .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const int many =
        driver_function_attribute(samples["with_many_registers"], CU_FUNC_ATTRIBUTE_NUM_REGS);
    CHECK(many >= 128);
    CHECK(many <= 255);
    CHECK(driver_function_attribute(samples["with_constants"], CU_FUNC_ATTRIBUTE_NUM_REGS) <= 32);
}

CLAIM("driver.function.architectures",
      .says = "cuFuncGetAttribute gives the virtual and the real architecture that a function was "
              "compiled for, each as 10 * major + minor.",
      .sources = {reference("cuFuncGetAttribute")},
      .remark = "Machine code runs on its own major version, from its own minor version up.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    variant("virtual", [&] {
        MUST(by_launch_kernel(samples["plain"], {}));
        CHECK(driver_function_attribute(samples["plain"], CU_FUNC_ATTRIBUTE_PTX_VERSION) ==
              static_cast<int>(samples.take_report().architecture));
    });
    variant("real", [&] {
        const int version =
            driver_function_attribute(samples["plain"], CU_FUNC_ATTRIBUTE_BINARY_VERSION);
        CHECK(version / 10 == gpu_architecture() / 10);
        CHECK(version <= gpu_architecture());
    });
}

CLAIM("driver.function.cache-mode",
      .says =
          "cuFuncGetAttribute tells whether a function was compiled with ptxas's option -dlcm=ca.",
      .sources = {reference("cuFuncGetAttribute")}, .compiles = build_launch_samples,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "cache-mode-unreported",
                  .correction = "CU_FUNC_ATTRIBUTE_CACHE_MODE_CA is 0 also for machine code that "
                                "was compiled with that option.",
                  .seen = {{"with it", "0"}}}})
{
    constexpr auto mode = CU_FUNC_ATTRIBUTE_CACHE_MODE_CA;
    variant("with it",
            [] { CHECK(driver_function_attribute(LaunchSamples{}["plain"], mode) == 1); });
    variant("without it",
            [] { CHECK(driver_function_attribute(function_of(storing(nullptr, 7)), mode) == 0); });
}

CLAIM("driver.function.attributes-before-loading",
      .says = "For most attributes, cuFuncGetAttribute gives the same answer before a function is "
              "loaded as after.",
      .sources = {reference("cuFuncGetAttribute")}, .needs = {driver_cuda >= "12.4"},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    for (const auto which : {CU_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                             CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, CU_FUNC_ATTRIBUTE_PTX_VERSION,
                             CU_FUNC_ATTRIBUTE_BINARY_VERSION}) {
        variant(text(which), [&] {
            CUfunction function = an_unloaded_function(samples);
            int before = -1;
            CHECK_SUCCEEDS(cuFuncGetAttribute(&before, which, function));
            MUST(cuFuncLoad(function));
            const bool is_the_same = before == driver_function_attribute(function, which);
            CHECK(is_the_same);
        });
    }
}

CLAIM("driver.function.attributes-that-need-loading",
      .says = "cuFuncGetAttribute returns CUDA_ERROR_FUNCTION_NOT_LOADED for the thread limit, "
              "constant size and dynamic shared limit of a function that is not loaded.",
      .sources = {reference("cuFuncGetAttribute")}, .needs = {driver_cuda >= "12.4"},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    for (const auto which : {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                             CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, dynamic_maximum}) {
        variant(text(which), [&] {
            CUfunction function = an_unloaded_function(samples);
            int value = -1;
            CHECK_FAILS(cuFuncGetAttribute(&value, which, function),
                        CUDA_ERROR_FUNCTION_NOT_LOADED);
            MUST(cuFuncLoad(function));
            CHECK_SUCCEEDS(cuFuncGetAttribute(&value, which, function));
        });
    }
}

CLAIM("driver.function.read-only-attributes",
      .says = "cuFuncSetAttribute returns CUDA_ERROR_INVALID_VALUE for an attribute that can only "
              "be read.",
      .sources = {reference("cuFuncSetAttribute")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    for (const auto which :
         {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
          CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
          CU_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_PTX_VERSION,
          CU_FUNC_ATTRIBUTE_BINARY_VERSION, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA}) {
        variant(text(which), [&] {
            CHECK_FAILS(cuFuncSetAttribute(samples["plain"], which, 1), CUDA_ERROR_INVALID_VALUE);
        });
    }
}

CLAIM("driver.function.dynamic-shared-maximum",
      .says = "After cuFuncSetAttribute has set a function's most dynamic shared memory, a launch "
              "gets that much and is refused more.",
      .sources = {reference("cuFuncSetAttribute"),
                  reference_type("CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES")},
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["plain"];
    const auto check_maximum = [&](int maximum) {
        CHECK_SUCCEEDS(cuFuncSetAttribute(function, dynamic_maximum, maximum));
        CHECK(driver_function_attribute(function, dynamic_maximum) == maximum);
        const auto bytes = static_cast<unsigned>(maximum);
        CHECK_SUCCEEDS(by_launch_kernel(function, {.shared_bytes = bytes}));
        CHECK(samples.take_report().shared_bytes == bytes);
        check_any_error(by_launch_kernel(function, {.shared_bytes = bytes + 1}));
    };
    variant("lowered", [&] { check_maximum(1024); });
    variant("raised",
            [&] { check_maximum(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)); });
}

CLAIM("driver.function.shared-opt-in-limit",
      .says = "cuFuncSetAttribute refuses a dynamic shared size that, with the function's static "
              "one, passes the device's opt-in limit.",
      .sources = {reference("cuFuncSetAttribute")}, .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["with_static_shared"];
    const int room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - static_bytes;
    CHECK_SUCCEEDS(cuFuncSetAttribute(function, dynamic_maximum, room));
    check_any_error(cuFuncSetAttribute(function, dynamic_maximum, room + 1));
    CHECK(driver_function_attribute(function, dynamic_maximum) == room);
}

CLAIM("driver.function.carveout",
      .says = "cuFuncSetAttribute sets the percentage of shared memory that one function prefers.",
      .sources = {reference("cuFuncSetAttribute")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const auto room_with = [&](int percent) {
        CHECK_SUCCEEDS(cuFuncSetAttribute(samples["plain"], carveout, percent));
        CHECK(driver_function_attribute(samples["plain"], carveout) == percent);
        return room_for_shared(samples["plain"]);
    };
    const int with_most_cache = room_with(CU_SHAREDMEM_CARVEOUT_MAX_L1);
    CHECK(room_with(CU_SHAREDMEM_CARVEOUT_MAX_SHARED) > with_most_cache);
    CHECK(driver_function_attribute(samples["meet"], carveout) ==
          int{CU_SHAREDMEM_CARVEOUT_DEFAULT});
}

CLAIM("driver.function.cache-config",
      .says = "With cuFuncSetCacheConfig a function gets more shared memory if it prefers that "
              "than if it prefers L1 cache, and an equal split lies between.",
      .sources = {reference("cuFuncSetCacheConfig")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    const int l1 = room_preferring(samples["plain"], CU_FUNC_CACHE_PREFER_L1);
    const int equal = room_preferring(samples["plain"], CU_FUNC_CACHE_PREFER_EQUAL);
    const int shared = room_preferring(samples["plain"], CU_FUNC_CACHE_PREFER_SHARED);
    CHECK(shared > l1);
    CHECK(equal >= l1);
    CHECK(equal <= shared);
}

CLAIM("driver.function.cache-config-overrides-context",
      .says = "A preference from cuFuncSetCacheConfig overrides the context's, and with none the "
              "context's applies.",
      .sources = {reference("cuFuncSetCacheConfig")},
      .remark = "Judged by how many blocks the occupancy query then fits on a multiprocessor.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["plain"];
    const int l1 = room_preferring(function, CU_FUNC_CACHE_PREFER_L1);
    const int shared = room_preferring(function, CU_FUNC_CACHE_PREFER_SHARED);
    const auto before = OUTPUT_OF(CUfunc_cache, cuCtxGetCacheConfig(&out));
    const Finally restore{[&] { cuCtxSetCacheConfig(before); }};
    MUST(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1));
    variant("its own",
            [&] { CHECK(room_preferring(function, CU_FUNC_CACHE_PREFER_SHARED) == shared); });
    variant("none", [&] { CHECK(room_preferring(function, CU_FUNC_CACHE_PREFER_NONE) == l1); });
}

CLAIM("driver.function.bank-size",
      .says = "cuFuncSetSharedMemConfig takes its three bank sizes and no other, and none changes "
              "a function's occupancy.",
      .sources = {reference("cuFuncSetSharedMemConfig")},
      .remark = "The reference lists the sizes, and only implies that others are refused.",
      .compiles = build_launch_samples)
{
    const LaunchSamples samples;
    CUfunction function = samples["with_static_shared"];
    const int before = room_for_shared(function);
    const auto check_accepted = [&](CUsharedconfig size) {
        CHECK_SUCCEEDS(cuFuncSetSharedMemConfig(function, size));
        CHECK(room_for_shared(function) == before);
    };
    variant("four bytes", [&] { check_accepted(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE); });
    variant("eight bytes", [&] { check_accepted(CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE); });
    variant("the default", [&] { check_accepted(CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE); });
    variant("another value", [&] {
        check_any_error(cuFuncSetSharedMemConfig(function, static_cast<CUsharedconfig>(3)));
    });
}
