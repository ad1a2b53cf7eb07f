#include "commands/run/lint.hpp"

#include "commands/run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace cuconform::run {
namespace {

using namespace model;

bool is_well_formed(std::string_view id)
{
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-.";
    return id.find_first_not_of(allowed) == std::string_view::npos &&
           id.find('.') != std::string_view::npos && id.find("..") == std::string_view::npos &&
           !id.starts_with('.') && !id.ends_with('.');
}

/// "13.0" for logs_since_13_0.cpp, and empty for a file that every toolkit compiles.
std::string first_toolkit_of(const std::filesystem::path& file)
{
    constexpr std::string_view mark = "_since_";
    const std::string stem = file.stem();
    const auto at = stem.rfind(mark);
    std::string version = at == std::string::npos ? "" : stem.substr(at + mark.size());
    std::ranges::replace(version, '_', '.');
    return version;
}

std::vector<std::string> mistakes_in(const Claim& claim)
{
    std::vector<std::string> mistakes;
    if (!is_well_formed(claim.id)) {
        mistakes.emplace_back(
            "an id is area.name or area.group.name, in lower case, digits and hyphens");
    }
    const std::string folder = std::filesystem::path{claim.file}.parent_path().filename();
    if (area_of(claim) != folder) {
        mistakes.push_back(fmt::format("its area is not its folder, {}", folder));
    }
    if (const Condition need{"toolkit", Relation::at_least, first_toolkit_of(claim.file)};
        !need.value.empty() && std::ranges::count(claim.needs, need) == 0) {
        mistakes.push_back(fmt::format("in this file it needs {}", to_string(need)));
    }
    if (!claim.statement.ends_with('.')) {
        mistakes.emplace_back("it needs a statement that ends with a full stop");
    }
    if (claim.shares_gpu && (claim.kind == Kind::fault || needs_whole_node(claim))) {
        mistakes.emplace_back(
            "a claim that faults, is timed or uses a second GPU cannot share the GPU");
    }
    if (claim.sources.empty()) {
        mistakes.emplace_back("it has no source");
    }
    if (std::ranges::any_of(claim.sources, &std::string::empty, &Source::section)) {
        mistakes.emplace_back("a source names no section");
    }
    for (const Source& source : claim.sources) {
        if (source.kind == SourceKind::ticket && !source.url.starts_with("https://") &&
            !source.url.starts_with("http://")) {
            mistakes.emplace_back(
                "a ticket's URL comes first, and starts with https:// or http://");
        }
    }
    for (const Erratum& erratum : claim.errata) {
        if (erratum.correction.empty() || erratum.seen.empty()) {
            mistakes.emplace_back("an erratum needs a correction, and the variants that fail");
        }
    }
    return mistakes;
}

} // namespace

std::vector<std::string> lint(const std::vector<Claim>& claims)
{
    std::vector<std::string> findings;
    std::map<std::string, const Claim*> first_with_id;
    for (const Claim& claim : claims) {
        std::vector<std::string> mistakes = mistakes_in(claim);
        if (const auto [first, is_new] = first_with_id.emplace(claim.id, &claim); !is_new) {
            mistakes.push_back(fmt::format("duplicate id, first used at {}:{}", first->second->file,
                                           first->second->line));
        }
        for (const std::string& mistake : mistakes) {
            findings.push_back(
                fmt::format("{}:{}: {}: {}", claim.file, claim.line, claim.id, mistake));
        }
    }
    return findings;
}

} // namespace cuconform::run
