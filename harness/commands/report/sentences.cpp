#include "commands/report/sentences.hpp"

#include "commands/report/causes.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::report {

using namespace model;

std::string headline(const Report& report)
{
    const Tally tally{report.results};
    const Account account = account_of(report);
    std::string unexpected =
        count_of(static_cast<std::size_t>(tally.unexpected()), "unexpected result") + ".";
    const std::size_t unchecked = count_items(account, Standing::unchecked);
    const std::string also = tally.unexpected() > 0 ? " " + unexpected : "";
    if (standing_of(account) == Standing::incomplete) {
        return "The run is incomplete." + also;
    }
    if (unchecked > 0) {
        return tally.decided() == 0 && also.empty()
                   ? "No claim was decided."
                   : count_of(unchecked, "claim") + " could not be decided." + also;
    }
    if (tally.unexpected() > 0) {
        return unexpected;
    }
    const auto waived = static_cast<std::size_t>(std::ranges::count_if(report.results, is_waived));
    return fmt::format("Nothing unexpected{}{}{}.",
                       report.options.quick ? " in the quick check" : "",
                       waived > 0 ? " beyond " + count_of(waived, "waived result") : "",
                       report.options.no_gpu ? ", but no GPU was tested" : "");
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
        const Erratum* erratum = erratum_of(result);
        return erratum != nullptr && erratum->kind
                   ? fmt::format("Refuted as expected: its erratum ({}) matches.",
                                 name_of(*erratum->kind))
                   : "Refuted as expected: its erratum matches.";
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

std::string title_of(const Erratum& erratum)
{
    return fmt::format("Erratum{}{}",
                       erratum.kind ? fmt::format(": {}", name_of(*erratum.kind)) : "",
                       erratum.cause.empty() ? "" : ", with the cause " + erratum.cause);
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

const char* heading_for(std::optional<ErratumKind> kind)
{
    constexpr std::array titles{"Known faults of CUDA", "Wrong documents",
                                "Promises that are only implied"};
    return kind ? titles.at(static_cast<std::size_t>(*kind)) : "Refuted, as expected";
}

std::string first_sentence_of(const std::string& text)
{
    const std::size_t stop = text.find(". ");
    return stop == std::string::npos ? text : text.substr(0, stop + 1);
}

bool is_waived(const Result& result)
{
    return !result.waiver.empty();
}

} // namespace cuconform::report
