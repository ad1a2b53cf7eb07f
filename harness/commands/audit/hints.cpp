#include "commands/audit/hints.hpp"

#include "model/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {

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
        if (erratum != claim.errata.end()) {
            hints.push_back({.line = listing.block.lines.at(calls.at(*called)).number,
                             .message = fmt::format("{}: {}", *called, erratum->correction),
                             .claim = claim.id});
        }
    }
    return hints;
}

} // namespace cuconform::audit
