#include "commands/diff/effects_view.hpp"

#include "base/view/html.hpp"
#include "base/view/lists.hpp"
#include "commands/report/tally.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;
using namespace view;

const char* title_of_effect(Effect effect)
{
    constexpr std::array titles{"Worse", "Better", "Only new", "Other changes", "Not compared"};
    return titles.at(static_cast<std::size_t>(effect));
}

/// What a claim's line says of it.
std::string sign_of(const Change& change)
{
    if (!change.cause.empty() || change.details.empty()) {
        return change.kind == ChangeKind::edited ? "The code changed, and the result did not"
                                                 : change.cause;
    }
    const auto& [name, before, after] = main_detail_of(change);
    return fmt::format("{}{} → {}", is_of_whole_claim(name) ? "" : name + ": ", before, after);
}

Block shared_change_block(const SharedChange& shared, bool names_places)
{
    const Change& change = *shared.change;
    Table table{{"What", "Old", "New"}};
    for (const auto& [name, before, after] : change.details) {
        table.rows.push_back({name, code(before), code(after)});
    }
    return box("change",
               {line(names_places ? fmt::format("On {}.", fmt::join(shared.places, ", ")) : ""),
                line(change.cause),
                line(change.waiver.empty() ? "" : "Waived: " + change.waiver),
                line(change.code_changed ? "Its code changed." : ""),
                {table}},
               strong(std::string{name_of(change.kind)}));
}

void add_changes(const Element& body, const ChangedClaim& claim, const Comparison& comparison,
                 const report::Links& links)
{
    const std::string evidence = links.to_evidence(claim.id, comparison.diffs.front().after);
    const std::string row = links.to_row(claim.id);
    Blocks blocks{line(linked(evidence, evidence.empty() ? "" : "Its evidence") +
                       (evidence.empty() || row.empty() ? "" : " · ") +
                       linked(row, row.empty() ? "" : "In every setup"))};
    for (const SharedChange& shared : claim.changes) {
        blocks.push_back(shared_change_block(shared, comparison.diffs.size() > 1 ||
                                                         !comparison.diffs.front().alike.empty()));
    }
    add_blocks(body, blocks);
}

Block effect_section(Effect effect, const std::vector<ChangedClaim>& claims,
                     const Comparison& comparison, const report::Links& links)
{
    constexpr std::size_t most_unfolded = 20;
    const std::string name{name_of(effect)};
    const Block lines = drawing([name, claims, &comparison, links](const Element& parent) {
        List list{parent};
        for (const ChangedClaim& claim : claims) {
            const Entry entry{claim.id,
                              name,
                              code(claim.id),
                              claim.statement + below(sign_of(*claim.changes.front().change)),
                              {{"change", {name}}, {"area", report::areas_of({.id = claim.id})}}};
            add_changes(list.add_with_body(entry), claim, comparison, links);
        }
    });
    const bool is_folded = effect != Effect::worse && claims.size() > most_unfolded;
    return section(name, fmt::format("{} ({})", title_of_effect(effect), claims.size()),
                   {is_folded ? fold("Each claim", {lines}) : lines});
}

} // namespace

Block effect_tiles(const ClaimsByEffect& claims, const std::string& page)
{
    std::map<Effect, std::size_t> counts{
        {Effect::worse, 0}, {Effect::better, 0}, {Effect::only_new, 0}};
    for (auto& [effect, count] : counts) {
        count = claims.contains(effect) ? claims.at(effect).size() : 0;
    }
    return drawing([counts, page](const Element& parent) {
        const Element tiles = parent.add("div.tiles");
        for (const auto& [effect, count] : counts) {
            const std::string_view name = name_of(effect);
            const Element tile =
                count == 0 ? tiles.add("span")
                           : tiles.add(fmt::format("a.{}", name))
                                 .set("href", page + link_to_choice("changes", "change", name));
            tile.add("strong", std::to_string(count));
            tile.text(title_of_effect(effect));
        }
    });
}

Block effect_lists(const ClaimsByEffect& claims, const Comparison& comparison,
                   const report::Links& links)
{
    if (claims.empty()) {
        return {};
    }
    Facet effects{"change"};
    std::set<std::string> areas;
    Blocks sections;
    for (const auto& [effect, alike] : claims) {
        effects.values.emplace_back(name_of(effect));
        for (const ChangedClaim& claim : alike) {
            std::ranges::move(report::areas_of({.id = claim.id}),
                              std::inserter(areas, areas.end()));
        }
        sections.push_back(effect_section(effect, alike, comparison, links));
    }
    const Block search = drawing([effects, areas](const Element& parent) {
        add_search(parent.set("id", "changes"), "Search the changes",
                   {effects, {"area", {areas.begin(), areas.end()}}});
    });
    return box("changes", {search, box("", std::move(sections))});
}

} // namespace cuconform::diff
