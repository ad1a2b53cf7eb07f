#include "commands/diff/contrast.hpp"

#include "commands/diff/diff.hpp"
#include "commands/report/common_view.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

const Report& nearest_reference(const Runs& references, const Environment& here)
{
    std::vector<const Report*> candidates;
    for (const Report& outline : references.outlines()) {
        candidates.push_back(&outline);
    }
    for (const auto field : {&Environment::architecture, &Environment::gpu}) {
        const auto differs = [&](const Report* each) {
            return each->environment.*field != here.*field;
        };
        if (!std::ranges::all_of(candidates, differs)) {
            std::erase_if(candidates, differs);
        }
    }
    return *nearest_to(here, candidates, references);
}

/// Empty for a change that says nothing of the node.
std::string_view way_of(const Change& change)
{
    if (change.kind == ChangeKind::timing || change.kind == ChangeKind::edited ||
        change.was == Verdict::not_run || change.is == Verdict::not_run) {
        return "";
    }
    if (change.is == Verdict::unsupported || change.was == Verdict::unsupported) {
        return change.is == Verdict::unsupported ? "supported only there" : "supported only here";
    }
    if (change.kind == ChangeKind::regression || change.kind == ChangeKind::fix) {
        return change.kind == ChangeKind::regression ? "worse here" : "better here";
    }
    return change.kind == ChangeKind::observation || change.kind == ChangeKind::failure
               ? "with other values"
               : "";
}

} // namespace

std::string contrast(Runs& references, const Report& run)
{
    const Report& reference = references.in_full(nearest_reference(references, run.environment));
    std::map<std::string_view, std::vector<std::string>, std::greater<>>
        ids; // the worse come first
    std::set<std::string> counted;
    const Diff found = diff({&reference, &run}, false);
    for (const Change& change : found.changes) {
        if (const std::string_view way = way_of(change);
            !way.empty() && counted.insert(change.id).second) {
            ids[way].push_back(change.id);
        }
    }
    std::vector<std::string> parts;
    parts.reserve(ids.size());
    for (const auto& [way, those] : ids) {
        parts.push_back(
            fmt::format("{} {}{}", count_of(those.size(), "claim"), way,
                        way == "worse here" ? " (" + report::some_of(those) + ")" : ""));
    }
    return fmt::format(
        "Against the nearest reference run ({}): {}.", title_of(reference.environment),
        parts.empty() ? fmt::format("no answer differs in {}",
                                    count_of(static_cast<std::size_t>(found.compared), "claim"))
                      : fmt::format("{}", fmt::join(parts, ", ")));
}

} // namespace cuconform::diff
