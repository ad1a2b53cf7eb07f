#include "commands/audit/hints.hpp"

#include "base/os/pattern.hpp"
#include "commands/audit/page/tokens.hpp"
#include "model/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

/// The codes, flags and other functions that say which use of its functions a claim is about.
Strings particulars_of(const model::Claim& claim)
{
    static const os::Pattern of_cuda{"^(cu(da)?[A-Z]|CU(DA)?_)"};
    Strings names;
    for (const page::Token& token : page::tokens_of(claim.statement)) {
        const std::string name{token.text};
        if (of_cuda.is_in(name) && !is_one_of(name, "cudaSuccess CUDA_SUCCESS") &&
            std::ranges::count(claim.functions, name) == 0) {
            names.push_back(name);
        }
    }
    return names;
}

/// Most errata are about a rare use of a common call, so to call the function is not enough.
bool bears_on(const page::Outline& code, const model::Claim& claim, const model::Erratum& erratum)
{
    if (const Strings particulars = particulars_of(claim); !particulars.empty()) {
        return std::ranges::all_of(particulars, [&](const std::string& name) {
            return std::ranges::any_of(
                code.items, [&](const page::Item& item) { return item.uses.contains(name); });
        });
    }
    // cudaMemcpy3D stands for cudaMemcpy3DAsync, and the reverse.
    const auto is_called = [&](const std::string& function) {
        return std::ranges::any_of(claim.functions, [&](const std::string& form) {
            return (form.starts_with(function) || function.starts_with(form)) &&
                   code.calls.contains(form);
        });
    };
    return erratum.kind == model::ErratumKind::fault &&
           std::ranges::all_of(claim.functions, is_called);
}

} // namespace

std::vector<Hint> hints_for(const page::Listing& listing, const std::vector<model::Claim>& claims,
                            const model::Environment& environment)
{
    const auto& calls = listing.outline.calls;
    std::vector<Hint> hints;
    for (const model::Claim& claim : claims) {
        const auto called = std::ranges::find_if(
            claim.functions, [&](const std::string& name) { return calls.contains(name); });
        if (called == claim.functions.end()) {
            continue;
        }
        const auto erratum = std::ranges::find_if(claim.errata, [&](const model::Erratum& one) {
            return !model::first_unmet(one.when, environment);
        });
        if (erratum != claim.errata.end() && bears_on(listing.outline, claim, *erratum)) {
            hints.push_back({.line = listing.block.lines.at(calls.at(*called)).number,
                             .message = fmt::format("{}: {}", *called, erratum->correction),
                             .claim = claim.id});
        }
    }
    return hints;
}

} // namespace cuconform::audit
