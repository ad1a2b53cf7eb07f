#include "kit/gpu/ptx_checks.hpp"

#include "kit/check.hpp"
#include "kit/compile.hpp"
#include "kit/gpu/image.hpp"
#include "kit/gpu/ptx_runner.hpp"
#include "kit/ptx/assembler.hpp"
#include "kit/ptx/findings.hpp"
#include "kit/ptx/sets.hpp"
#include "kit/ptx/writer.hpp"
#include "kit/shorthands.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

namespace cuconform::kit {
namespace {

using ptx::Route;

void require_architecture(int since)
{
    unsupported_unless(gpu_architecture() >= since, text("sm_", since, " or later"));
}

/// Without machine code for this very GPU, the driver would be the compiler.
Route route_of(PtxCompiler compiler)
{
    if (compiler == PtxCompiler::jit) {
        return Route::jit;
    }
    built_architecture_of_gpu();
    return Route::stored;
}

ptx::Findings findings_from(Route route, const std::vector<ptx::Mistake>& mistakes)
{
    const auto by = [](Route way) {
        return [way](const std::vector<ptx::Chain>& chains) { return mistakes_in(chains, way); };
    };
    if (route == Route::jit) {
        int version = 0;
        MUST(cudaDriverGetVersion(&version));
        const ptx::LiveCompiler jit{by(Route::jit), by(Route::plain_jit)};
        return findings_in(mistakes, version, &jit);
    }
    const ptx::Findings unstudied = findings_in(mistakes, CUDA_VERSION, nullptr);
    const ptx::LiveCompiler ptxas{by(Route::ptxas), by(Route::plain_ptxas)};
    return unstudied.unexplained > 0 && ptx::has_ptxas()
               ? findings_in(mistakes, CUDA_VERSION, &ptxas)
               : unstudied;
}

void check_no_new_family(const std::vector<ptx::Chain>& chains, Route route)
{
    const bool has_right_model = true;
    const bool has_true_results = true;
    const ptx::Sabotage sabotage{!CONTROL(has_right_model, false),
                                 !CONTROL(has_true_results, false)};
    const ptx::Findings findings = findings_from(route, mistakes_in(chains, route, sabotage));
    for (const auto& [shortest, count, note] : findings.families) {
        evidence(text(instructions_of(shortest.chain), " gives ", ptx::hexadecimal(shortest.seen),
                      ", not ", ptx::hexadecimal(shortest.expected), " (", note,
                      "; chains: ", count, ")"),
                 reproducer_of(program_of(shortest), gpu_architecture()));
    }
    std::string set_aside;
    for (const auto& [family, count] : findings.set_aside) {
        set_aside += text(family, ": ", count, "\n");
    }
    if (!set_aside.empty()) {
        evidence(text("of ", chains.size(), " chains, these wrong ones are of known families"),
                 set_aside);
    }
    detail::check_code("wrong chains of no known family", text(findings.unexplained), "0");
}

/// Every pair takes 13 s and 4.5 MB for each architecture, which a build for all cannot spare.
bool is_stored(ChainSet set)
{
    return set == ChainSet::quick ||
           (set == ChainSet::every_pair && built_architectures().size() <= 3);
}

void assemble_all(const std::vector<ptx::Chain>& chains, int architecture)
{
    for (const auto part : ptx::in_modules(chains)) {
        ptx::stored_cubin(module_of(part, architecture), architecture);
    }
}

ptx::Program example_program(const PtxExample& example)
{
    return {.lines = {".reg .b16 h<4>; .reg .b32 x, y, result, r<4>; .reg .b64 d<4>; .reg .pred p;",
                      "ld.global.b32 x, [%0+8]; ld.global.b32 y, [%0+16];", example.code,
                      "st.global.b32 [%0], result;"},
            .memory = {~example.result, example.x, example.y}, // a lost store is wrong too
            .expected = example.result};
}

} // namespace

void check_instruction(const std::string& row_name)
{
    const ptx::Row& row = ptx::row_named(row_name);
    require_architecture(row.forms.front()->since);
    check_no_new_family(chains_of(row, PtxCompiler::ptxas), route_of(PtxCompiler::ptxas));
}

void assemble_instructions()
{
    for (const int architecture : built_architectures()) {
        for (const ptx::Row& row : ptx::rows_for(architecture)) {
            assemble_all(chains_of(row, PtxCompiler::ptxas), architecture);
        }
    }
}

void check_instructions_in_jit()
{
    std::vector<ptx::Chain> chains;
    for (const ptx::Row& row : ptx::rows_for(gpu_architecture())) {
        std::ranges::move(chains_of(row, PtxCompiler::jit), std::back_inserter(chains));
    }
    check_no_new_family(chains, Route::jit);
}

void check_chains(PtxCompiler compiler, ChainSet set)
{
    Route route = route_of(compiler);
    if (route == Route::stored && !is_stored(set)) {
        unsupported_unless(ptx::has_ptxas(), "this toolkit's ptxas on PATH");
        route = Route::ptxas;
    }
    check_no_new_family(ptx::chains_of(set, compiler, gpu_architecture()), route);
}

void assemble_chains()
{
    for (const int architecture : built_architectures()) {
        for (const ChainSet set : {ChainSet::quick, ChainSet::every_pair}) {
            if (is_stored(set)) {
                assemble_all(ptx::chains_of(set, PtxCompiler::ptxas, architecture), architecture);
            }
        }
    }
}

void check_example(PtxCompiler compiler, const PtxExample& example)
{
    require_architecture(example.since);
    const ptx::Program program = example_program(example);
    const ptx::Bits result = result_of(program, route_of(compiler));
    if (result != program.expected) {
        evidence("wrong.cu", reproducer_of(program, gpu_architecture()));
    }
    detail::check_code("result", ptx::hexadecimal(CONTROL(result, result ^ 1)),
                       ptx::hexadecimal(program.expected));
}

void assemble_example(const PtxExample& example)
{
    for (const int architecture : built_architectures()) {
        if (architecture >= example.since) {
            ptx::stored_cubin(module_of(example_program(example), architecture), architecture);
        }
    }
}

} // namespace cuconform::kit
