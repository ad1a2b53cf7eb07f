#include "kit/ptx/families.hpp"
#include "kit/ptx/findings.hpp"
#include "kit/ptx/generator.hpp"
#include "kit/ptx/sets.hpp"
#include "kit/ptx/writer.hpp"
#include "support/records.hpp"

#include <algorithm>
#include <set>

namespace cuconform::tests {
namespace {

namespace ptx = kit::ptx;
using ptx::Chain;
using ptx::Mistake;

constexpr ptx::Operand first_input{ptx::From::input, 0};
constexpr ptx::Operand second_input{ptx::From::input, 1};
constexpr ptx::Operand first_result{ptx::From::step, 0};
constexpr ptx::Operand second_result{ptx::From::step, 1};

ptx::Operand fixed(ptx::Bits value)
{
    return {ptx::From::constant, value};
}

ptx::Step step_of(const std::string& form, std::vector<ptx::Operand> operands)
{
    return {&ptx::form_named(form), std::move(operands)};
}

std::vector<ptx::Bits> right_results(const Chain& chain)
{
    std::vector<ptx::Bits> results;
    for (const auto result : expected_results(chain)) {
        results.push_back(result.value_or(0));
    }
    return results;
}

/// Stands for a compiler that takes a popc after an xor for a clz.
std::vector<Mistake> with_a_bad_rewrite(const std::vector<Chain>& chains)
{
    std::vector<Mistake> mistakes;
    for (const Chain& chain : chains) {
        Chain compiled = chain;
        for (ptx::Step& step : compiled) {
            const auto [from, index] = step.operands.front();
            if (step.form->name == "popc.b32" && from == ptx::From::step &&
                chain[index].form->row == "xor") {
                step.form = &ptx::form_named("clz.b32");
            }
        }
        if (const auto mistake = mistake_in(chain, right_results(compiled))) {
            mistakes.push_back(*mistake);
        }
    }
    return mistakes;
}

TEST_CASE("a wrong result in any one thread is a mistake, but another NaN is none")
{
    const Chain sum{step_of("add.rn.f32", {first_input, second_input})};
    std::vector<ptx::Bits> results = right_results(sum);
    std::ranges::replace(results, 0x7fc00000, 0x7fffffff);
    CHECK_FALSE(mistake_in(sum, results).has_value());
    results.back() ^= 1;
    CHECK(mistake_in(sum, results).value_or(Mistake{}).thread == ptx::threads - 1);
}

TEST_CASE("what a 16-bit result overflows into is judged only where it is stored")
{
    const ptx::Step overflow = step_of("add.u16", {fixed(0xffff), fixed(2)});
    CHECK(ptx::expected_results({overflow}).front() == 1U);
    CHECK_FALSE(ptx::expected_results({overflow, step_of("cvt.u32.u16", {first_result})})
                    .front()
                    .has_value());
}

TEST_CASE("wrong chains shrink to their shortest form, and those alike are one family")
{
    const std::vector<Mistake> mistakes = with_a_bad_rewrite(
        {{step_of("xor.b32", {first_input, fixed(5)}), step_of("popc.b32", {first_result}),
          step_of("add.u32", {second_result, fixed(1)})},
         {step_of("not.b32", {first_input}), step_of("xor.b32", {first_result, second_input}),
          step_of("popc.b32", {second_result})},
         {step_of("popc.b32", {first_input})}});
    const ptx::LiveCompiler live{with_a_bad_rewrite,
                                 [](const auto&) { return std::vector<Mistake>{}; }};
    const ptx::Findings findings = findings_in(mistakes, 13000, &live);
    CHECK(findings.unexplained == 2);
    REQUIRE(findings.families.size() == 1);
    CHECK(code_of(findings.families[0].shortest.chain) ==
          "xor.b32 r1, b32_0, b32_0; popc.b32 r2, r1;");
    CHECK(findings.families[0].chains == 2);
    CHECK(findings.families[0].note == "right without optimization");

    const std::string program = reproducer_of(program_of(findings.families[0].shortest), 90);
    CHECK(std::ranges::count(program, '\n') <= 13);
    CHECK_HAS(program, "return v[0] != 0; }");
    CHECK_HAS(findings_in(mistakes, 13000, nullptr).families.at(1).note, "not shrunk");
}

TEST_CASE("a known family is set aside only for the compilers that have it")
{
    const Chain packed{step_of("add.s16x2", {first_input, fixed(255)}),
                       step_of("cvt.u16.u32", {first_result})};
    CHECK(ptx::findings_in({{packed}}, 13000, nullptr).set_aside.at("packed-add") == 1);
    CHECK(ptx::findings_in({{packed}}, 13010, nullptr).unexplained == 1);

    const Chain clamped{step_of("cvt.sat.s16.s32", {first_input}),
                        step_of("cvt.u32.u16", {first_result})};
    CHECK(family_of(clamped, 13000) == nullptr);
    CHECK(family_of(clamped, 13010) == &ptx::family_named("saturated-half"));

    const ptx::Step folded = step_of("add.u32", {fixed(30), fixed(10)});
    CHECK(ptx::family_of({folded, step_of("bfe.s32", {first_input, first_result, fixed(8)})},
                         13000) != nullptr);
    CHECK(ptx::family_of({step_of("bfe.s32", {first_input, fixed(31), fixed(8)})}, 13000) ==
          nullptr);
}

TEST_CASE("a family is known by what feeds its instruction")
{
    const ptx::Step half = step_of("cvt.rp.f16.f32", {first_input});
    const ptx::Step negation = step_of("neg.s16", {first_result});
    CHECK(ptx::family_of({half, negation}, 13000) == &ptx::family_named("negated-float"));
    CHECK(ptx::family_of({step_of("not.b16", {first_input}), negation}, 13000) == nullptr);
    const auto lesser = step_of("min.f32", {first_result, first_input});
    CHECK(ptx::family_of({step_of("add.sat.s32", {first_input, first_input}), lesser}, 13000) ==
          &ptx::family_named("clamped-float"));
    CHECK(ptx::family_of({step_of("add.s32", {first_input, first_input}), lesser}, 13000) ==
          nullptr);
    CHECK(ptx::family_of({step_of("min.u16", {fixed(0x81), first_input}),
                          step_of("setp.eq.u16", {fixed(0x81), first_result})},
                         13000) == &ptx::family_named("compared-min"));
}

TEST_CASE("the known families leave nine in ten chains open to the search")
{
    const std::vector<Chain> chains =
        ptx::chains_of(kit::ChainSet::quick, kit::PtxCompiler::jit, 90);
    const auto hidden = std::ranges::count_if(
        chains, [](const Chain& chain) { return family_of(chain, 13000) != nullptr; });
    CHECK(static_cast<std::size_t>(hidden) < chains.size() / 10);
}

TEST_CASE("every pair of rows has a chain, and a seed always gives the same ones")
{
    const std::vector<ptx::Row> rows = ptx::rows_for(70);
    std::set<std::pair<std::string, std::string>> pairs;
    for (const Chain& chain : every_pair(rows, 1)) {
        pairs.emplace(chain.front().form->row, chain.back().form->row);
    }
    CHECK(pairs.size() == rows.size() * rows.size());
    CHECK(random_chains(rows, 7, 200) == random_chains(rows, 7, 200));
    CHECK(random_chains(rows, 7, 200) != random_chains(rows, 8, 200));
}

TEST_CASE("generated code has no branch, and no address that a chain computed")
{
    std::vector<Chain> chains = ptx::chains_of(kit::ChainSet::quick, kit::PtxCompiler::jit, 90);
    for (const ptx::Row& row : ptx::rows_for(90)) {
        std::ranges::move(chains_of(row, kit::PtxCompiler::jit), std::back_inserter(chains));
    }
    for (const auto part : ptx::in_modules(chains)) {
        const std::string module = module_of(part, 90);
        CHECK_LACKS(module, "bra ");
        CHECK_LACKS(module, "call ");
        std::set<std::string> bases;
        for (auto at = module.find('['); at != std::string::npos; at = module.find('[', at + 1)) {
            bases.insert(module.substr(at + 1, module.find_first_of("+]", at) - at - 1));
        }
        CHECK(bases == std::set<std::string>{"in", "inputs", "out", "outputs"});
    }
}

} // namespace
} // namespace cuconform::tests
