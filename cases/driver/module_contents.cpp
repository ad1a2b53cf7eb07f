#include "module_samples.hpp"

namespace {

int stored_by_name(CUmodule module, const char* name)
{
    CUfunction function = nullptr;
    CHECK_SUCCEEDS(cuModuleGetFunction(&function, module, name));
    return stored_by_sample(function);
}

std::vector<CUfunction> enumerated(CUmodule module, unsigned asked = 3)
{
    std::vector<CUfunction> functions(5);
    CHECK_SUCCEEDS(cuModuleEnumerateFunctions(functions.data(), asked, module));
    return functions;
}

/// Unlike a look-up by name, this leaves the kernel as unloaded as it was.
CUfunction any_function_of(CUmodule module)
{
    return OUTPUT_OF(CUfunction, cuModuleEnumerateFunctions(&out, 1, module));
}

bool is_loaded(CUfunction function)
{
    CUfunctionLoadingState state = CU_FUNCTION_LOADING_STATE_MAX;
    CHECK_SUCCEEDS(cuFuncIsLoaded(&state, function));
    CHECK(state != CU_FUNCTION_LOADING_STATE_MAX);
    return state == CU_FUNCTION_LOADING_STATE_LOADED;
}

CUmoduleLoadingMode loading_mode(CUmoduleLoadingMode if_unwritten)
{
    CHECK_SUCCEEDS(cuModuleGetLoadingMode(&if_unwritten));
    return if_unwritten;
}

SampleVariableGetter variables_of(CUmodule module)
{
    return [module](CUdeviceptr* address, std::size_t* bytes, const char* name) {
        return cuModuleGetGlobal(address, bytes, module, name);
    };
}

} // namespace

CLAIM("driver.module.function-by-name",
      .says = "cuModuleGetFunction gives the kernel that has the name, as the compiler spells it.",
      .sources = {reference("cuModuleGetFunction")}, .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    CHECK(stored_by_name(module, "store_7") == 7);
    CHECK(stored_by_name(module, "scale_prime") == 20);
    CHECK(stored_by_name(module, "_Z7store_9Pi") == 9);
}

CLAIM("driver.module.function-not-found",
      .says = "cuModuleGetFunction returns CUDA_ERROR_NOT_FOUND unless a function has that name.",
      .sources = {reference("cuModuleGetFunction")}, .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    const auto check_not_found = [&](const char* name) {
        CUfunction function = nullptr;
        CHECK_FAILS(cuModuleGetFunction(&function, module, name), CUDA_ERROR_NOT_FOUND);
    };
    variant("an unknown name", [&] { check_not_found("absent"); });
    variant("a C++ name, not mangled", [&] { check_not_found("store_9"); });
    variant("a variable", [&] { check_not_found("primes"); });
}

CLAIM("driver.module.function-count", .says = "cuModuleGetFunctionCount counts a module's kernels.",
      .sources = {reference("cuModuleGetFunctionCount")},
      .remark = "A function is read as what a CUfunction can stand for, which a __device__ "
                "function is not.",
      .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    unsigned count = 0;
    CHECK_SUCCEEDS(cuModuleGetFunctionCount(&count, module));
    CHECK(count == 3);
}

CLAIM("driver.module.enumerate-functions",
      .says = "cuModuleEnumerateFunctions gives a handle to each of a module's kernels, which a "
              "launch loads if need be.",
      .sources = {reference("cuModuleEnumerateFunctions")}, .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    CHECK(stored_by_each_sample(enumerated(module)) == std::vector{7, 9, 20});
}

CLAIM("driver.module.enumerate-at-most",
      .says = "cuModuleEnumerateFunctions gives no more handles than it is asked for, or than "
              "there are kernels.",
      .sources = {reference("cuModuleEnumerateFunctions")}, .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    variant("2 of 3", [&] { CHECK(std::ranges::count(enumerated(module, 2), nullptr) == 3); });
    variant("5 of 3", [&] { CHECK(std::ranges::count(enumerated(module, 5), nullptr) == 2); });
}

CLAIM("driver.module.of-function",
      .says = "cuFuncGetModule gives the module that a function is in.",
      .sources = {reference("cuFuncGetModule")}, .compiles = build_sample_module)
{
    const auto check_is_in = [](CUfunction function, CUmodule expected) {
        CUmodule module = nullptr;
        CHECK_SUCCEEDS(cuFuncGetModule(&module, function));
        CHECK(module == expected);
    };
    variant("two modules of one image", [&] {
        const OwnedModule first = driver_module_from(sample_module_image());
        const OwnedModule second = driver_module_from(sample_module_image());
        check_is_in(sample_entry(first), first);
        check_is_in(sample_entry(second), second);
    });
    variant("a library's module", [&] {
        const OwnedDriverLibrary library = driver_library_from(sample_module_image());
        check_is_in(OUTPUT_OF(CUfunction, cuKernelGetFunction(&out, sample_entry(library))),
                    OUTPUT_OF(CUmodule, cuLibraryGetModule(&out, library)));
    });
    variant("a kernel of the runtime", [] {
        auto* const function = function_of(storing(nullptr, 7));
        const char* const name = OUTPUT_OF(const char*, cuFuncGetName(&out, function));
        CUmodule module = nullptr;
        CHECK_SUCCEEDS(cuFuncGetModule(&module, function));
        CHECK(sample_entry(module, name) == function);
    });
}

CLAIM("driver.module.global-variable",
      .says = "cuModuleGetGlobal gives the address and size of a __device__ or __constant__ "
              "variable that the module's kernels use.",
      .sources = {reference("cuModuleGetGlobal")}, .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    check_variables_of_sample(variables_of(module), sample_entry(module, "scale_prime"));
}

CLAIM("driver.module.global-not-found",
      .says = "cuModuleGetGlobal returns CUDA_ERROR_NOT_FOUND unless a variable has that name.",
      .sources = {reference("cuModuleGetGlobal")}, .compiles = build_sample_module,
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "kernel-as-global",
           .correction = "The name of one of the module's kernels fails with "
                         "CUDA_ERROR_INVALID_VALUE. An unknown name gives the documented code.",
           .seen = {{"a kernel", "CUDA_ERROR_INVALID_VALUE"}}}})
{
    const OwnedModule module = driver_module_from(sample_module_image());
    variant("an unknown name",
            [&] { check_variable_is_not_found(variables_of(module), "absent"); });
    variant("a kernel", [&] { check_variable_is_not_found(variables_of(module), "store_7"); });
}

CLAIM("driver.module.global-outputs-optional",
      .says = "cuModuleGetGlobal can do without its address or its size, but not without both.",
      .sources = {reference("cuModuleGetGlobal")}, .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    check_one_variable_output_suffices(variables_of(module), "primes", 3 * sizeof(int));
}

CLAIM("driver.module.lazy-by-default",
      .says = "Where CUDA_MODULE_LOADING is not set, cuModuleGetLoadingMode reports lazy loading.",
      .sources = {reference("cuModuleGetLoadingMode"), guide("CUDA Environment Variables")},
      .needs = {driver_cuda >= "12.3"})
{
    unsupported_unless(std::getenv("CUDA_MODULE_LOADING") == nullptr,
                       "CUDA_MODULE_LOADING not to be set");
    CHECK(loading_mode(CU_MODULE_EAGER_LOADING) == CU_MODULE_LAZY_LOADING);
}

CLAIM("driver.module.eager-loading",
      .says = "With CUDA_MODULE_LOADING=EAGER, cuModuleGetLoadingMode says so, and cuFuncIsLoaded "
              "finds a kernel loaded with its module.",
      .sources = {reference("cuModuleGetLoadingMode"), reference("cuFuncIsLoaded")},
      .variables = with_eager_module_loading(), .compiles = build_sample_module, .thorough = true)
{
    MUST(cudaSetDevice(0));
    CHECK(loading_mode(CU_MODULE_LAZY_LOADING) == CU_MODULE_EAGER_LOADING);
    const OwnedModule module = driver_module_from(sample_module_image());
    CHECK(is_loaded(any_function_of(module)));
}

CLAIM("driver.module.look-up-loads-one-kernel",
      .says = "Under lazy loading, cuModuleGetFunction loads the kernel that it is asked for, and "
              "no other.",
      .sources = {reference("cuModuleGetFunction"), guide("Lazy Loading")},
      .compiles = build_sample_module)
{
    CUmoduleLoadingMode mode = CU_MODULE_EAGER_LOADING;
    MUST(cuModuleGetLoadingMode(&mode));
    unsupported_unless(mode == CU_MODULE_LAZY_LOADING, "lazy loading");
    const OwnedModule module = driver_module_from(sample_module_image());
    CHECK(fully_loaded_kernels_in(module) == 0);
    CUfunction function = nullptr;
    CHECK_SUCCEEDS(cuModuleGetFunction(&function, module, "store_7"));
    CHECK(function != nullptr);
    CHECK(fully_loaded_kernels_in(module) == 1);
}

CLAIM("driver.module.load-function",
      .says = "After cuFuncLoad, cuFuncIsLoaded reports the function as loaded.",
      .sources = {reference("cuFuncLoad"), reference("cuFuncIsLoaded")},
      .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    auto* const function = any_function_of(module);
    observe("loaded beforehand", is_loaded(function));
    CHECK_SUCCEEDS(cuFuncLoad(function));
    CHECK(is_loaded(function));
}

CLAIM("driver.module.launched-function-is-loaded",
      .says = "cuFuncIsLoaded reports a function that has run as loaded.",
      .sources = {reference("cuFuncIsLoaded"), reference_type("CUfunctionLoadingState")},
      .compiles = build_sample_module)
{
    const OwnedModule module = driver_module_from(sample_module_image());
    auto* const function = any_function_of(module);
    unsupported_unless(stored_by_sample(function) != 0, "a launch that loads its function");
    CHECK(is_loaded(function));
}

CLAIM("driver.module.load-function-again",
      .says = "cuFuncLoad changes nothing about a function that is loaded already.",
      .sources = {reference("cuFuncLoad"), reference("cuFuncIsLoaded")},
      .compiles = build_sample_module)
{
    constexpr auto carveout = CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
    const OwnedModule module = driver_module_from(sample_module_image());
    auto* const function = sample_entry(module, "scale_prime");
    MUST(cuFuncSetAttribute(function, carveout, 37));
    MUST(cuMemsetD32(OUTPUT_OF(CUdeviceptr, cuModuleGetGlobal(&out, nullptr, module, "primes")), 11,
                     1));
    REQUIRE(stored_by_sample(function) == 110);
    CHECK_SUCCEEDS(cuFuncLoad(function));
    CHECK(is_loaded(function));
    CHECK(attribute_of_sample(function, carveout) == 37);
    CHECK(stored_by_sample(function) == 110);
}
