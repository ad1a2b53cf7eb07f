#include "commands/diff/site_view.hpp"

#include "commands/diff/effects_view.hpp"
#include "commands/diff/harms.hpp"
#include "commands/diff/view.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

namespace cuconform::diff {
namespace {

using namespace model;
using namespace view;

/// "Toolkit 12.4 to 13.0"
std::string title_of_step(const Step& step)
{
    const Environment& before = step.before->environment;
    const Environment& after = step.after->environment;
    const std::string toolkits = fmt::format("{} to {}", before.toolkit, after.toolkit);
    if (before.driver == after.driver) {
        return "Toolkit " + toolkits;
    }
    return fmt::format("Driver {} to {}{}", before.driver, after.driver,
                       before.toolkit == after.toolkit ? "" : ", toolkit " + toolkits);
}

/// The gravest causes, a sentence each.
Blocks gravest_harms(const Step& step)
{
    constexpr std::size_t most = 3;
    std::vector<Harm> harms = harms_in(step.comparison);
    std::erase_if(harms, [](const Harm& harm) { return harm.kind == HarmKind::new_fault; });
    Blocks blocks;
    for (const Harm& harm : std::span{harms}.first(std::min(harms.size(), most))) {
        const std::string& id = harm.ids.front();
        blocks.push_back(box("instead", {line(report::first_sentence_of(harm.meaning) + " " +
                                              linked(step.page + "#" + id, code(id)))}));
    }
    blocks.push_back(line(linked(
        step.page, harms.size() > most ? fmt::format("All {} causes", harms.size()) : "The diff")));
    return blocks;
}

} // namespace

std::string step_page(const Step& step, const report::Site& site)
{
    Document document = document_of(step.comparison, {site, step.page});
    document.title = title_of_step(step);
    return to_html(document);
}

std::string index_page(const std::vector<Step>& steps, const report::Site& site)
{
    Blocks blocks;
    std::size_t harmful = 0;
    for (const Step& step : steps) {
        harmful += findings_in(step.comparison) > 0 ? 1U : 0U;
        blocks.push_back(
            section(fmt::format("upgrade-{}", blocks.size() + 1), title_of_step(step),
                    {line(toned(Tone::faint, "To " + title_of(step.after->environment))),
                     effect_tiles(claims_by_effect(step.comparison), step.page),
                     box("", gravest_harms(step))}));
    }
    blocks.push_back(section("runs", "Runs", {report::runs_table(site.matrix)}));
    const Answer answer{steps.empty() ? "No two runs are of one GPU model."
                                      : fmt::format("Something got worse in {} of {}.", harmful,
                                                    count_of(steps.size(), "upgrade")),
                        Tone::notable};
    return to_html({"Will this upgrade hurt me?", answer, std::move(blocks),
                    report::Links{site, report::index_file}.menu()});
}

} // namespace cuconform::diff
