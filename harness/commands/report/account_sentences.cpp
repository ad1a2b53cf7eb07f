#include "commands/report/account_words.hpp"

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

} // namespace cuconform::report
