#include "commands/diff/forms.hpp"

#include "base/text/host_ranges.hpp"
#include "commands/diff/folding.hpp"
#include "commands/diff/view.hpp"
#include "commands/report/junit.hpp"
#include "model/json.hpp"

namespace cuconform::diff {

const Forms<Comparison>& forms()
{
    static const Forms<Comparison> all{
        {"markdown", "diff.md", diff_markdown},
        {"html", "diff.html",
         [](const Comparison& comparison) { return to_html(document_of(comparison)); }},
        {"junit", "diff.xml", junit_of},
        {"json", "diff.json", model::to_json<Comparison>}};
    return all;
}

std::string junit_of(const Comparison& comparison)
{
    std::vector<report::JunitSuite> suites;
    suites.reserve(comparison.diffs.size() + 1);
    for (const Diff& diff : comparison.diffs) {
        suites.push_back({"What changed on " + title_of(diff.after) +
                              (diff.alike.empty() ? "" : ", on " + host_ranges(hosts_of(diff))),
                          "diff_" + report::class_of(diff.after), account_of(diff)});
    }
    if (model::Account unpaired = account_of_unpaired(comparison); !unpaired.empty()) {
        suites.push_back({"Runs with no partner", "diff", std::move(unpaired)});
    }
    return report::junit(suites);
}

} // namespace cuconform::diff
