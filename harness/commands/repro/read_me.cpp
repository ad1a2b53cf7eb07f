#include "commands/repro/read_me.hpp"

#include "base/view/markdown.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace cuconform::repro {
namespace {

using model::Verdict;

std::string link_to(const std::string& url)
{
    const bool is_plain =
        url.starts_with("http") && url.find_first_of(" <>\n") == std::string::npos;
    return is_plain ? '<' + url + '>' : md::text(url);
}

std::string promise_of(const model::Claim& claim)
{
    std::string text = fmt::format("> {}\n\n", md::text(claim.statement));
    for (const model::Source& source : claim.sources) {
        text += fmt::format("- Source: {}{}\n", md::text(to_string(source)),
                            source.url.empty() ? "" : " " + link_to(source.url));
    }
    if (!claim.needs.empty()) {
        text += fmt::format("- It says nothing unless {}.\n", md::text(to_string(claim.needs)));
    }
    for (const model::Erratum& erratum : claim.errata) {
        text += fmt::format("- Known: {} {}\n", md::text(erratum.correction),
                            md::text(report::scope_of(erratum)));
    }
    return text;
}

std::string row_of(const std::vector<std::string>& cells)
{
    std::string row = "|";
    for (const std::string& cell : cells) {
        row += ' ' + md::text(cell) + " |";
    }
    return row + '\n';
}

std::string head_of(const std::vector<std::string>& titles)
{
    return row_of(titles) + row_of(std::vector<std::string>(titles.size(), "---"));
}

bool fails(const Sighting& sighting)
{
    return sighting.verdict == Verdict::refuted || !sighting.failures.empty();
}

std::string result_in(const Sighting& sighting)
{
    std::string text = fails(sighting) ? "fails" : std::string{name_of(sighting.verdict)};
    text += sighting.is_flaky ? " in some runs" : "";
    text += sighting.reason.empty() ? "" : ": " + sighting.reason;
    return text + (sighting.has_other_code ? " (with another version of this code)" : "");
}

std::string setups_in(const std::vector<Sighting>& sightings)
{
    std::string text =
        fmt::format("\n## Where it fails\n\nIt fails on {} of {}.\n\n",
                    std::ranges::count_if(sightings, fails),
                    model::count_of(sightings.size(), "setup")) +
        head_of({"Setup", "Result", "GPU", "Driver", "Kernel module", "Toolkit", "System"});
    for (std::size_t number = 0; const Sighting& each : sightings) {
        text += row_of({std::to_string(++number), result_in(each), each.gpu, each.driver,
                        each.kernel_module, each.toolkit, each.system});
    }
    return text;
}

/// Each failed check once, with the setups that saw it.
std::string checks_in(const std::vector<Sighting>& sightings)
{
    std::vector<std::pair<FailedCheck, std::string>> checks;
    for (std::size_t number = 0; const Sighting& sighting : sightings) {
        ++number;
        for (const FailedCheck& failure : sighting.failures) {
            const auto same =
                std::ranges::find(checks, failure, &decltype(checks)::value_type::first);
            if (same == checks.end()) {
                checks.emplace_back(failure, std::to_string(number));
            } else {
                same->second += fmt::format(", {}", number);
            }
        }
    }
    std::string rows;
    for (const auto& [check, setups] : checks) {
        rows += row_of({setups, check.variant, check.expression,
                        check.expected.empty() ? "what the statement says" : check.expected,
                        check.seen});
    }
    return rows.empty() ? ""
                        : "\n## Expected and seen\n\n" +
                              head_of({"Setup", "Variant", "Check", "Expected", "Seen"}) + rows;
}

} // namespace

std::string read_me(const model::Claim& claim, std::vector<Sighting> sightings,
                    const std::string& commands)
{
    std::ranges::stable_sort(sightings, std::greater{}, fails);
    return fmt::format(
        R"(# {}

{}{}{}
## To reproduce

```sh
{}
```

It prints what each check expected and what it saw. It exits 0 if the statement holds, 1 if it is
refuted, and 3 if it cannot tell.{}

The first line of `repro.cu` says where in it the experiment lies.
)",
        md::text(claim.id), promise_of(claim), sightings.empty() ? "" : setups_in(sightings),
        checks_in(sightings), commands,
        claim.kind == model::Kind::fault ? " It faults a kernel on purpose, which can log an Xid."
                                         : "");
}

} // namespace cuconform::repro
