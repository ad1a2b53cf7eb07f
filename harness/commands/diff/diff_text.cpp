#include "commands/diff/diff_text.hpp"

#include "base/text/printable.hpp"
#include "base/view/markdown_text.hpp"
#include "commands/diff/diff_words.hpp"
#include "commands/report/account_words.hpp"
#include "commands/report/terminal.hpp"
#include "commands/run/waiver_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace cuconform::diff {
namespace {

using namespace model;

std::string plain_lines(const std::vector<Difference>& differences, std::string_view indent)
{
    std::string text;
    for (const auto& [name, before, after] : differences) {
        text += one_line(fmt::format("{}{}: {} → {}", indent, name, before, after)) + '\n';
    }
    return text;
}

std::string plain_group(const Style& style, const ChangeGroup& group)
{
    std::string text = paint(style, Tone::strong, group.title) + '\n';
    for (const auto& [gist, ids] : group.ids_by_gist) {
        text += wrapped(gist + ":", "  ") + wrapped(report::some_of(ids), "    ");
    }
    for (const Change& change : group.changes) {
        const std::string marks = marks_of(change);
        text += fmt::format("  {}\n{}",
                            paint(style, is_worse(change) ? Tone::bad : Tone::plain,
                                  marks.empty() ? change.id : change.id + "  [" + marks + "]"),
                            plain_lines(change.details, "    "));
    }
    return text + '\n';
}

std::string plain_proposals(const Style& style, std::vector<run::Waiver> proposals)
{
    constexpr std::size_t most_shown = 5;
    if (proposals.empty()) {
        return "";
    }
    const std::string more =
        proposals.size() > most_shown
            ? fmt::format("# and {} more, which the diff's Markdown and HTML have\n\n",
                          proposals.size() - most_shown)
            : "";
    proposals.resize(std::min(proposals.size(), most_shown));
    return fmt::format("{}\n\n{}\n{}", paint(style, Tone::strong, proposals_title),
                       run::waivers_to_paste(proposals), more);
}

std::string markdown_group(const ChangeGroup& group)
{
    std::string text;
    for (const auto& [gist, ids] : group.ids_by_gist) {
        text += fmt::format("- {}: {}\n", md::text(gist),
                            md::text(fmt::format("{}", fmt::join(ids, ", "))));
    }
    if (group.changes.empty()) {
        return md::folded(group.title, text);
    }
    text += (text.empty() ? "" : "\n") + md::table_head({"Claim", "What", "Old", "New"});
    for (const Change& change : group.changes) {
        const std::string marks = marks_of(change);
        std::string claim =
            md::code(change.id) + (marks.empty() ? "" : "<br>**" + md::text(marks) + "**");
        for (const auto& [name, before, after] : change.details) {
            text += md::table_row(
                {std::exchange(claim, ""), md::text(name), md::text(before), md::text(after)});
        }
    }
    return fmt::format("### {}\n\n{}\n", group.title, text);
}

} // namespace

std::string diff_summary(const Style& style, const Comparison& comparison)
{
    std::string text;
    for (const Diff& diff : comparison.diffs) {
        text += fmt::format(
            "OLD  {}\nNEW  {}\n\n{}\n{}\n", one_line(title_of(diff.before)),
            one_line(title_of(diff.after)), paint(style, Tone::strong, "Environment"),
            diff.environment.empty() ? "  the same\n" : plain_lines(diff.environment, "  "));
        for (const ChangeGroup& group : groups_of(diff)) {
            text += plain_group(style, group);
        }
        text += wrapped(extent_of(diff), "") + '\n';
    }
    text += plain_proposals(style, comparison.proposals);
    for (const std::string& note : notes_on(comparison)) {
        text += paint(style, Tone::notable, note) + '\n';
    }
    return text + report::closing_line(style, is_clean(comparison), headline(comparison),
                                       report::left_out_sentence(account_of(comparison)));
}

std::string diff_markdown(const Comparison& comparison)
{
    std::string page = fmt::format("# cuconform diff: {}\n\n", headline(comparison));
    for (const std::string& note : notes_on(comparison)) {
        page += fmt::format("> {}\n\n", md::text(note));
    }
    if (const std::string left_out = report::left_out_sentence(account_of(comparison));
        !left_out.empty()) {
        page += md::text(left_out) + "\n\n";
    }
    for (const Diff& diff : comparison.diffs) {
        page += fmt::format(
            "## {}\n\nAgainst {}. {}\n\n### Environment\n\n{}", md::text(title_of(diff.after)),
            md::text(title_of(diff.before)), md::text(extent_of(diff)),
            diff.environment.empty() ? "The same.\n" : md::table_head({"Fact", "Old", "New"}));
        for (const auto& [name, before, after] : diff.environment) {
            page += md::table_row({md::text(name), md::text(before), md::text(after)});
        }
        page += '\n';
        for (const ChangeGroup& group : groups_of(diff)) {
            page += markdown_group(group);
        }
    }
    return comparison.proposals.empty()
               ? page
               : page + md::folded(proposals_title,
                                   md::block(run::waivers_to_paste(comparison.proposals)));
}

} // namespace cuconform::diff
