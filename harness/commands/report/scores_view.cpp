#include "commands/report/scores_view.hpp"

#include "base/view/html.hpp"
#include "base/view/lists.hpp"
#include "commands/report/sentences.hpp"

#include <fmt/format.h>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

using Tallies = std::map<std::string, Tally>;

void add_bar(const Element& parent, const Tally& tally)
{
    const Element bar = parent.add("div.bar").set("aria-hidden", "true");
    for (const Verdict verdict : all_verdicts) {
        if (tally.of(verdict) > 0) {
            bar.add(fmt::format("span.{}", name_of(verdict)))
                .set("style", fmt::format("flex: {}", tally.of(verdict)));
        }
    }
}

Table score_table(const char* subject)
{
    return {{subject, "Claims", "Hold", "Refuted", "Other"}};
}

std::vector<Text> score_row(const std::string& title, const Tally& tally)
{
    return {title, std::to_string(tally.total()), std::to_string(tally.of(Verdict::holds)),
            std::to_string(tally.of(Verdict::refuted)),
            std::to_string(tally.total() - tally.decided())};
}

void add_score_cards(const Element& parent, const Report& report)
{
    const Element cards = parent.add("div.scores");
    for (const Score& source : scores_of(report)) {
        const Tally& tally = source.tally;
        const Element card = cards.add("div");
        add_link(card.add("p.source"), source.title, source.url);
        const Element score = card.add("p");
        score.add("strong", fmt::format("{} of {}", tally.of(Verdict::holds), tally.decided()));
        score.text(" decided claims hold");
        add_bar(card, tally);
        card.add("p.faint", counts(tally));
    }
}

Block area_grid(Tallies areas)
{
    return drawing([areas = std::move(areas)](const Element& parent) {
        const Element grid = parent.add("div.areas");
        for (const auto& [area, tally] : areas) {
            const Element cell = grid.add("div").set("title", counts(tally));
            add_text(cell, linked(link_to_choice("claims", "area", area), area));
            add_bar(cell, tally);
            cell.add("span.faint", fmt::format("{} hold, {} refuted", tally.of(Verdict::holds),
                                               tally.of(Verdict::refuted)));
        }
    });
}

} // namespace

Block areas_section(const Report& report)
{
    Tallies areas;
    std::map<std::string, Tallies> parts_by_area;
    for (const Result& result : report.results) {
        const std::vector<std::string> names = areas_of(result.claim);
        areas[names.front()].add(result);
        if (names.size() > 1) {
            parts_by_area[names.front()][names.back()].add(result);
        }
    }
    Table table = score_table("Area");
    for (const auto& [area, tally] : areas) {
        table.rows.push_back(score_row(area, tally));
    }
    Blocks blocks{only(Reach::markdown, {table}), areas.empty() ? Block{} : area_grid(areas)};
    for (const auto& [area, parts] : parts_by_area) {
        if (constexpr int most_undivided = 100; areas[area].total() > most_undivided) {
            blocks.push_back(fold("The parts of " + area, {area_grid(parts)}));
        }
    }
    return only(Reach::pages, section("areas", "Areas", std::move(blocks)));
}

Block sources_section(const Report& report)
{
    Table table = score_table("Source");
    for (const Score& score : scores_of(report)) {
        table.rows.push_back(score_row(score.title, score.tally));
    }
    // The heading marks a Markdown page as ours, so it must be there even with no source.
    return only(
        Reach::pages,
        section("scores", "Score by source",
                {drawing([&report](const Element& parent) { add_score_cards(parent, report); }),
                 only(Reach::markdown,
                      table.rows.empty() ? line("No claim cites a source.") : Block{table})}));
}

} // namespace cuconform::report
