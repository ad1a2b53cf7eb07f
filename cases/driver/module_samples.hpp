#pragma once

#include "driver.hpp"

#include <fstream>

// Code to load, and ways to judge what was loaded.

/// Its three kernels store 7, 20 and 9.
inline std::string sample_module_image()
{
    return library_for_all_gpus(R"(
__device__ int primes[3] = {2, 3, 5};
__constant__ short factor = 10;
__device__ __noinline__ int not_a_kernel(int value) { return value + 1; }
extern "C" __global__ void store_7(int* out) { *out = 7; }
extern "C" __global__ void scale_prime(int* out) { *out = primes[0] * factor; }
__global__ void store_9(int* out) { *out = not_a_kernel(8 + threadIdx.x); })")
        .output;
}

inline constexpr const char* source_of_store_7 =
    R"(extern "C" __global__ void store_7(int* out) { *out = 7; })";

inline std::string store_7_as_cubin_for_sm_90()
{
    return compile(source_of_store_7, {"-cubin", "-arch=sm_90"}).output;
}

inline std::string store_7_only_for_sm_80()
{
    return compile(source_of_store_7, {"-fatbin", "-gencode=arch=compute_80,code=sm_80"}).output;
}

inline void build_sample_module()
{
    sample_module_image();
}

inline void build_sample_formats()
{
    sample_module_image();
    store_7_as_cubin_for_sm_90();
    store_7_only_for_sm_80();
}

inline constexpr const char* portable_ptx_header =
    ".version 7.0\n.target sm_70\n.address_size 64\n";

/// `directives` go before the kernel's body, and `statements` before its store.
inline std::string store_7_as_ptx(const std::string& directives = "",
                                  const std::string& statements = "")
{
    return text(portable_ptx_header, ".visible .entry store_7(.param .u64 out) ", directives, R"(
{
    .reg .u64 address;
    ld.param.u64 address, [out];
    )",
                statements, R"(
    st.u32 [address], 7;
    ret;
}
)");
}

inline std::string ptx_with_unknown_instruction()
{
    return store_7_as_ptx("", "no_such_instruction;");
}

inline std::string ptx_from_the_future()
{
    std::string ptx = store_7_as_ptx();
    return ptx.replace(ptx.find("7.0"), 3, "99.0");
}

/// Some driver packages come without the JIT compiler. This also opens the primary context.
inline void require_ptx_compiler_in_driver()
{
    static const CUresult answer = [] {
        const Unbroken set_up;
        MUST(cudaSetDevice(0));
        OwnedModule module;
        return cuModuleLoadData(module.put(), store_7_as_ptx().c_str());
    }();
    unsupported_unless(answer != CUDA_ERROR_JIT_COMPILER_NOT_FOUND &&
                           answer != CUDA_ERROR_JIT_COMPILATION_DISABLED,
                       "the driver's JIT compiler");
}

/// Gives `check` an image of each kind, with a kernel `store_7`. See build_sample_formats.
inline void for_each_kind_of_image(const std::function<void(const std::string&)>& check)
{
    variant("a fat binary", [&] { check(sample_module_image()); });
    variant("a cubin", [&] {
        unsupported_unless(gpu_architecture() == 90, "compute capability 9.0");
        check(store_7_as_cubin_for_sm_90());
    });
    variant("PTX", [&] {
        require_ptx_compiler_in_driver();
        check(store_7_as_ptx());
    });
}

class ImageOnDisk {
public:
    explicit ImageOnDisk(const std::string& image)
    {
        std::ofstream{path_, std::ios::binary} << image;
    }

    [[nodiscard]] const char* path() const { return path_.c_str(); }

private:
    ScratchFolder folder_;
    std::string path_ = folder_.path() + "/image";
};

/// Options for the JIT compiler and linker. They must outlive whatever they were given to.
class DriverJitOptions {
public:
    /// A number travels in the pointer itself.
    struct Option {
        CUjit_option name{};
        std::uintptr_t value{};
    };

    DriverJitOptions(std::initializer_list<Option> options)
    {
        for (const Option& option : options) {
            names_.push_back(option.name);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): as the API asks
            values_.push_back(reinterpret_cast<void*>(option.value));
        }
    }

    static std::uintptr_t at(const void* address)
    {
        return reinterpret_cast<std::uintptr_t>(address);
    }

    [[nodiscard]] unsigned count() const { return static_cast<unsigned>(names_.size()); }
    CUjit_option* names() { return names_.data(); }
    void** values() { return values_.data(); }

    /// What the driver has left in the place of an option's value.
    template <class Value = unsigned>
    [[nodiscard]] Value output(CUjit_option name) const
    {
        const auto index = std::ranges::find(names_, name) - names_.begin();
        Value value{};
        std::memcpy(&value, static_cast<const void*>(&values_.at(static_cast<std::size_t>(index))),
                    sizeof value);
        return value;
    }

private:
    std::vector<CUjit_option> names_;
    std::vector<void*> values_;
};

/// For a process in which the compiler must really run: a load from the cache reports nothing.
inline Variables without_jit_cache()
{
    Variables variables = one_queue();
    variables["CUDA_CACHE_DISABLE"] = "1";
    return variables;
}

inline Variables with_eager_module_loading()
{
    Variables variables = one_queue();
    variables["CUDA_MODULE_LOADING"] = "EAGER";
    return variables;
}

inline OwnedModule driver_module_from(const std::string& image)
{
    const Unbroken set_up;
    OwnedModule module;
    MUST(cuModuleLoadData(module.put(), image.c_str()));
    return module;
}

inline CUresult load_driver_library(OwnedDriverLibrary& library, const std::string& image)
{
    return cuLibraryLoadData(library.put(), image.c_str(), nullptr, nullptr, 0, nullptr, nullptr,
                             0);
}

inline OwnedDriverLibrary driver_library_from(const std::string& image)
{
    const Unbroken set_up;
    OwnedDriverLibrary library;
    MUST(load_driver_library(library, image));
    return library;
}

/// Null if there is no module, or no such kernel in it.
inline CUfunction sample_entry(CUmodule module, const char* name = "store_7")
{
    const Unbroken set_up;
    CUfunction function = nullptr;
    const bool is_found =
        module != nullptr && cuModuleGetFunction(&function, module, name) == CUDA_SUCCESS;
    return is_found ? function : nullptr;
}

/// Null if there is no library, or no such kernel in it.
inline CUkernel sample_entry(CUlibrary library, const char* name = "store_7")
{
    const Unbroken set_up;
    CUkernel kernel = nullptr;
    const bool is_found =
        library != nullptr && cuLibraryGetKernel(&kernel, library, name) == CUDA_SUCCESS;
    return is_found ? kernel : nullptr;
}

struct SampleLaunch {
    unsigned blocks = 1;
    unsigned threads = 1;
    unsigned shared_bytes = 0;
};

/// What a kernel stores through its `int*` in the current context. 0 if it cannot be launched.
inline int stored_by_sample(CUfunction function, SampleLaunch launch = {})
{
    if (function == nullptr) {
        return 0;
    }
    const Unbroken set_up;
    OwnedDriverMemory memory;
    MUST(cuMemAlloc(memory.put(), sizeof(int)));
    MUST(cuMemsetD32(memory, 0, 1));
    CUdeviceptr address = memory;
    void* argument = &address;
    evidence("the launch",
             describe(cuLaunchKernel(function, launch.blocks, 1, 1, launch.threads, 1, 1,
                                     launch.shared_bytes, nullptr, &argument, nullptr)));
    MUST(cuCtxSynchronize());
    return OUTPUT_OF(int, cuMemcpyDtoH(&out, memory, sizeof out));
}

inline int stored_by_sample(CUkernel kernel, SampleLaunch launch = {})
{
    return stored_by_sample(reinterpret_cast<CUfunction>(kernel), launch);
}

/// -1 if there is no function.
inline int attribute_of_sample(CUfunction function, CUfunction_attribute which)
{
    const Unbroken set_up;
    return function == nullptr ? -1 : OUTPUT_OF(int, cuFuncGetAttribute(&out, which, function));
}

/// How many of a module's kernels are fully loaded.
inline unsigned fully_loaded_kernels_in(CUmodule module)
{
    const Unbroken set_up;
    const unsigned count = OUTPUT_OF(unsigned, cuModuleGetFunctionCount(&out, module));
    std::vector<CUfunction> functions(count);
    if (count > 0) {
        MUST(cuModuleEnumerateFunctions(functions.data(), count, module));
    }
    return static_cast<unsigned>(std::ranges::count_if(functions, [](CUfunction function) {
        return OUTPUT_OF(CUfunctionLoadingState, cuFuncIsLoaded(&out, function)) ==
               CU_FUNCTION_LOADING_STATE_LOADED;
    }));
}

/// cuModuleGetGlobal or one of its likes, for one module or library.
using SampleVariableGetter = std::function<CUresult(CUdeviceptr*, std::size_t*, const char*)>;

/// Judges what `get` says of the variables of sample_module_image, beside its kernel `scale_prime`.
template <class Kernel>
void check_variables_of_sample(const SampleVariableGetter& get, Kernel scale_prime)
{
    CUdeviceptr primes = 0;
    CUdeviceptr factor = 0;
    std::size_t bytes = 0;
    CHECK_SUCCEEDS(get(&primes, &bytes, "primes"));
    CHECK(bytes == 3 * sizeof(int));
    CHECK_SUCCEEDS(get(&factor, &bytes, "factor"));
    CHECK(bytes == sizeof(short));
    const bool has_addresses = primes != 0 && factor != 0;
    CHECK(has_addresses);
    if (!has_addresses) {
        return;
    }
    std::array<int, 3> values{};
    MUST(cuMemcpyDtoH(values.data(), primes, sizeof values));
    CHECK(values == std::array{2, 3, 5});
    const int prime = 11;
    const short hundred = 100;
    MUST(cuMemcpyHtoD(primes, &prime, sizeof prime));
    MUST(cuMemcpyHtoD(factor, &hundred, sizeof hundred));
    CHECK(stored_by_sample(scale_prime) == 1100);
}

inline void check_one_variable_output_suffices(const SampleVariableGetter& get, const char* name,
                                               std::size_t size)
{
    variant("only the address", [&] {
        CUdeviceptr alone = 0;
        CUdeviceptr with_size = 1;
        std::size_t bytes = 0;
        CHECK_SUCCEEDS(get(&alone, nullptr, name));
        MUST(get(&with_size, &bytes, name));
        const bool is_the_same = alone == with_size;
        CHECK(is_the_same);
    });
    variant("only the size", [&] {
        std::size_t bytes = 0;
        CHECK_SUCCEEDS(get(nullptr, &bytes, name));
        CHECK(bytes == size);
    });
    variant("neither", [&] { check_any_error(get(nullptr, nullptr, name)); });
}

inline void check_variable_is_not_found(const SampleVariableGetter& get, const char* name)
{
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    CHECK_FAILS(get(&address, &bytes, name), CUDA_ERROR_NOT_FOUND);
}

/// What the runtime says lies at an address of the driver's.
inline cudaMemoryType memory_type_of_variable(CUdeviceptr address)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are numbers
    return memory_type_of(reinterpret_cast<const void*>(address));
}

/// Runs each kernel that is not null, and sorts what they stored.
template <class Kernel>
std::vector<int> stored_by_each_sample(const std::vector<Kernel>& kernels)
{
    std::vector<int> stored;
    for (const Kernel kernel : kernels) {
        if (kernel != nullptr) {
            stored.push_back(stored_by_sample(kernel));
        }
    }
    std::ranges::sort(stored);
    return stored;
}

/// The only trace of an object that lives on the host alone.
inline double host_heap_in_use()
{
    host_resources_held(); // fills the allocator's caches, which count as in use
    const std::vector<HeldResource> held = host_resources_held();
    return std::ranges::find(held, "heap", &HeldResource::name)->amount;
}
