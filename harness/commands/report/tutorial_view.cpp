#include "commands/report/tutorial_view.hpp"

#include "base/view/html.hpp"
#include "commands/report/tally.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

Table wrong_statements_in(const std::string& tutorial, const Report& report)
{
    Table table{{"The tutorial says", "What is true instead"}};
    for (const Result& result : report.results) {
        const Claim& claim = result.claim;
        const auto source = std::ranges::find(claim.sources, tutorial, &Source::title);
        if (source != claim.sources.end() && result.outcome.verdict == Verdict::refuted) {
            table.rows.push_back(
                {claim.statement + below(toned(Tone::faint, "§ " + source->section)) +
                     below(linked("#" + claim.id, code(claim.id))),
                 result.correction.empty() ? result.outcome.reason : result.correction});
        }
    }
    return table;
}

} // namespace

Block tutorials_section(const Report& report)
{
    Blocks tutorials;
    for (const Score& score : scores_of(report)) {
        if (score.kind != SourceKind::tutorial) {
            continue;
        }
        const auto add_score = [score](const Element& parent) {
            const auto decided = static_cast<std::size_t>(score.tally.decided());
            const Element sentence = parent.add("p", fmt::format("Wrong: {} of {} decided. ",
                                                                 score.tally.of(Verdict::refuted),
                                                                 count_of(decided, "statement")));
            add_link(sentence, score.url.empty() ? "" : "Read the tutorial", score.url);
        };
        tutorials.push_back(section(
            fmt::format("tutorial-{}", tutorials.size() + 1), score.title,
            {drawing(add_score), box("findings", {{wrong_statements_in(score.title, report)}})}));
    }
    return only(Reach::html, section("tutorials", "Tutorials", std::move(tutorials)));
}

} // namespace cuconform::report
