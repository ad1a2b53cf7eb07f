#include "model/report.hpp"

#include "model/doubt.hpp"
#include "model/timings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cuconform::model {
namespace {

Item item_of(const Result& result, const Options& options)
{
    const auto item = [&](Standing standing, std::string cause = "") {
        return Item{standing, "claim", result.claim.id, std::move(cause)};
    };
    const Outcome& outcome = result.outcome;
    if (!result.expected) {
        return item(Standing::worse, label(result));
    }
    if (!result.waiver.empty()) {
        return is_decided(outcome.verdict) ? item(Standing::fine)
                                           : item(Standing::left_out, "waived");
    }
    if (std::string doubt = doubt_in(result.claim, outcome); !doubt.empty()) {
        return item(Standing::unchecked, std::move(doubt));
    }
    if (outcome.verdict == Verdict::unsupported) {
        return item(Standing::left_out, "unsupported here");
    }
    if (is_decided(outcome.verdict) || outcome.verdict == Verdict::inconclusive) {
        return item(Standing::fine);
    }
    std::string flag = result.planned ? "" : flag_against(options, result.claim);
    return flag.empty() ? item(Standing::unchecked, "the run did not get that far")
                        : item(Standing::left_out, std::move(flag));
}

} // namespace

std::string digest_of_code(const Result& result)
{
    if (!result.code_digest.empty()) {
        return result.code_digest;
    }
    std::uint32_t hash = 0x811c9dc5; // FNV-1a: std::hash may differ between builds
    // The calls that those areas repeat are listed in the kit, and are as much their code.
    const std::string calls = records_costs(result.claim)
                                  ? fmt::format("{}", fmt::join(result.claim.functions, " "))
                                  : "";
    for (const char byte : result.claim.code + calls) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x01000193U;
    }
    return fmt::format("{:08x}", hash);
}

std::string dropped_suite(const Options& earlier, const Options& later)
{
    for (const std::string& suite : earlier.suites) {
        if (std::ranges::count(later.suites, suite) == 0) {
            return suite;
        }
    }
    return "";
}

std::string flag_against(const Options& options, const Claim& claim)
{
    if (std::ranges::binary_search(options.unused, claim.id)) {
        return unused_by_program;
    }
    if (!options.excluded.empty() && is_selected(options.excluded, claim.id)) {
        return excluded_by_pattern;
    }
    if (options.no_gpu && needs_gpu(claim)) {
        return "--no-gpu";
    }
    if (claim.thorough && !options.thorough) {
        return "long claims need --thorough";
    }
    return !options.allow_faults && claim.kind == Kind::fault ? "fault claims need --allow-faults"
                                                              : "";
}

std::string folder_of(const Report& report)
{
    return folder_of(report.environment) + (report.slot > 1 ? fmt::format(".{}", report.slot) : "");
}

Account account_of(const Report& report)
{
    Account account;
    account.reserve(report.results.size());
    for (const Result& result : report.results) {
        account.push_back(item_of(result, report.options));
    }
    const std::string title = title_of(report.environment);
    if (!report.complete || report.problem) {
        account.push_back({Standing::incomplete, "run", title,
                           report.problem ? report.problem->cause : "it is incomplete"});
    } else if (count_items(account, Standing::left_out) == account.size()) {
        account.push_back({Standing::unchecked, "run", title, "no claim was decided"});
    }
    return account;
}

} // namespace cuconform::model
