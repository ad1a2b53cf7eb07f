#include "commands/audit/junit.hpp"

#include "base/view/markup.hpp"
#include "commands/audit/view.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

using namespace model;

/// Says of a test case whatever its item does.
void mark_audit_case(const Element& test, const Item& item, const std::string& details)
{
    if (item.standing == Standing::worse) {
        test.add("failure", details)
            .set("message", details.empty() ? item.cause : details.substr(0, details.find('\n')));
    } else if (item.standing != Standing::fine) {
        test.add(item.standing == Standing::left_out ? "skipped" : "error")
            .set("message", item.cause);
    }
}

void add_listing_case(const Element& suite, const Listing& listing, const Item& item)
{
    const bool is_output = listing.kind == ListingKind::output;
    const Element test = suite.add("testcase")
                             .set("classname", listing.page)
                             .set("name", fmt::format("{} at {}", is_output ? "output" : "listing",
                                                      listing.cells.words(listing.line)))
                             .set("file", listing.page)
                             .set("line", std::to_string(listing.line));
    std::string details;
    for (const Finding& finding : listing.findings) {
        details += to_string(finding, listing) + '\n' + finding.evidence;
    }
    mark_audit_case(test, item, details);
    if (is_examined(listing)) {
        test.add("system-out",
                 audit_line({}, listing) + (item.standing == Standing::worse ? "" : details));
    }
}

void count_audit_cases(const Element& element, const Account& cases)
{
    element.set("tests", std::to_string(cases.size()))
        .set("failures", std::to_string(count_items(cases, Standing::worse)))
        .set("errors", std::to_string(count_items(cases, Standing::unchecked) +
                                      count_items(cases, Standing::incomplete)))
        .set("skipped", std::to_string(count_items(cases, Standing::left_out)));
}

} // namespace

std::string audit_junit(const Audit& audit)
{
    Markup document;
    const Element suites = document.root().add("testsuites").set("name", "cuconform");
    Account all;
    for (const AuditedPage& page : audit.pages) {
        const Element suite = suites.add("testsuite").set("name", page.path);
        Account cases;
        if (const Item item = item_of(audit, page); item.standing != Standing::fine) {
            const Element test = suite.add("testcase").set("classname", page.path);
            mark_audit_case(test.set("name", "page").set("file", page.path), item, "");
            cases.push_back(item);
        }
        for (const Listing& listing : audit.listings) {
            if (listing.page != page.path) {
                continue;
            }
            const Item item = item_of(audit, listing);
            if (listing.kind == ListingKind::program || listing.kind == ListingKind::output ||
                item.standing > Standing::fine) {
                add_listing_case(suite, listing, item);
                cases.push_back(item);
            }
        }
        count_audit_cases(suite, cases);
        std::ranges::move(cases, std::back_inserter(all));
    }
    count_audit_cases(suites, all);
    return document.to_xml();
}

} // namespace cuconform::audit
