#include "commands/diff/diff_page.hpp"

#include "base/view/html_page.hpp"
#include "commands/diff/diff_words.hpp"
#include "commands/report/account_words.hpp"
#include "commands/run/waiver_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cuconform::diff {
namespace {

using namespace model;

void add_differences(const Element& parent, const std::vector<Difference>& differences)
{
    const Element rows = add_table(parent, {"What", "Old", "New"});
    for (const auto& [name, before, after] : differences) {
        const Element row = rows.add("tr");
        row.add("td", name);
        row.add("td").add("code", before);
        row.add("td").add("code", after);
    }
}

void add_group(const Element& section, const ChangeGroup& group)
{
    for (const auto& [gist, ids] : group.ids_by_gist) {
        const Element fold = section.add("details");
        fold.add("summary", gist);
        fold.add("p").add("code", fmt::format("{}", fmt::join(ids, ", ")));
    }
    for (const Change& change : group.changes) {
        const Element block = section.add("div.change");
        const Element title = block.add("p");
        title.add("strong").add("code", change.id);
        title.add(is_worse(change) ? "span.finding" : "span.faint", " " + marks_of(change));
        block.add("p", change.statement);
        add_differences(block, change.details);
    }
}

void add_diff(const Element& main, const Diff& diff, std::size_t number)
{
    const Element part = main.add("div.changes");
    const Element opening = add_section(part, fmt::format("environment-{}", number), "Environment");
    const Element runs = opening.add("dl");
    runs.add("dt", "Old");
    runs.add("dd", title_of(diff.before));
    runs.add("dt", "New");
    runs.add("dd", title_of(diff.after));
    opening.add("p", extent_of(diff));
    if (!diff.environment.empty()) {
        add_differences(opening, diff.environment);
    }
    for (const ChangeGroup& group : groups_of(diff)) {
        add_group(add_section(part, fmt::format("{}-{}", name_of(group.kind), number), group.title),
                  group);
    }
}

} // namespace

std::string diff_page(const Comparison& comparison)
{
    Page page{"What changed"};
    const Element answer =
        page.main().add(is_clean(comparison) ? "div.answer.clean" : "div.answer");
    answer.add("p.headline", headline(comparison));
    for (const std::string& note : notes_on(comparison)) {
        answer.add("p", note);
    }
    if (const std::string left_out = report::left_out_sentence(account_of(comparison));
        !left_out.empty()) {
        answer.add("p", left_out);
    }
    std::size_t number = 0;
    for (const Diff& diff : comparison.diffs) {
        add_diff(page.main(), diff, ++number);
    }
    if (!comparison.proposals.empty()) {
        add_section(page.main(), "waivers", proposals_title)
            .add("pre.code", run::waivers_to_paste(comparison.proposals))
            .set("tabindex", "0");
    }
    return page.finish();
}

} // namespace cuconform::diff
