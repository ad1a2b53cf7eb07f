#include "commands/report/proof_words.hpp"

#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using Words = std::vector<std::string>;

std::string listed(const Words& words)
{
    return fmt::format("{}", fmt::join(words, ", "));
}

std::string subject_of(const Trial& trial)
{
    return (trial.function.empty() ? "the control" : trial.function) + " " + trial.change;
}

Words unseen_codes_of(const FunctionProof& function)
{
    Words unseen;
    std::ranges::copy_if(function.documented_codes, std::back_inserter(unseen),
                         [&](const std::string& code) {
                             return std::ranges::count(function.seen_codes, code) == 0;
                         });
    return unseen;
}

Words seen_codes_of(const FunctionProof& function)
{
    Words seen;
    for (const std::string& code : function.seen_codes) {
        const bool is_documented = std::ranges::count(function.documented_codes, code) > 0;
        seen.push_back(is_documented ? code : code + " (not listed)");
    }
    return seen;
}

template <class Keep>
ProofTable claims_where(const Proof& proof, const char* title, bool is_detail, Keep keep)
{
    ProofTable table{.title = title, .columns = {"Claim", "Grounds"}, .is_detail = is_detail};
    for (const ClaimProof& claim : proof.claims) {
        if (keep(claim)) {
            table.rows.push_back({claim.id, grounds_of(claim)});
        }
    }
    return table;
}

ProofTable mutants_with(const Proof& proof, Fate fate, const char* title, bool is_detail)
{
    std::map<std::string, Words> by_function;
    for (const Mutant& mutant : proof.mutants) {
        if (mutant.status == fate) {
            by_function[mutant.function].push_back(mutant.change);
        }
    }
    ProofTable table{.title = title, .columns = {"Function", "Mutants"}, .is_detail = is_detail};
    for (const auto& [function, ways] : by_function) {
        table.rows.push_back({function, listed(ways)});
    }
    return table;
}

std::vector<ProofTable> function_tables(const Proof& proof)
{
    ProofTable reached{"Functions proven or called",
                       {"Function", "Status", "Codes seen", "Documented, not seen"},
                       {},
                       true};
    ProofTable others{"Functions exempt or uncovered", {"Function", "Status"}, {}, true};
    for (const FunctionProof& function : proof.functions) {
        const std::string status{name_of(function.status)};
        if (function.status <= Coverage::called) {
            reached.rows.push_back({function.name, status, listed(seen_codes_of(function)),
                                    listed(unseen_codes_of(function))});
        } else {
            others.rows.push_back({function.name, function.reason.empty()
                                                      ? status
                                                      : status + ": " + function.reason});
        }
    }
    return {reached, others};
}

} // namespace

std::string headline(const Proof& proof)
{
    if (!proof.complete) {
        return fmt::format("The proof is incomplete{}.",
                           proof.problem ? ": " + proof.problem->cause : "");
    }
    const auto proven = std::ranges::count_if(
        proof.claims, [](const ClaimProof& claim) { return claim.proof <= ProvenBy::control; });
    const auto holding = std::ranges::count(proof.claims, Verdict::holds, &ClaimProof::verdict);
    const auto findings = static_cast<std::size_t>(std::ranges::count_if(proof.claims, is_finding));
    const Words& patterns = proof.options.patterns;
    return fmt::format("{}Proven able to fail: {} of the {} that {}.{}",
                       findings > 0 ? count_of(findings, "finding") + ". " : "", proven,
                       count_of(static_cast<std::size_t>(holding), "claim"),
                       holding == 1 ? "holds" : "hold",
                       patterns.empty() ? "" : " Only " + listed(patterns) + " was tried.");
}

bool is_clean(const Proof& proof)
{
    return proof.complete && std::ranges::none_of(proof.claims, is_finding);
}

Words figures_of(const Proof& proof)
{
    const auto claims = [&](ProvenBy by) {
        return std::ranges::count(proof.claims, by, &ClaimProof::proof);
    };
    const auto functions = [&](Coverage status) {
        return std::ranges::count(proof.functions, status, &FunctionProof::status);
    };
    const auto mutants = [&](Fate fate) {
        return std::ranges::count(proof.mutants, fate, &Mutant::status);
    };
    const auto undecided = std::ranges::count_if(
        proof.claims, [](const ClaimProof& claim) { return !is_decided(claim.verdict); });
    std::size_t documented = 0;
    std::size_t unseen = 0;
    for (const FunctionProof& function : proof.functions) {
        documented += function.documented_codes.size();
        unseen += unseen_codes_of(function).size();
    }
    return {
        fmt::format("Claims: {} proven by a mutant, {} by a control, {} unproven; {} refuted, {} "
                    "undecided or not run.",
                    claims(ProvenBy::mutant), claims(ProvenBy::control),
                    claims(ProvenBy::nothing) - undecided, claims(ProvenBy::refuted), undecided),
        fmt::format("Functions: of the {} in toolkit {}, {} proven, {} only called, {} exempt, {} "
                    "uncovered.",
                    proof.functions.size(), proof.environment.toolkit, functions(Coverage::proven),
                    functions(Coverage::called), functions(Coverage::exempt),
                    functions(Coverage::uncovered)),
        fmt::format("Return codes: {} seen of the {} that are documented, function by function.",
                    documented - unseen, documented),
        fmt::format("Mutants: {} caught, {} missed, {} retired, in {}.", mutants(Fate::caught),
                    mutants(Fate::missed), mutants(Fate::retired), format_seconds(proof.seconds))};
}

std::string grounds_of(const ClaimProof& claim)
{
    if (!claim.uncalled.empty()) {
        return "rejected: it never calls " + listed(claim.uncalled);
    }
    if (claim.verdict != Verdict::holds) {
        return fmt::format("{}: {}", name_of(claim.verdict), claim.reason);
    }
    Words caught;
    Words failed;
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

std::vector<ProofTable> tables_of(const Proof& proof)
{
    std::vector<ProofTable> tables{
        claims_where(proof, "Findings", false, is_finding),
        claims_where(proof, "Unproven claims", false,
                     [](const ClaimProof& claim) {
                         return claim.verdict == Verdict::holds && claim.proof == ProvenBy::nothing;
                     }),
        mutants_with(proof, Fate::retired, "Mutants retired for faulting the device", false),
        mutants_with(proof, Fate::missed, "Mutants that no claim caught", true),
        claims_where(proof, "Proven claims", true,
                     [](const ClaimProof& claim) { return claim.proof <= ProvenBy::control; })};
    std::ranges::move(function_tables(proof), std::back_inserter(tables));
    std::erase_if(tables, [](const ProofTable& table) { return table.rows.empty(); });
    return tables;
}

} // namespace cuconform::report
