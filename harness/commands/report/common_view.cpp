#include "commands/report/common_view.hpp"

#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

/// By kind and cause. A claim that several GPUs share is named once.
using NamesByCause = std::map<std::pair<std::string, std::string>, std::set<std::string>>;

NamesByCause names_by_cause(const Account& account, Standing standing)
{
    NamesByCause groups;
    for (const Item& item : account) {
        if (item.standing == standing) {
            groups[{item.kind, item.cause}].insert(item.name);
        }
    }
    return groups;
}

} // namespace

std::vector<std::string> unchecked_lines(const Account& account)
{
    std::vector<std::string> lines;
    for (const Standing standing : {Standing::incomplete, Standing::unchecked}) {
        for (const auto& [key, names] : names_by_cause(account, standing)) {
            const auto& [kind, cause] = key;
            lines.push_back(fmt::format("Not checked: {} ({}): {}.", count_of(names.size(), kind),
                                        some_of({names.begin(), names.end()}), cause));
        }
    }
    return lines;
}

std::string left_out_sentence(const Account& account, std::vector<std::string> parts)
{
    for (const auto& [key, names] : names_by_cause(account, Standing::left_out)) {
        parts.push_back(fmt::format("{} ({})", count_of(names.size(), key.first), key.second));
    }
    return parts.empty() ? "" : fmt::format("Left out: {}.", fmt::join(parts, "; "));
}

std::string counts_of(const Account& account, Standing standing)
{
    std::map<std::string, std::set<std::string>> by_kind;
    for (auto& [key, names] : names_by_cause(account, standing)) {
        by_kind[key.first].merge(names);
    }
    std::vector<std::string> parts;
    parts.reserve(by_kind.size());
    for (const auto& [kind, names] : by_kind) {
        parts.push_back(count_of(names.size(), kind));
    }
    return fmt::format("{}", fmt::join(parts, " and "));
}

std::string shortfall_of(const Account& account)
{
    std::vector<std::string> parts;
    for (const auto& [standing, title] : {std::pair{Standing::incomplete, "Incomplete"},
                                          {Standing::worse, "Worse"},
                                          {Standing::unchecked, "Not checked"}}) {
        if (const std::string counts = counts_of(account, standing); !counts.empty()) {
            parts.push_back(fmt::format("{}: {}.", title, counts));
        }
    }
    return fmt::format("{}", fmt::join(parts, " "));
}

std::string some_of(const std::vector<std::string>& names)
{
    constexpr std::size_t most_shown = 3;
    const auto shown = std::span{names}.first(std::min(names.size(), most_shown));
    return fmt::format(
        "{}{}", fmt::join(shown, ", "),
        names.size() > most_shown ? fmt::format(" and {} more", names.size() - most_shown) : "");
}

Answer answer_of(bool is_good, std::string headline, Blocks notes, std::string left_out)
{
    if (is_good) {
        return {std::move(headline), Tone::good, std::move(notes), std::move(left_out)};
    }
    notes.push_back(prose(std::move(left_out)));
    return {std::move(headline), Tone::bad, std::move(notes)};
}

Block problem_block(const std::optional<Problem>& problem)
{
    if (!problem) {
        return {};
    }
    return box("", {box("", {prose(problem->cause)}, toned(Tone::bad, "Cause")),
                    box("", {prose(problem->fix)}, strong(problem->fix.empty() ? "" : "Fix"))});
}

Block facts_table(const Environment& environment)
{
    Table table;
    for (const auto& [name, value] : facts_of(environment)) {
        table.rows.push_back({name, value});
    }
    return {table};
}

Block legend()
{
    const Table terms{
        {"Term", "Meaning"},
        {{"claim", "A sentence about CUDA from a cited text, with an experiment that tests it."},
         {"variant", "One input or configuration on which that experiment is tried."},
         {badge("holds"), "The experiment agrees with the claim."},
         {badge("refuted"), "It contradicts the claim, in at least one variant."},
         {badge("unsupported"), "This GPU, driver or toolkit lacks something that it needs."},
         {badge("inconclusive"), "It ran, and could not tell."},
         {badge("error"), "It crashed, hung or could not be set up."},
         {badge("not-run"), "It was left out, or never reached."},
         {"erratum", "A record that a claim is known to be wrong, and of what is true instead. "
                     "A refutation that matches it is expected."},
         {"baseline", "An accepted run, with which later runs are compared."}}};
    return only(Reach::pages, fold("How to read this", {box("terms", {{terms}})}));
}

} // namespace cuconform::report
