#include "commands/audit/audit.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

using namespace model;

struct ListingStanding {
    Standing standing{};
    std::string cause{};
};

constexpr const char* without_run = "no --run";
constexpr const char* marked_skip = "marked skip";

std::string reason_to_skip(const Listing& listing)
{
    return listing.kind == ListingKind::program && !listing.left_out.empty() ? listing.left_out
                                                                             : marked_skip;
}

bool is_examined_program(const Listing& listing)
{
    return listing.kind == ListingKind::program && !listing.skipped;
}

ListingStanding standing_of_program(const Audit& audit, const Listing& program)
{
    if (!program.build) {
        return audit.problem ? ListingStanding{Standing::incomplete, "the audit stopped short"}
                             : ListingStanding{Standing::unchecked, "it was not built"};
    }
    const bool fails_as_marked = !program.findings.empty();
    const bool is_run_left_out =
        !audit.runs_programs || (audit.leaves_out_gpu && program.run == RunStatus::needs_gpu);
    if (fails_as_marked || (program.build != BuildStatus::failed &&
                            (is_run_left_out || program.run == RunStatus::passed))) {
        return {Standing::fine};
    }
    return {Standing::unchecked, "it was not run"};
}

ListingStanding standing_of_output(const Audit& audit, const Listing& output)
{
    if (!audit.runs_programs) {
        return {Standing::left_out, without_run};
    }
    if (output.output_matches == true) {
        return {Standing::fine};
    }
    if (!output.left_out.empty()) {
        return {Standing::left_out, output.left_out};
    }
    if (output.output_matches == false) {
        return {Standing::worse, "its program prints something else"};
    }
    return {Standing::unchecked, output.program_line ? "its program did not run to a clean end"
                                                     : "no program is known to print it"};
}

ListingStanding standing_of_listing(const Audit& audit, const Listing& listing)
{
    if (listing.skipped) {
        return {Standing::left_out, reason_to_skip(listing)};
    }
    if (const auto finding = std::ranges::find(listing.findings, false, &Finding::expected);
        finding != listing.findings.end()) {
        return {Standing::worse, finding->message};
    }
    if (!listing.unchecked.empty()) {
        return {Standing::unchecked, listing.unchecked};
    }
    if (listing.kind == ListingKind::program) {
        return standing_of_program(audit, listing);
    }
    if (listing.kind == ListingKind::output) {
        return standing_of_output(audit, listing);
    }
    if (listing.kind == ListingKind::fragment) {
        return listing.program_line ? ListingStanding{Standing::fine}
                                    : ListingStanding{Standing::left_out, "in no program"};
    }
    return {Standing::left_out, "commands or other text"};
}

} // namespace

std::string place_of(const Listing& listing, int line)
{
    return listing.page + ':' + listing.cells.place(line);
}

std::size_t count_findings(const Listing& listing)
{
    return static_cast<std::size_t>(
        std::ranges::count(listing.findings, false, &Finding::expected));
}

std::size_t count_findings(const Audit& audit)
{
    std::size_t count = 0;
    for (const Listing& listing : audit.listings) {
        count += count_findings(listing);
    }
    return count;
}

Item item_of(const Audit& audit, const AuditedPage& page)
{
    bool has_listing = false;
    bool has_skipped_code = false;
    bool has_fragment = false;
    for (const Listing& listing : audit.listings) {
        if (listing.page != page.path) {
            continue;
        }
        if (is_examined_program(listing)) {
            return {Standing::fine, "page", page.path};
        }
        has_listing = true;
        has_skipped_code |= listing.skipped && listing.kind != ListingKind::output;
        has_fragment |= !listing.skipped && listing.kind == ListingKind::fragment;
    }
    // Other pages must be left to pass on, here and below.
    const bool has_other_program = std::ranges::any_of(audit.listings, is_examined_program);
    if (page.is_of_a_course && has_other_program) {
        return {Standing::left_out, "page", page.path, "no program to check"};
    }
    if (!has_listing) {
        return {Standing::unchecked, "page", page.path,
                page.format == "html"
                    ? "no listing was found; if scripts draw the page, save it from a browser"
                    : "no listing was found"};
    }
    const auto program = std::ranges::find_if(audit.listings, [&](const Listing& listing) {
        return listing.page == page.path && listing.kind == ListingKind::program;
    });
    if (program == audit.listings.end() && (has_fragment || !has_skipped_code)) {
        return {Standing::unchecked, "page", page.path, "no listing is a whole program"};
    }
    const std::string reason =
        program == audit.listings.end() ? marked_skip : reason_to_skip(*program);
    return has_other_program ? Item{Standing::left_out, "page", page.path, reason}
                             : Item{Standing::unchecked, "page", page.path,
                                    "its code is " + reason + ", and there is no other program"};
}

Item item_of(const Audit& audit, const Listing& listing)
{
    auto [standing, cause] = standing_of_listing(audit, listing);
    return {standing,
            std::string{listing.kind == ListingKind::other ? "listing" : name_of(listing.kind)},
            place_of(listing, listing.line), std::move(cause)};
}

Account account_of(const Audit& audit)
{
    Account account;
    for (const AuditedPage& page : audit.pages) {
        account.push_back(item_of(audit, page));
    }
    for (const Listing& listing : audit.listings) {
        account.push_back(item_of(audit, listing));
        const bool builds = listing.build && listing.build != BuildStatus::failed;
        if (builds && !audit.runs_programs) {
            account.push_back(
                {Standing::left_out, "run", place_of(listing, listing.line), without_run});
        } else if (listing.run == RunStatus::needs_gpu && audit.leaves_out_gpu) {
            account.push_back(
                {Standing::left_out, "run", place_of(listing, listing.line), "--no-gpu"});
        }
    }
    return account;
}

bool is_complete(const Audit& audit)
{
    const Account account = account_of(audit);
    return count_items(account, Standing::unchecked) + count_items(account, Standing::incomplete) ==
           0;
}

} // namespace cuconform::audit
