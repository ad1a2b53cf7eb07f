#include "jit_samples.hpp"

#include <cstdlib>
#include <filesystem>

namespace {

/// What a thread may take if `threads` are to share a multiprocessor.
int registers_for(int threads)
{
    return device_attribute(cudaDevAttrMaxRegistersPerMultiprocessor) / threads;
}

std::uintptr_t target_of_gpu()
{
    return static_cast<std::uintptr_t>(gpu_architecture());
}

/// The cache keeps each binary in a folder below its own.
std::ptrdiff_t binaries_in(const ScratchFolder& cache)
{
    const std::filesystem::recursive_directory_iterator entries{cache.path()};
    return std::count_if(begin(entries), end(entries), [&](const auto& entry) {
        return entry.is_regular_file() && entry.path().parent_path() != cache.path();
    });
}

/// Its kernel stores the low half of the address of a variable that it does not define.
std::string image_with_unresolved_variable()
{
    return library_for_all_gpus(R"(
extern __device__ int elsewhere;
extern "C" __global__ void store_address(unsigned* out)
{
    int* volatile address = &elsewhere;
    *out = (size_t)address;
})",
                                {"-rdc=true"})
        .output;
}

void build_image_with_unresolved_variable()
{
    image_with_unresolved_variable();
}

} // namespace

CLAIM("driver.jit.register-limit",
      .says =
          "CU_JIT_MAX_REGISTERS limits the registers of a kernel that cuModuleLoadDataEx compiles.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_MAX_REGISTERS")})
{
    const JitCompiled limited{ptx_with_many_registers(), {{CU_JIT_MAX_REGISTERS, 40}}};
    CHECK(limited.registers() <= 40);
    CHECK(limited.stored() == 7);
}

CLAIM("driver.jit.threads-per-block",
      .says = "With CU_JIT_THREADS_PER_BLOCK, cuModuleLoadDataEx leaves registers for a block of "
              "that size, and reports the size that it compiled for.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_THREADS_PER_BLOCK")},
      .variables = without_jit_cache(), .thorough = true)
{
    CHECK(JitCompiled{ptx_with_many_registers(), {}}.most_threads() < 1000);
    const JitCompiled compiled{ptx_with_many_registers(), {{CU_JIT_THREADS_PER_BLOCK, 1000}}};
    variant("the launch", [&] { CHECK(compiled.most_threads() >= 1000); });
    variant("the report", [&] {
        observe("threads", compiled.options().output(CU_JIT_THREADS_PER_BLOCK));
        CHECK(compiled.options().output(CU_JIT_THREADS_PER_BLOCK) >= 1000);
    });
}

CLAIM("driver.jit.threads-exclude-target",
      .says = "cuModuleLoadDataEx refuses CU_JIT_THREADS_PER_BLOCK together with CU_JIT_TARGET.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_THREADS_PER_BLOCK")})
{
    check_any_error(JitCompiled{store_7_as_ptx(),
                                {{CU_JIT_THREADS_PER_BLOCK, 256}, {CU_JIT_TARGET, target_of_gpu()}}}
                        .result());
}

CLAIM("driver.jit.target",
      .says = "cuModuleLoadDataEx compiles for the current context's GPU by default, when told to, "
              "and when CU_JIT_TARGET names it.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_TARGET_FROM_CUCONTEXT"),
                  reference_type("CU_JIT_TARGET")},
      .thorough = true)
{
    const auto check_target = [](DriverJitOptions options) {
        const JitCompiled compiled{store_7_as_ptx(), std::move(options)};
        CHECK(compiled.attribute(CU_FUNC_ATTRIBUTE_BINARY_VERSION) == gpu_architecture());
    };
    variant("by default", [&] { check_target({}); });
    variant("from the context", [&] { check_target({{CU_JIT_TARGET_FROM_CUCONTEXT, 0}}); });
    variant("named", [&] { check_target({{CU_JIT_TARGET, target_of_gpu()}}); });
}

CLAIM("driver.jit.thread-limit",
      .says = "A kernel that cuModuleLoadDataEx compiles with CU_JIT_MAX_THREADS_PER_BLOCK runs "
              "with that many threads, and no more.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_MAX_THREADS_PER_BLOCK")})
{
    const JitCompiled compiled{store_7_as_ptx(), {{CU_JIT_MAX_THREADS_PER_BLOCK, 96}}};
    CHECK(compiled.stored({.threads = 96}) == 7);
    CHECK(compiled.stored({.threads = 97}) == 0);
}

CLAIM("driver.jit.blocks-per-multiprocessor",
      .says = "With CU_JIT_MIN_CTA_PER_SM and a largest block, cuModuleLoadDataEx leaves registers "
              "for that many blocks, unless CU_JIT_MAX_REGISTERS is given too.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_MIN_CTA_PER_SM")},
      .remark = "The reference calls it a hint. The kernel can follow it by spilling.",
      .thorough = true)
{
    variant("with a largest block", [] {
        const JitCompiled compiled{
            ptx_with_many_registers(),
            {{CU_JIT_MAX_THREADS_PER_BLOCK, 256}, {CU_JIT_MIN_CTA_PER_SM, 4}}};
        CHECK(compiled.registers() <= registers_for(4 * 256));
    });
    variant("with a limit of registers too", [] {
        const JitCompiled compiled{ptx_with_many_registers(),
                                   {{CU_JIT_MAX_THREADS_PER_BLOCK, 256},
                                    {CU_JIT_MIN_CTA_PER_SM, 4},
                                    {CU_JIT_MAX_REGISTERS, 80}}};
        CHECK(compiled.registers() > registers_for(4 * 256));
    });
}

CLAIM("driver.jit.directive-prevails",
      .says = "In cuModuleLoadDataEx a kernel's own directive prevails over an option, unless "
              "CU_JIT_OVERRIDE_DIRECTIVE_VALUES is set.",
      .sources = {reference("cuModuleLoadDataEx"),
                  reference_type("CU_JIT_OVERRIDE_DIRECTIVE_VALUES")},
      .thorough = true)
{
    for (const bool overrides : {false, true}) {
        const DriverJitOptions::Option choice{CU_JIT_OVERRIDE_DIRECTIVE_VALUES,
                                              overrides ? 1U : 0U};
        const char* const state = overrides ? ", set" : ", not set";
        variant(text(".maxntid", state), [&] {
            const JitCompiled compiled{store_7_as_ptx(".maxntid 64"),
                                       {{CU_JIT_MAX_THREADS_PER_BLOCK, 96}, choice}};
            CHECK(compiled.most_threads() == (overrides ? 96 : 64));
        });
        variant(text(".maxnreg", state), [&] {
            const JitCompiled compiled{ptx_with_many_registers(".maxnreg 80"),
                                       {{CU_JIT_MAX_REGISTERS, 40}, choice}};
            const bool follows_option = compiled.registers() <= 40;
            CHECK(follows_option == overrides);
        });
        variant(text(".minnctapersm", state), [&] {
            const JitCompiled compiled{
                ptx_with_many_registers(".maxntid 256 .minnctapersm 1"),
                {{CU_JIT_MAX_THREADS_PER_BLOCK, 256}, {CU_JIT_MIN_CTA_PER_SM, 4}, choice}};
            const bool follows_option = compiled.registers() <= registers_for(4 * 256);
            CHECK(follows_option == overrides);
        });
    }
}

CLAIM("driver.jit.optimization-levels",
      .says = "cuModuleLoadDataEx makes a working kernel at each CU_JIT_OPTIMIZATION_LEVEL from 0 "
              "to 4, of which 4 is the default.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_OPTIMIZATION_LEVEL")},
      .remark = "The default is judged by the number of registers.", .thorough = true)
{
    for (const unsigned level : {0U, 1U, 2U, 3U, 4U}) {
        variant(text("level ", level), [&] {
            const JitCompiled compiled{ptx_with_many_registers(),
                                       {{CU_JIT_OPTIMIZATION_LEVEL, level}}};
            CHECK(compiled.stored() == 7);
            if (level == 4) {
                CHECK(JitCompiled{ptx_with_many_registers(), {}}.registers() ==
                      compiled.registers());
            }
        });
    }
}

CLAIM("driver.jit.position-independent-code",
      .says = "With CU_JIT_POSITION_INDEPENDENT_CODE on or off, cuModuleLoadDataEx makes a working "
              "kernel.",
      .sources = {reference("cuModuleLoadDataEx"),
                  reference_type("CU_JIT_POSITION_INDEPENDENT_CODE")},
      .thorough = true)
{
    for (const unsigned is_on : {0U, 1U}) {
        variant(is_on == 1 ? "on" : "off", [&] {
            CHECK(JitCompiled{store_7_as_ptx(), {{CU_JIT_POSITION_INDEPENDENT_CODE, is_on}}}
                      .stored() == 7);
        });
    }
}

CLAIM("driver.jit.cache-mode",
      .says = "A kernel that cuModuleLoadDataEx compiles with CU_JIT_CACHE_OPTION_CA says that it "
              "was compiled with -dlcm=ca.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_CACHE_MODE"),
                  reference_type("CU_FUNC_ATTRIBUTE_CACHE_MODE_CA")},
      .errata = {{.kind = ErratumKind::implied,

                  .correction = "The attribute's text names only the option of ptxas. It is 0 "
                                "whichever mode the JIT was given.",
                  .seen = {{"with L1", "0"}}}},
      .thorough = true)
{
    const auto reported_with = [](CUjit_cacheMode mode) {
        return JitCompiled{store_7_as_ptx(), {{CU_JIT_CACHE_MODE, mode}}}.attribute(
            CU_FUNC_ATTRIBUTE_CACHE_MODE_CA);
    };
    variant("with L1", [&] { CHECK(reported_with(CU_JIT_CACHE_OPTION_CA) == 1); });
    variant("without L1", [&] { CHECK(reported_with(CU_JIT_CACHE_OPTION_CG) == 0); });
}

CLAIM("driver.jit.unresolved-variable",
      .says = "cuModuleLoadDataEx puts an unresolved variable at the host address that "
              "CU_JIT_GLOBAL_SYMBOL_ADDRESSES gives for its name.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_GLOBAL_SYMBOL_NAMES")},
      .needs = {toolkit <= "driver_cuda"}, .variables = one_queue(),
      .remark = "The kernel only reports the address.",
      .compiles = build_image_with_unresolved_variable, .thorough = true)
{
    require_ptx_compiler_in_driver();
    const PinnedArray<int> variable(2);
    const char* name = "elsewhere";
    void* address = variable.data() + 1;
    DriverJitOptions options{
        {CU_JIT_GLOBAL_SYMBOL_NAMES, DriverJitOptions::at(static_cast<const void*>(&name))},
        {CU_JIT_GLOBAL_SYMBOL_ADDRESSES, DriverJitOptions::at(static_cast<const void*>(&address))},
        {CU_JIT_GLOBAL_SYMBOL_COUNT, 1}};
    const std::string image = image_with_unresolved_variable();
    OwnedModule module;
    CHECK_SUCCEEDS(cuModuleLoadDataEx(module.put(), image.c_str(), options.count(), options.names(),
                                      options.values()));
    const bool is_at_the_address = stored_by_sample(sample_entry(module, "store_address")) ==
                                   static_cast<int>(driver_address(address));
    CHECK(is_at_the_address);
}

CLAIM("driver.jit.cache",
      .says = "cuModuleLoadDataEx caches one binary for the same PTX and options, and another for "
              "other options.",
      .sources = {reference("cuModuleLoadDataEx"), guide("Just-in-Time Compilation")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    const ScratchFolder cache;
    setenv("CUDA_CACHE_PATH", cache.path().c_str(), 1);
    require_ptx_compiler_in_driver();
    const std::ptrdiff_t before = binaries_in(cache);
    CHECK(JitCompiled{ptx_with_many_registers(), {}}.registers() > 40);
    CHECK(JitCompiled{ptx_with_many_registers(), {}}.stored() == 7);
    CHECK(binaries_in(cache) - before == 1);
    CHECK(JitCompiled{ptx_with_many_registers(), {{CU_JIT_MAX_REGISTERS, 40}}}.registers() <= 40);
    CHECK(binaries_in(cache) - before == 2);
}
