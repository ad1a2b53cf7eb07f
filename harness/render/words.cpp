#include "render/words.hpp"

#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cuconform::render {

using namespace model;

std::string headline(const Report& report)
{
    const Tally tally{report.results};
    std::string unexpected =
        count_of(static_cast<std::size_t>(tally.unexpected()), "unexpected result") + ".";
    const std::string also = tally.unexpected() > 0 ? " " + unexpected : "";
    if (!report.complete) {
        return "The run is incomplete." + also;
    }
    if (tally.decided() == 0) {
        return "No claim was decided." + also;
    }
    if (tally.unexpected() > 0) {
        return unexpected;
    }
    const std::size_t waived = results_where(report, is_waived).size();
    return fmt::format("Nothing unexpected{}{}{}.",
                       report.options.quick ? " in the quick check" : "",
                       waived > 0 ? " beyond " + count_of(waived, "waived result") : "",
                       report.options.no_gpu ? ", but no GPU was tested" : "");
}

bool is_clean(const Report& report)
{
    const Tally tally{report.results};
    return report.complete && tally.decided() > 0 && tally.unexpected() == 0;
}

std::string counts(const Tally& tally)
{
    std::vector<std::string> parts;
    for (const Verdict verdict : all_verdicts) {
        if (const int count = tally.of(verdict); count > 0) {
            const bool is_plural_verb = verdict == Verdict::holds && count > 1;
            parts.push_back(
                fmt::format("{} {}", count, is_plural_verb ? "hold" : name_of(verdict)));
        }
    }
    return fmt::format("{}: {}", count_of(static_cast<std::size_t>(tally.total()), "claim"),
                       fmt::join(parts, ", "));
}

std::string standing(const Result& result)
{
    if (is_waived(result)) {
        return "Waived: " + result.waiver;
    }
    if (result.erratum == ErratumStatus::matches) {
        return "Refuted as expected: its erratum matches.";
    }
    if (result.erratum == ErratumStatus::superseded) {
        return "It holds here despite its erratum.";
    }
    if (result.outcome.verdict != Verdict::refuted) {
        return "";
    }
    if (result.expected) {
        return "Refuted on this machine. A measurement is unexpected only with --strict-timings.";
    }
    return result.erratum == ErratumStatus::differs ? "Refuted, but not as its erratum says."
                                                    : "Refuted, and no erratum applies.";
}

std::string to_string(const Attempt& attempt)
{
    return fmt::format("{} {}, {}{}", name_of(attempt.outcome.verdict),
                       attempt.alone ? "alone" : "in a shared process",
                       count_of(static_cast<std::size_t>(attempt.times), "time"),
                       attempt.outcome.reason.empty() ? "" : ": " + attempt.outcome.reason);
}

std::string scope_of(const Erratum& erratum)
{
    std::vector<std::string> failures;
    failures.reserve(erratum.seen.size());
    for (const Failure& failure : erratum.seen) {
        failures.push_back(to_string(failure));
    }
    return fmt::format("{} these variants fail: {}.",
                       erratum.when.empty() ? "Everywhere,"
                                            : fmt::format("When {},", to_string(erratum.when)),
                       fmt::join(failures, "; "));
}

bool is_unexpected(const Result& result)
{
    return !result.expected;
}

bool is_waived(const Result& result)
{
    return !result.waiver.empty();
}

bool is_expected_refutation(const Result& result)
{
    return result.expected && !is_waived(result) && result.outcome.verdict == Verdict::refuted;
}

bool is_departure(const Result& result)
{
    const std::vector<std::string> basis = basis_of(result.claim);
    return is_expected_refutation(result) && std::ranges::count(basis, "reference") > 0 &&
           std::ranges::count(basis, "tutorial") == 0;
}

bool is_other_refutation(const Result& result)
{
    return is_expected_refutation(result) && !is_departure(result);
}

bool holds_despite_erratum(const Result& result)
{
    return result.erratum == ErratumStatus::superseded;
}

bool is_undecided(const Result& result)
{
    const Verdict verdict = result.outcome.verdict;
    return result.expected && !is_waived(result) &&
           (verdict == Verdict::unsupported || verdict == Verdict::inconclusive);
}

} // namespace cuconform::render
