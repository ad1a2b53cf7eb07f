#include "commands/audit/audit_page.hpp"

#include "base/view/html_page.hpp"
#include "commands/audit/audit_words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

using namespace model;

void add_folded_text(const Element& parent, std::string_view title, const std::string& text)
{
    if (!text.empty()) {
        const Element fold = parent.add("details.evidence");
        fold.add("summary", title);
        fold.add("pre", text);
    }
}

void add_listing_code(const Element& parent, const Listing& listing)
{
    const Element code = parent.add("pre.listing");
    for (const ListingLine& line : listing.lines) {
        const bool is_at_fault =
            listing.file.empty() &&
            std::ranges::count(listing.findings, line.number, &Finding::line) > 0;
        const Element row = code.add(is_at_fault ? "mark" : "span");
        row.set("data-line", std::to_string(line.number)).text(line.text + '\n');
    }
}

void add_listing(const Element& section, const Listing& listing, const Item& item,
                 std::size_t number)
{
    const Element entry = section.add("details.claim").set("id", fmt::format("listing-{}", number));
    const Element summary = entry.add("summary");
    const bool is_unknown =
        item.standing == Standing::unchecked || item.standing == Standing::incomplete;
    if (is_unknown) {
        summary.add("span.badge.inconclusive", "unknown");
    } else {
        add_badge(summary, is_examined(listing) ? label(listing) : name_of(listing.kind));
    }
    summary.add("code", fmt::format("{}:{}", listing.page, listing.line));
    summary.add("span.statement", is_examined(listing)
                                      ? story_of(listing)
                                      : count_of(listing.lines.size(), "line") +
                                            (item.cause.empty() ? "" : "; " + item.cause));
    const Element body = entry.add("div.body");
    for (const Finding& finding : listing.findings) {
        body.add(finding.expected ? "p" : "p.finding", to_string(finding, listing.page));
        add_folded_text(body, "Evidence", finding.evidence);
    }
    for (const std::string& repair : listing.repairs) {
        body.add("p.instead", "Repair: " + repair);
    }
    if (!listing.flags.empty()) {
        body.add("p.faint", fmt::format("nvcc {}", fmt::join(listing.flags, " ")));
    }
    add_folded_text(body, "What it printed", listing.printed);
    add_listing_code(body, listing);
}

void add_audit_findings(const Element& main, const Audit& audit)
{
    const Element rows =
        add_table(add_section(main, "findings", "Findings"), {"Where", "Kind", "What"});
    std::size_t number = 0;
    for (const Listing& listing : audit.listings) {
        ++number;
        for (const Finding& finding : listing.findings) {
            if (!finding.expected) {
                const Element row = rows.add("tr");
                row.add("td")
                    .add("a", fmt::format("{}:{}", listing.page, finding.line))
                    .set("href", fmt::format("#listing-{}", number));
                add_badge(row.add("td.error"), name_of(finding.kind));
                row.add("td", finding.message);
            }
        }
    }
}

} // namespace

std::string audit_page(const Audit& audit)
{
    Page page{"Audit of " + (audit.pages.size() == 1 ? audit.pages.front().path
                                                     : count_of(audit.pages.size(), "page"))};
    const Element answer = page.main().add(is_clean(audit) ? "div.answer.clean" : "div.answer");
    answer.add("p.headline", headline(audit));
    if (audit.problem) {
        answer.add("p", audit.problem->cause + " " + audit.problem->fix);
    }
    answer.add("p", fmt::format("{}", fmt::join(figures_of(audit), " ")));
    for (const std::string& line : closing_lines(audit)) {
        answer.add("p", line);
    }
    const Element contents = page.main().add("nav");
    if (count_findings(audit) > 0) {
        add_audit_findings(page.main(), audit);
    }
    for (const bool are_examined : {true, false}) {
        if (std::ranges::count(audit.listings, are_examined, is_examined) == 0) {
            continue;
        }
        const Element section = are_examined ? add_section(page.main(), "programs", "Programs")
                                             : add_section(page.main(), "others", "Other listings");
        for (std::size_t at = 0; at < audit.listings.size(); ++at) {
            if (is_examined(audit.listings[at]) == are_examined) {
                add_listing(section, audit.listings[at], item_of(audit, audit.listings[at]),
                            at + 1);
            }
        }
    }
    if (const std::vector<HintGroup> groups = hint_groups(audit); !groups.empty()) {
        const Element section = add_section(page.main(), "hints", "Hints");
        for (const auto& [hint, places] : groups) {
            const Element block = section.add("div.change");
            block.add("p", hint.message);
            block.add("p.faint", places + " ").add("code", hint.claim);
        }
    }
    page.list_sections_in(contents);
    return page.finish();
}

} // namespace cuconform::audit
