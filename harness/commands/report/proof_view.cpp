#include "commands/report/proof_view.hpp"

#include "base/text/printable.hpp"
#include "commands/report/common_view.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;
using Names = std::vector<std::string>;

std::string listed(const Names& names)
{
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string subject_of(const Trial& trial)
{
    return (trial.function.empty() ? "the control" : trial.function) + " " + trial.change;
}

Names unseen_codes_of(const FunctionProof& function)
{
    Names unseen;
    std::ranges::copy_if(function.documented_codes, std::back_inserter(unseen),
                         [&](const std::string& code) {
                             return std::ranges::count(function.seen_codes, code) == 0;
                         });
    return unseen;
}

Names seen_codes_of(const FunctionProof& function)
{
    Names seen;
    for (const std::string& code : function.seen_codes) {
        const bool is_documented = std::ranges::count(function.documented_codes, code) > 0;
        seen.push_back(is_documented ? code : code + " (not listed)");
    }
    return seen;
}

Block claims_where(const Proof& proof, bool (*keep)(const ClaimProof&))
{
    Table table{{"Claim", "Why"}};
    for (const ClaimProof& claim : proof.claims) {
        if (keep(claim)) {
            table.rows.push_back({code(claim.id), reason_of(claim)});
        }
    }
    return {table};
}

Block mutants_with(const Proof& proof, MutantStatus status)
{
    std::map<std::string, Names> by_function;
    for (const auto* api : {&proof.mutants, &proof.driver_mutants}) {
        for (const Mutant& mutant : *api) {
            if (mutant.status == status) {
                by_function[mutant.function].push_back(mutant.change);
            }
        }
    }
    Table table{{"Function", "Mutants"}};
    for (const auto& [function, ways] : by_function) {
        table.rows.push_back({code(function), listed(ways)});
    }
    return {table};
}

Block function_tables(const std::string& api, const std::vector<FunctionProof>& functions)
{
    Table reached{{"Function", "Status", "Codes seen", "Documented, not seen"}};
    Table others{{"Function", "Status"}};
    for (const FunctionProof& function : functions) {
        const std::string status{name_of(function.status)};
        if (function.status <= Coverage::called) {
            reached.rows.push_back({code(function.name), status, listed(seen_codes_of(function)),
                                    listed(unseen_codes_of(function))});
        } else {
            others.rows.push_back({code(function.name), function.reason.empty()
                                                            ? status
                                                            : status + ": " + function.reason});
        }
    }
    return box("", {fold(api + " functions proven or called", {{reached}}),
                    fold(api + " functions exempt or uncovered", {{others}})});
}

bool is_proven(const ClaimProof& claim)
{
    return claim.proof <= ProvenBy::control;
}

bool is_unproven(const ClaimProof& claim)
{
    return claim.verdict == Verdict::holds && claim.proof == ProvenBy::nothing;
}

std::string proof_headline(const Proof& proof)
{
    if (!proof.complete) {
        return fmt::format("The proof is incomplete{}.",
                           proof.problem ? ": " + proof.problem->cause : "");
    }
    const auto proven = std::ranges::count_if(proof.claims, is_proven);
    const auto holding = std::ranges::count(proof.claims, Verdict::holds, &ClaimProof::verdict);
    const auto findings = static_cast<std::size_t>(std::ranges::count_if(proof.claims, is_finding));
    const Names& patterns = proof.options.patterns;
    return fmt::format("{}Proven able to fail: {} of the {} that {}.{}",
                       findings > 0 ? count_of(findings, "finding") + ". " : "", proven,
                       count_of(static_cast<std::size_t>(holding), "claim"),
                       holding == 1 ? "holds" : "hold",
                       patterns.empty() ? "" : " Only " + listed(patterns) + " was tried.");
}

Names figures_of(const Proof& proof)
{
    const auto claims = [&](ProvenBy by) {
        return std::ranges::count(proof.claims, by, &ClaimProof::proof);
    };
    const auto coverage = [&](const char* api, const std::vector<FunctionProof>& functions) {
        const auto count = [&](Coverage status) {
            return std::ranges::count(functions, status, &FunctionProof::status);
        };
        return fmt::format("{} functions: of the {} in toolkit {}, {} proven, {} only called, {} "
                           "exempt, {} uncovered.",
                           api, functions.size(), proof.environment.toolkit,
                           count(Coverage::proven), count(Coverage::called),
                           count(Coverage::exempt), count(Coverage::uncovered));
    };
    const auto mutants = [&](MutantStatus status) {
        return std::ranges::count(proof.mutants, status, &Mutant::status) +
               std::ranges::count(proof.driver_mutants, status, &Mutant::status);
    };
    const auto undecided = std::ranges::count_if(
        proof.claims, [](const ClaimProof& claim) { return !is_decided(claim.verdict); });
    std::size_t documented = 0;
    std::size_t unseen = 0;
    for (const FunctionProof& function : proof.functions) {
        documented += function.documented_codes.size();
        unseen += unseen_codes_of(function).size();
    }
    Names figures{
        fmt::format("Claims: {} proven by a mutant, {} by a control, {} unproven; {} refuted, {} "
                    "with no answer.",
                    claims(ProvenBy::mutant), claims(ProvenBy::control),
                    claims(ProvenBy::nothing) - undecided, claims(ProvenBy::refuted), undecided),
        coverage("Runtime", proof.functions),
        fmt::format("Return codes: {} seen of the {} that are documented, function by function.",
                    documented - unseen, documented),
        fmt::format("Mutants: {} caught, {} missed, {} retired, in {}.",
                    mutants(MutantStatus::caught), mutants(MutantStatus::missed),
                    mutants(MutantStatus::retired), format_seconds(proof.seconds))};
    if (!proof.driver_functions.empty()) {
        figures.push_back(coverage("Driver", proof.driver_functions));
    }
    figures.push_back(fmt::format("Made by cuconform {}, of commit {}.",
                                  proof.environment.cuconform_version,
                                  proof.environment.cuconform_commit));
    return figures;
}

Block catch_rates_section(const Proof& proof)
{
    const auto share = [](int caught, int fitted) {
        return fmt::format("{} of {} ({}%)", caught, fitted, 100 * caught / std::max(fitted, 1));
    };
    Table table{{"Mutation", "Of all functions", "Of the common ones", "Common ones missed"}};
    CatchRate all{"in all"};
    int all_missed = 0;
    for (const CatchRate& rate : proof.catch_rates) {
        const auto missed = static_cast<int>(rate.missed_common.size());
        table.rows.push_back({code(rate.change), share(rate.caught, rate.fitted),
                              share(rate.fitted_common - missed, rate.fitted_common),
                              only(Reach::pages, listed(rate.missed_common))});
        all.fitted += rate.fitted;
        all.caught += rate.caught;
        all.fitted_common += rate.fitted_common;
        all_missed += missed;
    }
    if (all.caught == 0) { // those areas were not tried
        return {};
    }
    table.rows.push_back({all.change, share(all.caught, all.fitted),
                          share(all.fitted_common - all_missed, all.fitted_common), ""});
    return section("catch-rates",
                   Text{"Faults of size, repetition, leaks and cost that a plain run catches"} +
                       only(Reach::terminal, ", of all functions and of the common ones"),
                   {{table}});
}

Answer proof_answer(const Proof& proof)
{
    const bool is_good = proof.complete && std::ranges::none_of(proof.claims, is_finding);
    Blocks notes = lines(figures_of(proof));
    notes.push_back(problem_block(proof.problem));
    return answer_of(is_good, proof_headline(proof), std::move(notes), "");
}

Blocks attention_sections(const Proof& proof)
{
    return {section("proof-findings", toned(Tone::notable, "Findings"),
                    {claims_where(proof, is_finding)}),
            section("unproven", toned(Tone::notable, "Unproven claims"),
                    {claims_where(proof, is_unproven)}),
            catch_rates_section(proof),
            section("retired", toned(Tone::notable, "Mutants retired for faulting the device"),
                    {mutants_with(proof, MutantStatus::retired)})};
}

Block lookup_tables(const Proof& proof)
{
    return section(
        "proof-in-full", "Claims, functions and mutants",
        {fold("Mutants that no claim caught", {mutants_with(proof, MutantStatus::missed)}),
         fold("Proven claims", {claims_where(proof, is_proven)}),
         function_tables("Runtime", proof.functions),
         function_tables("Driver", proof.driver_functions)});
}

} // namespace

std::string reason_of(const ClaimProof& claim)
{
    if (!claim.uncalled.empty()) {
        return "rejected: it never calls " + listed(claim.uncalled);
    }
    if (claim.verdict != Verdict::holds) {
        return fmt::format("{}: {}", name_of(claim.verdict), claim.reason);
    }
    Names caught;
    Names failed;
    for (const Trial& trial : claim.trials) {
        if (trial.result == TrialResult::caught) {
            caught.push_back(subject_of(trial));
        } else if (trial.result != TrialResult::missed) {
            failed.push_back(fmt::format("; {}: {} ({})", subject_of(trial), name_of(trial.result),
                                         trial.reason));
        }
    }
    if (!caught.empty()) {
        return "it catches " + listed(caught);
    }
    return claim.trials.empty()
               ? "it has no control, and is about no function"
               : fmt::format("nothing was caught in {}{}", count_of(claim.trials.size(), "trial"),
                             fmt::join(failed, ""));
}

std::string proof_line(const Style& style, const ClaimProof& claim)
{
    if (claim.verdict == Verdict::not_run) {
        return "";
    }
    constexpr std::array tones{Tone::good, Tone::good, Tone::faint, Tone::notable};
    const Tone tone =
        is_finding(claim) ? Tone::bad : tones.at(static_cast<std::size_t>(claim.proof));
    return fmt::format("{} {}: {}\n", paint(style, tone, fmt::format("{:8}", name_of(claim.proof))),
                       one_line(claim.id), one_line(reason_of(claim)));
}

Document document_of(const Proof& proof, const Links& links)
{
    Document document{title_of(proof.environment), proof_answer(proof), attention_sections(proof),
                      links.menu()};
    document.blocks.push_back(only(Reach::pages, lookup_tables(proof)));
    for (const ClaimProof& claim : proof.claims) {
        if (std::string link = links.to_evidence(claim.id, proof.environment); !link.empty()) {
            document.links.emplace(claim.id, std::move(link));
        }
    }
    return document;
}

Block proof_summary(const Proof& proof)
{
    return section("proof", "Proof",
                   {box("", lines(figures_of(proof)), strong(proof_headline(proof)))});
}

Block proof_section(const Proof& proof, const Links& links)
{
    const Answer answer = proof_answer(proof);
    const std::string page = links.to_proof(proof);
    return only(
        Reach::pages,
        section("proof", "Proof",
                {box(answer.tone == Tone::good ? "answer.clean" : "answer", answer.notes,
                     strong(answer.headline)),
                 box("", attention_sections(proof)),
                 only(page.empty() ? Reach::pages : Reach::markdown, lookup_tables(proof)),
                 only(Reach::html,
                      line(linked(page, page.empty() ? "" : "Each claim, function and mutant")))}));
}

} // namespace cuconform::report
