#include "commands/fleet/fleet_page.hpp"

#include "base/view/html_page.hpp"
#include "commands/fleet/fleet_words.hpp"
#include "commands/fleet/hosts.hpp"
#include "commands/report/account_words.hpp"
#include "commands/run/waiver_words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

/// Shows the first few, and folds the rest away.
template <class Item, class Add>
void add_few(const Element& parent, const std::vector<Item>& items, std::size_t shown, Add add)
{
    Element place = parent;
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (at == shown) {
            place = parent.add("details.evidence");
            place.add("summary", fmt::format("{} more", items.size() - shown));
        }
        add(place, items[at]);
    }
}

void add_outlier_group(const Element& parent, const OutlierGroup& group)
{
    const Element row = parent.add("div.outliers");
    const Element who = row.add("div");
    who.add("p.faint", fmt::format("{} × {}, toolkit {}", group.size(), group.front()->member.gpu,
                                   group.front()->member.toolkit));
    add_few(who, group, 4, [&](const Element& place, const Outlier* outlier) {
        const Element line = place.add("p").set("title", outlier->member.report);
        line.add("strong", outlier->member.host + " ");
        line.add("code", outlier->member.gpu_uuid);
        const Deviation& last = outlier->deviations.back();
        if (group.size() > 1 && is_slowness(last)) {
            line.text(" " + last.value);
        }
    });
    add_few(row.add("div"), group.front()->deviations, 6,
            [](const Element& place, const Deviation& deviation) {
                place.add("p.instead", to_string(deviation));
            });
}

void add_setup(const Element& parent, const Setup& setup)
{
    const Element block = parent.add("div.change");
    block.add("p").add("strong", fmt::format("{} × {}", setup.gpus, title_of(setup)));
    add_few(block, setup.behaviours, 5, [](const Element& place, const Behaviour& behaviour) {
        const Element fold = place.add("details");
        fold.add(behaviour.unexpected.empty() ? "summary" : "summary.finding",
                 to_string(behaviour));
        fold.add("p").add("code", host_ranges(behaviour.hosts));
    });
}

void add_fleet_answer(const Element& parent, const Fleet& fleet)
{
    const Account account = account_of(fleet);
    const Element answer =
        parent.add(standing_of(account) == Standing::fine ? "div.answer.clean" : "div.answer");
    answer.add("p.headline", headline(fleet, account));
    answer.add("p", extent_of(fleet));
    add_few(answer, report::unchecked_lines(account), 5,
            [](const Element& place, const std::string& line) { place.add("p", line); });
    if (const std::string left_out = report::left_out_sentence(account); !left_out.empty()) {
        answer.add("p.faint", left_out);
    }
}

void add_fleet_waivers(const Element& parent, const Fleet& fleet)
{
    const std::vector<std::string> notes = run::waiver_notes(fleet.waivers);
    if (notes.empty() && fleet.proposals.empty()) {
        return;
    }
    const Element section = add_section(parent, "waivers", "Waivers");
    for (const std::string& note : notes) {
        section.add("p", note);
    }
    if (!fleet.proposals.empty()) {
        const Element fold = section.add("details");
        fold.add("summary", "If that is on purpose, give these to --waivers");
        fold.add("pre", run::waivers_to_paste(fleet.proposals));
    }
}

} // namespace

std::string fleet_page(const Fleet& fleet)
{
    Page page{"Fleet"};
    add_fleet_answer(page.main(), fleet);
    const Element contents = page.main().add("nav");
    if (!fleet.outliers.empty()) {
        add_few(add_section(page.main(), "outliers", "Outliers"), outlier_groups(fleet), 25,
                add_outlier_group);
    }
    if (!fleet.gaps.empty()) {
        add_few(add_section(page.main(), "gaps", "Not counted in full"), fleet.gaps, 15,
                [](const Element& place, const Gap& gap) {
                    const Element line =
                        place.add(gap.kind == GapKind::duplicate ? "p.other" : "p.error");
                    add_badge(line, name_of(gap.kind));
                    line.add("strong", " " + gap.name);
                    line.text(": " + gap.reason);
                });
    }
    add_few(add_section(page.main(), "setups", "Setups"), fleet.setups, 15, add_setup);
    add_fleet_waivers(page.main(), fleet);
    page.list_sections_in(contents);
    return page.finish();
}

} // namespace cuconform::fleet
