#include "driver.hpp"

#include <set>

// Starting the driver, its version, and the texts of its errors.
namespace {

constexpr const char* empty_ptx = ".version 7.0\n.target sm_70\n.address_size 64\n"
                                  ".visible .entry nothing() { ret; }\n";

/// NVIDIA's libraries in a new process after cuInit, without their versions.
Lines libraries_after_start(bool opts_out)
{
    const auto program = [](bool is_opting_out) {
        if (is_opting_out) {
            setenv("CUDA_FORCE_PRELOAD_LIBRARIES", "0", 1);
        } else {
            unsetenv("CUDA_FORCE_PRELOAD_LIBRARIES");
        }
        MUST(cuInit(0));
        const std::string maps = whole_file("/proc/self/maps");
        REQUIRE(maps.find("libcuda") != std::string::npos);
        std::set<std::string> names;
        for (auto at = maps.find("libnv"); at != std::string::npos;
             at = maps.find("libnv", at + 1)) {
            names.insert(maps.substr(at, maps.find_first_of(".\n", at) - at));
        }
        for (const std::string& name : names) {
            std::puts(name.c_str());
        }
    };
    return run_in_child(one_queue(), program, opts_out).lines;
}

using Describe = CUresult (*)(CUresult, const char**);

/// Empty if it gives none.
std::string text_from(Describe describe_code, CUresult code)
{
    const char* given = nullptr;
    return describe_code(code, &given) == CUDA_SUCCESS && given != nullptr ? given : "";
}

void check_unknown_code(Describe describe_code)
{
    for (const int number : {99, 1000}) {
        variant(text("code ", number), [&] {
            const char* given = "unwritten";
            CHECK_FAILS(describe_code(static_cast<CUresult>(number), &given),
                        CUDA_ERROR_INVALID_VALUE);
            CHECK(given == nullptr);
        });
    }
}

} // namespace

CLAIM("driver.init.comes-first",
      .says = "The driver's functions return CUDA_ERROR_NOT_INITIALIZED until cuInit has been "
              "called, and work from then on.",
      .sources = {reference("cuInit")}, .kind = Kind::own_process,
      .remark = "Functions whose own text does not list that code are only observed.",
      .thorough = true)
{
    const auto check_refused = [](const char* name, CUresult result) {
        variant(name, [&] { CHECK(result == CUDA_ERROR_NOT_INITIALIZED); });
    };
    int number = 0;
    CUcontext context = nullptr;
    CUdeviceptr memory = 0;
    CUstream stream = nullptr;
    CUgraph graph = nullptr;
    const char* name = nullptr;
    check_refused("cuDeviceGetCount", cuDeviceGetCount(&number));
    check_refused("cuDeviceGet", cuDeviceGet(&number, 0));
    check_refused("cuDeviceGetAttribute",
                  cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, gpu));
    check_refused("cuDevicePrimaryCtxRetain", cuDevicePrimaryCtxRetain(&context, gpu));
    check_refused("cuCtxGetCurrent", cuCtxGetCurrent(&context));
    check_refused("cuCtxSynchronize", cuCtxSynchronize());
    check_refused("cuMemAlloc", cuMemAlloc(&memory, 4));
    check_refused("cuStreamCreate", cuStreamCreate(&stream, 0));
    check_refused("cuGraphCreate", cuGraphCreate(&graph, 0));
    observe("cuDriverGetVersion before it", cuDriverGetVersion(&number));
    observe("cuGetErrorName before it", cuGetErrorName(CUDA_SUCCESS, &name));
    const auto check_starts = [&] {
        CHECK_SUCCEEDS(cuInit(0));
        CHECK_SUCCEEDS(cuDeviceGetCount(&number));
        CHECK_SUCCEEDS(cuCtxGetCurrent(&context));
        CHECK(context == nullptr);
    };
    variant("after cuInit", check_starts);
    variant("after a second cuInit", check_starts);
}

CLAIM("driver.init.takes-no-flags", .says = "cuInit refuses flags other than 0.",
      .sources = {reference("cuInit")})
{
    check_any_error(cuInit(1));
}

CLAIM("driver.init.without-gpus",
      .says =
          "Where no GPU is visible, cuInit returns CUDA_ERROR_NO_DEVICE, and later calls return "
          "CUDA_ERROR_NOT_INITIALIZED.",
      .sources = {reference("cuInit"), reference_type("CUDA_ERROR_NO_DEVICE"),
                  reference_type("CUDA_ERROR_NOT_INITIALIZED")},
      .kind = Kind::own_process, .variables = {{"CUDA_VISIBLE_DEVICES", ""}},
      .remark = "The text of cuDeviceGetCount promises a count of 0 instead, which is observed.",
      .thorough = true)
{
    variant("cuInit", [] { CHECK_FAILS(cuInit(0), CUDA_ERROR_NO_DEVICE); });
    variant("a later call", [] {
        CUdevice device = 0;
        CHECK_FAILS(cuDeviceGet(&device, 0), CUDA_ERROR_NOT_INITIALIZED);
    });
    int count = -1;
    observe("cuDeviceGetCount", cuDeviceGetCount(&count));
    observe("the count, which starts at -1", count);
}

CLAIM("driver.init.preloads-the-compiler",
      .says = "cuInit loads libraries for the JIT, unless CUDA_FORCE_PRELOAD_LIBRARIES is 0.",
      .sources = {reference("cuInit")}, .needs = {driver_cuda >= "13.0"},
      .remark =
          "The reference does not name them, so any library that only the default loads counts.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "When cuInit returns, no library of NVIDIA's but libcuda has been "
                                "loaded, whatever the variable says.",
                  .seen = {{"default", "0"}}}},
      .thorough = true)
{
    const Lines by_default = libraries_after_start(false);
    const Lines opting_out = libraries_after_start(true);
    observe("by default", by_default);
    observe("opting out", opting_out);
    CHECK(by_default.size() > opting_out.size());
}

CLAIM("driver.init.jit-disabled",
      .says = "If CUDA_DISABLE_JIT is 1 when cuInit is called, loading PTX returns "
              "CUDA_ERROR_JIT_COMPILATION_DISABLED.",
      .sources = {reference("cuInit"), reference_type("CUDA_ERROR_JIT_COMPILATION_DISABLED")},
      .about = {"cuModuleLoadData"}, .kind = Kind::own_process, .needs = {driver_cuda >= "13.0"},
      .variables = one_queue(), .thorough = true)
{
    setenv("CUDA_DISABLE_JIT", "1", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    MUST(cuInit(0));
    OwnedContext context;
    MUST(cuCtxCreate_v2(context.put(), 0, gpu));
    OwnedModule module;
    CHECK_FAILS(cuModuleLoadData(module.put(), empty_ptx), CUDA_ERROR_JIT_COMPILATION_DISABLED);
}

CLAIM("driver.init.version",
      .says =
          "cuDriverGetVersion gives the latest CUDA that the driver supports, as 1000 times the "
          "major number plus 10 times the minor.",
      .sources = {reference("cuDriverGetVersion")},
      .remark = "A runtime works only on a driver of its own major number or a later one.")
{
    int version = -1;
    CHECK_SUCCEEDS(cuDriverGetVersion(&version));
    CHECK(version == OUTPUT_OF(int, cudaDriverGetVersion(&out)));
    CHECK(version % 10 == 0);
    CHECK(version / 1000 >= CUDART_VERSION / 1000);
}

CLAIM("driver.init.version-null-output",
      .says = "cuDriverGetVersion returns CUDA_ERROR_INVALID_VALUE for a null pointer.",
      .sources = {reference("cuDriverGetVersion")})
{
    CHECK_FAILS(cuDriverGetVersion(nullptr), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.error.names",
      .says = "cuGetErrorName gives each code the name that it has in the header.",
      .sources = {reference("cuGetErrorName")}, .needs = {toolkit <= "driver_cuda"})
{
    Lines misnamed;
    for (const auto& [code, name] : enumerators(CUDA_SUCCESS)) {
        if (text_from(cuGetErrorName, code) != name) {
            misnamed.emplace_back(name);
        }
    }
    REQUIRE(enumerators(CUDA_SUCCESS).size() > 50);
    CHECK(misnamed == Lines{});
}

CLAIM("driver.error.descriptions",
      .says = "cuGetErrorString has a description for each code in the header.",
      .sources = {reference("cuGetErrorString")}, .needs = {toolkit <= "driver_cuda"})
{
    Lines undescribed;
    for (const auto& [code, name] : enumerators(CUDA_SUCCESS)) {
        if (text_from(cuGetErrorString, code).empty()) {
            undescribed.emplace_back(name);
        }
    }
    CHECK(undescribed == Lines{});
    CHECK(find_in(text_from(cuGetErrorString, CUDA_ERROR_OUT_OF_MEMORY), "memory") == "memory");
}

TABLE(.sources = {reference_type("CUresult")});
ROW("driver.error.name-of-unknown", check_unknown_code(cuGetErrorName),
    .says = "For a number that is no code, cuGetErrorName returns CUDA_ERROR_INVALID_VALUE and "
            "gives null.",
    .sources = {reference("cuGetErrorName")});
ROW("driver.error.description-of-unknown", check_unknown_code(cuGetErrorString),
    .says = "For a number that is no code, cuGetErrorString returns CUDA_ERROR_INVALID_VALUE and "
            "gives null.",
    .sources = {reference("cuGetErrorString")});
