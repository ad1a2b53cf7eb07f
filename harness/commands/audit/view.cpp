#include "commands/audit/audit_words.hpp"

#include "commands/report/account_words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::audit {

using namespace model;

std::string headline(const Audit& audit)
{
    const std::size_t findings = count_findings(audit);
    const auto listings = static_cast<std::size_t>(std::ranges::count_if(
        audit.listings, [](const Listing& listing) { return count_findings(listing) > 0; }));
    const std::string found =
        fmt::format("{} in {}.", count_of(findings, "finding"), count_of(listings, "listing"));
    if (is_complete(audit)) {
        return is_clean(audit) ? "No findings." : found;
    }
    Account gaps = account_of(audit);
    for (Item& item : gaps) {
        item.standing = item.standing == Standing::incomplete ? Standing::unchecked : item.standing;
    }
    return fmt::format("{}The audit is incomplete: {} could not be checked.",
                       findings > 0 ? found + " " : "",
                       report::counts_of(gaps, Standing::unchecked));
}

bool is_clean(const Audit& audit)
{
    return standing_of(account_of(audit)) == Standing::fine;
}

std::vector<std::string> closing_lines(const Audit& audit)
{
    const Account account = account_of(audit);
    std::vector<std::string> lines = report::unchecked_lines(account);
    if (std::string left_out = report::left_out_sentence(account); !left_out.empty()) {
        lines.push_back(std::move(left_out));
    }
    return lines;
}

std::vector<std::string> figures_of(const Audit& audit)
{
    const auto count = [&](auto value, auto member) {
        return static_cast<std::size_t>(std::ranges::count(audit.listings, value, member));
    };
    std::vector figures{fmt::format(
        "{}: {}, {}, {} of output, {} other.", count_of(audit.listings.size(), "listing"),
        count_of(count(ListingKind::program, &Listing::kind), "program"),
        count_of(count(ListingKind::fragment, &Listing::kind), "fragment"),
        count(ListingKind::output, &Listing::kind), count(ListingKind::other, &Listing::kind))};
    for (const AuditedPage& page : audit.pages) {
        if (!page.encoding.starts_with("UTF")) {
            figures.push_back(fmt::format("{} was read as {}; --encoding names another.", page.path,
                                          page.encoding));
        }
    }
    if (audit.toolkit == none) {
        return figures;
    }
    figures.push_back(fmt::format("With nvcc {}{}: {} built as written, {} repaired, {} failed.",
                                  audit.toolkit, audit.sandboxed ? "" : " and no sandbox",
                                  count(BuildStatus::ok, &Listing::build),
                                  count(BuildStatus::repaired, &Listing::build),
                                  count(BuildStatus::failed, &Listing::build)));
    if (!audit.runs_programs) {
        return figures;
    }
    figures.push_back(fmt::format("{}: {} ran cleanly, {} did not, {} not run.",
                                  audit.gpu == none ? "With no GPU" : "On " + audit.gpu,
                                  count(RunStatus::passed, &Listing::run),
                                  count(RunStatus::failed, &Listing::run),
                                  count(RunStatus::needs_arguments, &Listing::run) +
                                      count(RunStatus::needs_gpu, &Listing::run) +
                                      count(RunStatus::needs_input, &Listing::run)));
    if (audit.gpu != none && !audit.has_sanitizer) {
        figures.emplace_back("compute-sanitizer is not installed, so races, bad accesses and leaks "
                             "were not looked for.");
    }
    return figures;
}

std::string label(const Listing& listing)
{
    if (listing.skipped) {
        return "skipped";
    }
    if (count_findings(listing) > 0) {
        return "failed";
    }
    if (!listing.unchecked.empty()) {
        return "unknown";
    }
    if (!listing.findings.empty()) {
        return "expected";
    }
    return std::string{
        listing.build && listing.run != RunStatus::needs_gpu ? name_of(*listing.build) : "not-run"};
}

std::string story_of(const Listing& listing)
{
    if (listing.skipped) {
        return "the page asks to skip it";
    }
    if (!listing.build) {
        if (listing.findings.empty()) {
            return listing.unchecked.empty() ? "not built" : listing.unchecked;
        }
        return listing.findings.front().kind == FindingKind::command ? "nvcc refuses this command"
                                                                     : "cannot be read";
    }
    constexpr std::array builds{"builds as written", "builds after a repair", "does not build"};
    constexpr std::array runs{"; runs cleanly", "; runs with findings", "; needs arguments",
                              "; needs a GPU to run", "; needs input"};
    std::string story = builds.at(static_cast<std::size_t>(*listing.build));
    if (!listing.parts.empty()) {
        story += fmt::format(", with the listing{} at {}", listing.parts.size() == 1 ? "" : "s",
                             fmt::join(listing.parts, ", "));
    }
    if (listing.run) {
        story += runs.at(static_cast<std::size_t>(*listing.run));
    } else if (listing.needs_arguments && listing.arguments.empty()) {
        story += "; needs arguments";
    }
    if (listing.output_line && listing.output_matches == true) {
        story += fmt::format("; prints what line {} shows", *listing.output_line);
    }
    return story + (listing.unchecked.empty() || listing.run == RunStatus::needs_gpu
                        ? ""
                        : "; " + listing.unchecked);
}

std::string to_string(const Finding& finding, const std::string& page)
{
    return fmt::format("{}:{}: {}{}: {}", page, finding.line, name_of(finding.kind),
                       finding.expected ? " (as the page says)" : "", finding.message);
}

bool is_examined(const Listing& listing)
{
    return listing.kind == ListingKind::program || !listing.findings.empty();
}

std::vector<HintGroup> hint_groups(const Audit& audit)
{
    std::vector<HintGroup> groups;
    std::map<std::string, std::pair<std::size_t, std::string>>
        known; // its group, and its last page
    for (const Listing& listing : audit.listings) {
        for (const Hint& hint : listing.hints) {
            const auto [entry, is_new] = known.try_emplace(hint.message, groups.size(), "");
            auto& [group, page] = entry->second;
            if (is_new) {
                groups.push_back({hint});
            }
            groups[group].places +=
                page == listing.page
                    ? fmt::format(", {}", hint.line)
                    : fmt::format("{}{}:{}", is_new ? "" : "; ", listing.page, hint.line);
            page = listing.page;
        }
    }
    return groups;
}

} // namespace cuconform::audit
