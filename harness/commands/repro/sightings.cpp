#include "commands/repro/sightings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cuconform::repro {
namespace {

bool is_alphanumeric_at(const std::string& text, std::size_t at)
{
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

void replace_word(std::string& text, const std::string& word, std::string_view replacement)
{
    for (std::size_t at = text.find(word); !word.empty() && at != std::string::npos;) {
        const bool is_whole =
            !is_alphanumeric_at(text, at - 1) && !is_alphanumeric_at(text, at + word.size());
        if (is_whole) {
            text.replace(at, word.size(), replacement);
        }
        at = text.find(word, at + (is_whole ? replacement.size() : 1));
    }
}

void replace_uuids(std::string& text)
{
    constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    const auto fits = [](char byte, char place) {
        return place == 'x' ? std::isxdigit(static_cast<unsigned char>(byte)) != 0 : byte == place;
    };
    for (auto found = std::ranges::search(text, shape, fits); !found.empty();
         found = std::ranges::search(found.end(), text.end(), shape.begin(), shape.end(), fits)) {
        std::ranges::copy(shape, found.begin());
    }
}

/// A check or a reason can quote what tells the machine.
std::string anonymized(std::string text, const model::Environment& setup)
{
    replace_word(text, setup.gpu_uuid, "(UUID)");
    replace_uuids(text);
    if (setup.host != model::unknown) {
        replace_word(text, setup.host, "(host)");
        replace_word(text, setup.host.substr(0, setup.host.find('.')), "(host)");
    }
    return text;
}

std::string with_detail(const std::string& fact, std::string_view label, const std::string& detail)
{
    const bool is_known = detail != model::unknown && detail != model::none;
    return is_known ? fmt::format("{} ({}{})", fact, label, detail) : fact;
}

/// Of a flaky claim, the attempts that failed count too.
std::vector<FailedCheck> failures_in(const model::Result& result, const model::Environment& setup)
{
    std::vector<model::Variant> variants = result.outcome.variants;
    for (const model::Attempt& attempt : result.attempts) {
        if (result.outcome.verdict != model::Verdict::refuted) {
            std::ranges::copy(attempt.outcome.variants, std::back_inserter(variants));
        }
    }
    std::vector<FailedCheck> failures;
    for (const model::Variant& variant : variants) {
        for (const model::Check& check : variant.checks) {
            FailedCheck failure{anonymized(variant.name, setup),
                                anonymized(check.expression, setup),
                                anonymized(check.expected, setup), anonymized(check.seen, setup)};
            if (variant.verdict == model::Verdict::refuted && !check.passed &&
                std::ranges::count(failures, failure) == 0) {
                failures.push_back(std::move(failure));
            }
        }
    }
    return failures;
}

} // namespace

std::optional<Sighting> sighting_in(const model::Report& report, const model::Claim& claim)
{
    const auto result = std::ranges::find_if(
        report.results, [&](const model::Result& each) { return each.claim.id == claim.id; });
    if (result == report.results.end() || result->outcome.verdict == model::Verdict::not_run) {
        return std::nullopt;
    }
    const model::Environment& setup = report.environment;
    const model::Outcome& outcome = result->outcome;
    return Sighting{.gpu = with_detail(setup.gpu, "", setup.architecture),
                    .driver = with_detail(setup.driver, "CUDA ", setup.driver_cuda),
                    .kernel_module = setup.kernel_module,
                    .toolkit = with_detail(setup.toolkit, "nvcc ", setup.nvcc),
                    .system = setup.os,
                    .verdict = outcome.verdict,
                    .is_flaky = result->flaky,
                    .has_other_code =
                        digest_of_code(*result) != model::digest_of_code({.claim = claim}),
                    .reason = is_decided(outcome.verdict) ? "" : anonymized(outcome.reason, setup),
                    .failures = failures_in(*result, setup)};
}

} // namespace cuconform::repro
