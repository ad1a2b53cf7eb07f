#include "link_samples.hpp"

#include <elf.h>

namespace {

int most_threads_after(PendingLink& link, LinkInputIn from, DriverJitOptions of_input)
{
    CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_PTX, store_7_as_ptx(), from, std::move(of_input)));
    return attribute_of_sample(sample_entry(link.loaded()),
                               CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

void check_option_of_input_prevails(LinkInputIn from)
{
    PendingLink link{{{CU_JIT_MAX_THREADS_PER_BLOCK, 96}}};
    CHECK(most_threads_after(link, from, {{CU_JIT_MAX_THREADS_PER_BLOCK, 64}}) == 64);
}

void check_refuses_options_of_link(LinkInputIn from)
{
    std::array<char, 1000> log{};
    const std::uintptr_t buffer = DriverJitOptions::at(log.data());
    const auto check_refused = [&](const char* name, const DriverJitOptions& options) {
        variant(name, [&] {
            check_any_error(PendingLink{}.add(CU_JIT_INPUT_PTX, store_7_as_ptx(), from, options));
        });
    };
    check_refused("the wall time", {{CU_JIT_WALL_TIME, 0}});
    check_refused("the log of information", {{CU_JIT_INFO_LOG_BUFFER, buffer},
                                             {CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, log.size()}});
    check_refused("the log of errors", {{CU_JIT_ERROR_LOG_BUFFER, buffer},
                                        {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size()}});
    check_refused("the context's target", {{CU_JIT_TARGET_FROM_CUCONTEXT, 0}});
    check_refused("a named target",
                  {{CU_JIT_TARGET, static_cast<std::uintptr_t>(gpu_architecture())}});
}

void check_adds_debug_sections(CUjit_option option)
{
    const auto has_lines = [](DriverJitOptions options) {
        PendingLink link{std::move(options)};
        CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_PTX, store_7_as_ptx()));
        CHECK(link.stored() == 7);
        return link.cubin().find("debug_line") != std::string_view::npos;
    };
    variant("by default", [&] { CHECK(has_lines({}) == false); });
    variant("when asked", [&] { CHECK(has_lines({{option, 1}})); });
}

} // namespace

TABLE(.sources = {reference("cuLinkAddData")});
ROW("driver.link.option-of-data-prevails", check_option_of_input_prevails(LinkInputIn::memory),
    .says = "An option given to cuLinkAddData prevails over the one that the link was made with.",
    .thorough = true);
ROW("driver.link.data-refuses-options-of-link", check_refuses_options_of_link(LinkInputIn::memory),
    .says = "cuLinkAddData refuses the options for the wall time, the logs and the target.",
    .thorough = true);

TABLE(.sources = {reference("cuLinkAddFile")});
ROW("driver.link.option-of-file-prevails", check_option_of_input_prevails(LinkInputIn::file),
    .says = "An option given to cuLinkAddFile prevails over the one that the link was made with.",
    .thorough = true);
ROW("driver.link.file-refuses-options-of-link", check_refuses_options_of_link(LinkInputIn::file),
    .says = "cuLinkAddFile refuses the options for the wall time, the logs and the target.",
    .thorough = true);

TABLE(.sources = {reference("cuLinkCreate"), reference("cuLinkComplete")},
      .remark = "Judged by whether the cubin has a section of lines.", .thorough = true);
ROW("driver.jit.debug-information", check_adds_debug_sections(CU_JIT_GENERATE_DEBUG_INFO),
    .says = "The cubin from cuLinkComplete has debug information only if cuLinkCreate was given "
            "CU_JIT_GENERATE_DEBUG_INFO.",
    .sources = {reference_type("CU_JIT_GENERATE_DEBUG_INFO")});
ROW("driver.jit.line-information", check_adds_debug_sections(CU_JIT_GENERATE_LINE_INFO),
    .says = "The cubin from cuLinkComplete has line numbers if cuLinkCreate was given "
            "CU_JIT_GENERATE_LINE_INFO, and by default has none.",
    .sources = {reference_type("CU_JIT_GENERATE_LINE_INFO")});

CLAIM("driver.link.compiler-options",
      .says = "A compiler option given to cuLinkCreate applies to the PTX that cuLinkAddData adds.",
      .sources = {reference("cuLinkCreate"), reference("cuLinkAddData")}, .thorough = true)
{
    PendingLink link{{{CU_JIT_MAX_THREADS_PER_BLOCK, 96}}};
    CHECK(most_threads_after(link, LinkInputIn::memory, {}) == 96);
}

CLAIM("driver.link.other-target",
      .says = "If cuLinkCreate is given the CU_JIT_TARGET of another GPU, cuLinkComplete makes a "
              "cubin that this GPU cannot load.",
      .sources = {reference("cuLinkCreate"), reference("cuLinkComplete"),
                  reference_type("CU_JIT_TARGET")},
      .thorough = true)
{
    PendingLink link{{{CU_JIT_TARGET, gpu_architecture() / 10 == 8 ? CU_TARGET_COMPUTE_90
                                                                   : CU_TARGET_COMPUTE_80}}};
    CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_PTX, store_7_as_ptx()));
    CHECK_SUCCEEDS(link.complete());
    CHECK(link.cubin().starts_with(ELFMAG));
    if (!link.cubin().empty()) {
        OwnedModule module;
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a cubin knows its own size
        check_any_error(cuModuleLoadData(module.put(), link.cubin().data()));
    }
}

CLAIM("driver.link.no-fallback-strategy", .says = "cuLinkCreate refuses CU_JIT_FALLBACK_STRATEGY.",
      .sources = {reference("cuLinkCreate"), reference_type("CU_JIT_FALLBACK_STRATEGY")})
{
    require_ptx_compiler_in_driver();
    DriverJitOptions options{{CU_JIT_FALLBACK_STRATEGY, CU_PREFER_BINARY}};
    Owned<CUlinkState, cuLinkDestroy> state;
    check_any_error(cuLinkCreate(options.count(), options.names(), options.values(), state.put()));
}

CLAIM("driver.link.outputs-accumulate",
      .says = "The log and the wall time that cuLinkCreate was given accumulate over each "
              "cuLinkAddData, up to the end of the link.",
      .sources = {reference("cuLinkCreate"), reference("cuLinkAddData")},
      .variables = without_jit_cache(), .thorough = true)
{
    std::array<char, 8000> log{};
    PendingLink link{{{CU_JIT_INFO_LOG_BUFFER, DriverJitOptions::at(log.data())},
                      {CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, log.size()},
                      {CU_JIT_LOG_VERBOSE, 1},
                      {CU_JIT_WALL_TIME, 0}}};
    std::vector<float> times;
    const auto step = [&](CUresult result) {
        CHECK(result == CUDA_SUCCESS);
        times.push_back(link.options().output<float>(CU_JIT_WALL_TIME));
    };
    step(link.add(CU_JIT_INPUT_PTX, ptx_that_calls_seven()));
    const std::string after_first = log.data();
    step(link.add(CU_JIT_INPUT_PTX, ptx_that_defines_seven()));
    step(link.complete());
    const std::string whole = log.data();
    evidence("the log", whole);
    evidence("milliseconds", describe(times));
    variant("the log", [&] {
        CHECK(whole.starts_with(after_first));
        CHECK(find_in(whole, "store_7") == "store_7");
        CHECK(find_in(whole, "seven") == "seven");
    });
    variant("its size", [&] {
        const unsigned filled = link.options().output(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
        CHECK(filled >= whole.size());
        CHECK(filled <= whole.size() + 1);
    });
    variant("the time", [&] {
        const bool has_grown = std::ranges::is_sorted(times) && times.back() > 0;
        CHECK(has_grown);
    });
}
