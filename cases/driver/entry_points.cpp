#include "driver.hpp"
#include "entry_point_names.hpp"

#include <dlfcn.h>

namespace {

constexpr auto no_status = static_cast<CUdriverProcAddressQueryResult>(3);
constexpr std::string_view no_function = "no function";
constexpr std::string_view unexported = "an unexported function";

struct LookUp {
    CUresult result{};
    void* address{};
    CUdriverProcAddressQueryResult status = no_status;
};

/// An address that the call leaves unwritten is neither null nor that of a function.
LookUp look_up(const std::string& name, int version, cuuint64_t flags = CU_GET_PROC_ADDRESS_DEFAULT)
{
    static const auto unwritten = std::make_unique<char>();
    LookUp found{.address = unwritten.get()};
    found.result = cuGetProcAddress(name.c_str(), &found.address, version, flags, &found.status);
    return found;
}

/// The name under which the driver exports what lies at an address.
std::string symbol_at(void* address)
{
    if (address == nullptr) {
        return "null";
    }
    Dl_info place{};
    if (dladdr(address, &place) == 0) {
        return std::string{no_function};
    }
    return place.dli_saddr == address ? place.dli_sname : std::string{unexported};
}

/// Unlike driver_symbol, this goes on if the driver lacks the symbol.
bool is_exported(const std::string& symbol)
{
    static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
    return library != nullptr && dlsym(library, symbol.c_str()) != nullptr;
}

/// Calls it only if it is a function.
template <class... Arguments>
CUresult call_at(void* address, Arguments... arguments)
{
    if (address == nullptr || symbol_at(address) == no_function) {
        return CUDA_ERROR_NOT_FOUND;
    }
    return reinterpret_cast<CUresult (*)(Arguments...)>(address)(arguments...);
}

int version_of_driver()
{
    const Unbroken set_up;
    return OUTPUT_OF(int, cuDriverGetVersion(&out));
}

Lines all_names()
{
    std::string names{driver_function_names};
    std::ranges::replace(names, ' ', '\n');
    Lines each = lines_of(names);
    std::erase(each, "");
    return each;
}

struct Form {
    int since{};
    std::string symbol{};
};

/// What a name gives from CUDA 2.0 on, with an entry wherever that changes.
std::vector<Form> forms_of(const std::string& name, int newest)
{
    std::vector<Form> forms;
    void* last = nullptr;
    for (int major = 2000; major <= newest; major += 1000) {
        for (int version = major; version <= std::min(major + 90, newest); version += 10) {
            if (void* const address = look_up(name, version).address; address != last) {
                forms.push_back({version, symbol_at(address)});
                last = address;
            }
        }
    }
    return forms;
}

/// "from 2000, _v2 from 3020"
std::string history_of(const std::string& name, const std::vector<Form>& forms)
{
    std::string history;
    for (const auto& [since, symbol] : forms) {
        const std::string suffix = symbol.starts_with(name) ? symbol.substr(name.size()) : symbol;
        history +=
            text(history.empty() ? "" : ", ", suffix, suffix.empty() ? "" : " ", "from ", since);
    }
    return forms.empty() ? "missing" : history;
}

void check_nothing_found(const LookUp& found, CUdriverProcAddressQueryResult reason)
{
    CHECK(found.result == CUDA_SUCCESS);
    CHECK(found.address == nullptr);
    CHECK(found.status == reason);
}

} // namespace

CLAIM("driver.entry-point.can-be-called",
      .says = "Given a base name, cuGetProcAddress gives a function that can be called, and says "
              "that it was found.",
      .sources = {reference("cuGetProcAddress")})
{
    const LookUp found = look_up("cuDeviceTotalMem", 12000);
    CHECK(found.result == CUDA_SUCCESS);
    CHECK(found.status == CU_GET_PROC_ADDRESS_SUCCESS);
    std::size_t total = ~std::size_t{0}; // the first form would write only half of it
    CHECK(call_at(found.address, &total, gpu) == CUDA_SUCCESS);
    const bool is_the_total = total == OUTPUT_OF(std::size_t, cuDeviceTotalMem(&out, gpu));
    CHECK(is_the_total);
}

CLAIM("driver.entry-point.forms",
      .says = "From the version that brought a function, cuGetProcAddress gives some form of that "
              "function at every version.",
      .sources = {reference("cuGetProcAddress")},
      .remark = "It tries each function of toolkits 12.4 to 13.2. Those that have several forms, "
                "came after 12.0 or are missing are observed, so a diff shows a function gaining a "
                "form. That changes what a program gets if it asks for the driver's own version.")
{
    const int newest = version_of_driver();
    Lines strays;
    for (const std::string& name : all_names()) {
        const std::vector<Form> forms = forms_of(name, newest);
        for (const auto& [since, symbol] : forms) {
            if (symbol != name && !symbol.starts_with(name + "_v") && symbol != unexported) {
                strays.push_back(text(name, " at ", since, ": ", symbol));
            }
        }
        if (forms.size() != 1 || forms.front().since > 12000) {
            observe(name, history_of(name, forms));
        }
    }
    CHECK(strays == Lines{});
    CHECK(forms_of("cuInit", newest).size() == 1U);
}

CLAIM("driver.entry-point.documented-versions",
      .says =
          "cuGetProcAddress gives a new form of a function from the version that cudaTypedefs.h "
          "names for it, and the older form until then.",
      .sources = {reference("cuGetProcAddress")},
      .remark = "A form is known by the symbol under which the driver exports it.")
{
    const int newest = version_of_driver();
    const auto check_forms = [&](const std::string& name, const std::vector<int>& versions) {
        variant(name, [&] {
            std::string older = "null";
            int number = 0;
            for (const int version : versions) {
                const std::string form = ++number == 1 ? name : text(name, "_v", number);
                if (version <= newest) {
                    CHECK(symbol_at(look_up(name, version - 10).address) == older);
                    CHECK(symbol_at(look_up(name, version).address) == form);
                }
                older = form;
            }
        });
    };
    check_forms("cuCtxCreate", {2000, 3020, 11040, 12050});
    check_forms("cuCtxGetDevice", {2000, 13000});
    check_forms("cuCtxSynchronize", {2000, 13000});
    check_forms("cuDeviceGetUuid", {9020, 11040});
    check_forms("cuDevicePrimaryCtxRelease", {7000, 11000});
    check_forms("cuEventElapsedTime", {2000, 12080});
    check_forms("cuGetProcAddress", {11030, 12000});
    check_forms("cuGraphAddKernelNode", {10000, 12000});
    check_forms("cuLaunchKernel", {4000});
    check_forms("cuMemAdvise", {8000, 12020});
    check_forms("cuMemAlloc", {2000, 3020});
    check_forms("cuMemcpyBatchAsync", {12080, 13000});
    check_forms("cuMemcpyHtoD", {2000, 3020});
    check_forms("cuMemPrefetchAsync", {8000, 12020});
    check_forms("cuStreamGetCaptureInfo", {10010, 11030, 12030});
    check_forms("cuStreamGetCtx", {9020, 12050});
    check_forms("cuStreamWaitValue32", {8000, 11070});
}

CLAIM("driver.entry-point.too-early",
      .says = "For a version older than a function, cuGetProcAddress succeeds with null, and says "
              "that the version is not sufficient.",
      .sources = {reference("cuGetProcAddress")})
{
    // cuMemAllocAsync came with CUDA 11.2.
    check_nothing_found(look_up("cuMemAllocAsync", 11010),
                        CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    CHECK(look_up("cuMemAllocAsync", 11020).status == CU_GET_PROC_ADDRESS_SUCCESS);
    observe("version 0", look_up("cuInit", 0).status);
    observe("version -1", look_up("cuInit", -1).status);
}

CLAIM("driver.entry-point.not-found",
      .says = "For a name that is no function of this driver, cuGetProcAddress succeeds with null, "
              "and says that the symbol was not found.",
      .sources = {reference("cuGetProcAddress")})
{
    const auto check_unknown = [](const char* what, const char* name) {
        variant(what, [&] {
            check_nothing_found(look_up(name, 12000), CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
        });
    };
    check_unknown("an invented name", "cuNoSuchFunction");
    check_unknown("an empty name", "");
    check_unknown("the start of a name", "cuMemAll");
    check_unknown("a function of the runtime", "cudaMalloc");
    check_unknown("a function for Windows", "cuD3D11GetDevice");
    observe("a name with its version suffix", look_up("cuMemAlloc_v2", 12000).status);
}

CLAIM("driver.entry-point.past-driver",
      .says = "cuGetProcAddress returns CUDA_ERROR_INVALID_VALUE for a version newer than the "
              "driver.",
      .sources = {reference("cuGetProcAddress")})
{
    const int newest = version_of_driver();
    CHECK(look_up("cuInit", newest).result == CUDA_SUCCESS);
    CHECK(look_up("cuInit", newest + 10).result == CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.entry-point.status-optional",
      .says = "cuGetProcAddress works without a place for its status.",
      .sources = {reference("cuGetProcAddress")})
{
    const auto check_gives = [](const char* name, const std::string& symbol) {
        char unwritten{};
        void* address = &unwritten;
        CHECK_SUCCEEDS(cuGetProcAddress(name, &address, 12000, 0, nullptr));
        CHECK(symbol_at(address) == symbol);
    };
    variant("a function", [&] { check_gives("cuInit", "cuInit"); });
    variant("an unknown name", [&] { check_gives("cuNoSuchFunction", "null"); });
}

CLAIM("driver.entry-point.stream-flags",
      .says = "The flags of cuGetProcAddress choose which default stream the function uses.",
      .sources = {reference("cuGetProcAddress"), reference_type("CUdriverProcAddress_flags")})
{
    const auto check_null_means = [](cuuint64_t flags, CUstream stream) {
        unsigned long long of_null = ~0ULL;
        CHECK(call_at(look_up("cuStreamGetId", 12000, flags).address, CUstream{}, &of_null) ==
              CUDA_SUCCESS);
        const bool is_that_stream =
            of_null == OUTPUT_OF(unsigned long long, cuStreamGetId(stream, &out));
        CHECK(is_that_stream);
    };
    variant("default", [&] { check_null_means(CU_GET_PROC_ADDRESS_DEFAULT, CU_STREAM_LEGACY); });
    variant("legacy",
            [&] { check_null_means(CU_GET_PROC_ADDRESS_LEGACY_STREAM, CU_STREAM_LEGACY); });
    variant("per thread", [&] {
        check_null_means(CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, CU_STREAM_PER_THREAD);
    });
    observe("both flags", symbol_at(look_up("cuStreamGetId", 12000, 3).address));
    observe("an unknown flag", look_up("cuStreamGetId", 12000, 0x100).result);
}

CLAIM("driver.entry-point.per-thread-forms",
      .says =
          "With the per-thread flag, cuGetProcAddress gives the per-thread twin of the form that "
          "it gives with the legacy flag, for each function that has one.",
      .sources = {reference("cuGetProcAddress")})
{
    const int newest = version_of_driver();
    Lines wrong;
    int twins = 0;
    for (const std::string& name : all_names()) {
        const std::string legacy =
            symbol_at(look_up(name, newest, CU_GET_PROC_ADDRESS_LEGACY_STREAM).address);
        const std::string given =
            symbol_at(look_up(name, newest, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM).address);
        std::string expected = legacy;
        for (const std::string& twin : {legacy + "_ptsz", legacy + "_ptds"}) {
            if (is_exported(twin)) {
                expected = twin;
                ++twins;
            }
        }
        if (given != expected) {
            wrong.push_back(text(name, ": ", given));
        }
    }
    const bool some_have_twins = twins > 0;
    CHECK(some_have_twins);
    CHECK(wrong == Lines{});
}

CLAIM("driver.entry-point.falls-back-to-legacy",
      .says = "Where it finds no per-thread form of a function, cuGetProcAddress gives the legacy "
              "one.",
      .sources = {reference("cuGetProcAddress")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "It falls back only for a function that never got a per-thread "
                                "form. For a version from before one that did, it gives null.",
                  .seen = {{"a version from before it had one", "null"}}}})
{
    const auto per_thread = [](const char* name, int version) {
        return symbol_at(
            look_up(name, version, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM).address);
    };
    variant("a function that has none",
            [&] { CHECK(per_thread("cuMemAlloc", 12000) == "cuMemAlloc_v2"); });
    // Per-thread forms came with CUDA 7.0, and cuMemcpyHtoD_v2 with 3.2.
    variant("a version from before it had one",
            [&] { CHECK(per_thread("cuMemcpyHtoD", 3020) == "cuMemcpyHtoD_v2"); });
}

CLAIM("driver.entry-point.before-init", .says = "cuGetProcAddress works before cuInit.",
      .sources = {reference("cuGetProcAddress"),
                  observed("A program that loads the driver itself finds cuInit this way.")},
      .remark = "The reference implies this: CUDA_ERROR_NOT_INITIALIZED is not among its codes.")
{
    const ChildRun run = run_in_child([] {
        const LookUp found = look_up("cuInit", 12000);
        std::puts(text(found.result, "\n", symbol_at(found.address)).c_str());
    });
    CHECK(run.lines == Lines{"CUDA_SUCCESS", "cuInit"});
}
