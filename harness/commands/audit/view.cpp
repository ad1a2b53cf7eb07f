#include "commands/audit/view.hpp"

#include "base/text/printable.hpp"
#include "base/view/html.hpp"
#include "commands/report/common_view.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

using namespace model;
using namespace view;

std::string headline(const Audit& audit)
{
    const std::size_t findings = count_findings(audit);
    const auto listings = static_cast<std::size_t>(std::ranges::count_if(
        audit.listings, [](const Listing& listing) { return count_findings(listing) > 0; }));
    const std::string found =
        fmt::format("{} in {}.", count_of(findings, "finding"), count_of(listings, "listing"));
    if (is_complete(audit)) {
        return standing_of(account_of(audit)) == Standing::fine ? "No findings." : found;
    }
    Account gaps = account_of(audit);
    for (Item& item : gaps) {
        item.standing = item.standing == Standing::incomplete ? Standing::unchecked : item.standing;
    }
    return fmt::format("{}The audit is incomplete: {} could not be checked.",
                       findings > 0 ? found + " " : "",
                       report::counts_of(gaps, Standing::unchecked));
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

/// "builds as written with the listings at 43, 69; runs; prints what line 157 shows"
std::string story_of(const Listing& listing)
{
    if (listing.skipped) {
        return listing.left_out.empty() ? "the page asks to skip it" : "it is " + listing.left_out;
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
        std::vector<std::string> parts;
        std::ranges::transform(listing.parts, std::back_inserter(parts),
                               [&](int line) { return listing.cells.place(line); });
        story += fmt::format(", with the listing{} at {}", parts.size() == 1 ? "" : "s",
                             fmt::join(parts, ", "));
    }
    if (listing.run) {
        story += runs.at(static_cast<std::size_t>(*listing.run));
    } else if (listing.needs_arguments && listing.arguments.empty()) {
        story += "; needs arguments";
    }
    if (listing.output_line && listing.output_matches == true) {
        story += fmt::format("; prints what {} shows", listing.cells.words(*listing.output_line));
    }
    return story + (listing.unchecked.empty() || listing.run == RunStatus::needs_gpu
                        ? ""
                        : "; " + listing.unchecked);
}

std::string dropped_flags_of(const Listing& listing)
{
    return fmt::format("dropped from its command: {}", fmt::join(listing.dropped_flags, " "));
}

struct HintGroup {
    Hint hint{};
    std::string places{}; ///< "a.md:12, 40; b.md:7"
};

/// Each hint once, however many listings it bears on.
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
            groups[group].places += page == listing.page
                                        ? ", " + listing.cells.place(hint.line)
                                        : (is_new ? "" : "; ") + place_of(listing, hint.line);
            page = listing.page;
        }
    }
    return groups;
}

void add_listing_code(const Element& parent, const Listing& listing)
{
    const Element code = parent.add("pre.listing");
    for (const ListingLine& line : listing.lines) {
        const bool is_at_fault =
            listing.file.empty() &&
            std::ranges::count(listing.findings, line.number, &Finding::line) > 0;
        const Element row = code.add(is_at_fault ? "mark" : "span");
        row.set("data-line", std::to_string(listing.cells.within_cell(line.number)))
            .text(line.text + '\n');
    }
}

void add_listing(const Element& parent, const Listing& listing, const Item& item,
                 std::size_t number)
{
    const Element entry = parent.add("details.claim").set("id", fmt::format("listing-{}", number));
    const Element summary = entry.add("summary");
    const bool is_unknown =
        item.standing == Standing::unchecked || item.standing == Standing::incomplete;
    if (is_unknown) {
        summary.add("span.badge.inconclusive", "unknown");
    } else {
        add_badge(summary, is_examined(listing) ? label(listing) : name_of(listing.kind));
    }
    summary.add("code", place_of(listing, listing.line));
    summary.add("span.statement", is_examined(listing)
                                      ? story_of(listing)
                                      : count_of(listing.lines.size(), "line") +
                                            (item.cause.empty() ? "" : "; " + item.cause));
    const Element body = entry.add("div.body");
    Blocks blocks;
    for (const Finding& finding : listing.findings) {
        blocks.push_back(
            line(toned(finding.expected ? Tone::plain : Tone::bad, to_string(finding, listing))));
        blocks.push_back(fold("Evidence", {{Verbatim{finding.evidence}}}));
    }
    for (const std::string& repair : listing.repairs) {
        blocks.push_back(box("instead", {line("Repair: " + repair)}));
    }
    if (!listing.flags.empty()) {
        blocks.push_back(
            line(toned(Tone::faint, fmt::format("nvcc {}", fmt::join(listing.flags, " ")))));
    }
    if (!listing.dropped_flags.empty()) {
        blocks.push_back(line(toned(Tone::faint, dropped_flags_of(listing))));
    }
    blocks.push_back(fold("What it printed", {{Verbatim{listing.printed}}}));
    add_blocks(body, blocks);
    add_listing_code(body, listing);
}

Blocks listing_entries(const Audit& audit, bool are_examined)
{
    Blocks entries;
    for (std::size_t at = 0; at < audit.listings.size(); ++at) {
        if (is_examined(audit.listings[at]) == are_examined) {
            entries.push_back(drawing([&audit, at](const Element& parent) {
                add_listing(parent, audit.listings[at], item_of(audit, audit.listings[at]), at + 1);
            }));
        }
    }
    return entries;
}

/// On the terminal each starts a line, where editors and CI logs know to link it.
Block findings_section(const Audit& audit)
{
    Table table{{"Where", "Kind", "What"}};
    std::string as_lines;
    std::size_t number = 0;
    for (const Listing& listing : audit.listings) {
        const std::string anchor = fmt::format("#listing-{}", ++number);
        for (const Finding& finding : listing.findings) {
            // One fault of a header is a finding of each program that includes it.
            const std::string text = one_line(to_string(finding, listing)) + '\n';
            as_lines += as_lines.ends_with(text) ? "" : text;
            if (!finding.expected) {
                table.rows.push_back({linked(anchor, place_of(listing, finding.line)),
                                      toned(Tone::bad, badge(name_of(finding.kind))),
                                      finding.message});
            }
        }
    }
    return section("findings", toned(Tone::bad, "Findings"),
                   {{table, Reach::pages}, {Verbatim{as_lines}, Reach::terminal}});
}

Block hints_section(const Audit& audit)
{
    Blocks hints;
    for (const auto& [hint, places] : hint_groups(audit)) {
        hints.push_back(
            box("change", {prose(hint.message)},
                toned(Tone::faint, places + (hint.claim.empty() ? "" : " (" + hint.claim + ")"))));
    }
    return section("hints", toned(Tone::notable, "Hints, which are not findings"),
                   std::move(hints));
}

} // namespace

bool is_examined(const Listing& listing)
{
    return listing.kind == ListingKind::program || !listing.findings.empty();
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

std::string to_string(const Finding& finding, const Listing& listing)
{
    return fmt::format("{}: {}{}: {}", place_of(listing, finding.line), name_of(finding.kind),
                       finding.expected ? " (as the page says)" : "", finding.message);
}

std::string audit_line(const Style& style, const Listing& listing)
{
    const std::string word = label(listing);
    const std::map<std::string, Tone> tones{{"ok", Tone::good}, {"failed", Tone::bad}};
    std::string text =
        fmt::format("{} {}: {}\n",
                    paint(style, tones.contains(word) ? tones.at(word) : Tone::notable,
                          fmt::format("{:8}", word)),
                    one_line(place_of(listing, listing.line)), story_of(listing));
    for (const std::string& repair : listing.repairs) {
        text += fmt::format("           {}\n", one_line(repair));
    }
    if (!listing.dropped_flags.empty()) {
        text += fmt::format("           {}\n", one_line(dropped_flags_of(listing)));
    }
    return text;
}

Document document_of(const Audit& audit)
{
    const Account account = account_of(audit);
    return {"Audit of " + (audit.pages.size() == 1 ? audit.pages.front().path
                                                   : count_of(audit.pages.size(), "page")),
            {headline(audit),
             standing_of(account) == Standing::fine ? Tone::good : Tone::bad,
             {box("", lines(figures_of(audit))), report::problem_block(audit.problem),
              box("", lines(report::unchecked_lines(account))),
              line(report::left_out_sentence(account))}},
            {only(Reach::terminal, hints_section(audit)), // so that the findings stay on screen
             findings_section(audit), section("programs", "Programs", listing_entries(audit, true)),
             section("others", "Other listings", listing_entries(audit, false)),
             only(Reach::pages, hints_section(audit))}};
}

} // namespace cuconform::audit
