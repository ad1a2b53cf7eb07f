#include "commands/fleet/fleet_text.hpp"

#include "base/text/printable.hpp"
#include "commands/fleet/fleet_words.hpp"
#include "commands/fleet/hosts.hpp"
#include "commands/report/account_words.hpp"
#include "commands/run/waiver_words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::fleet {

using namespace model;

namespace {

template <class Item, class Describe>
std::string first_few(const std::vector<Item>& items, std::size_t most, std::string_view indent,
                      Describe describe)
{
    std::string text;
    for (std::size_t at = 0; at < std::min(most, items.size()); ++at) {
        text += describe(items[at]);
    }
    return items.size() > most ? fmt::format("{}{}and {} more, which --json lists\n", text, indent,
                                             items.size() - most)
                               : text;
}

std::string group_text(const Style& style, const OutlierGroup& group)
{
    const auto name = [&](const Outlier* outlier) {
        return fmt::format("  {} ({})\n", paint(style, Tone::strong, to_string(outlier->member)),
                           one_line(outlier->member.gpu));
    };
    const auto deviation = [](const Deviation& one) {
        return "    " + one_line(to_string(one)) + '\n';
    };
    return first_few(group, 20, "  ", name) +
           first_few(group.front()->deviations, 8, "    ", deviation);
}

std::string setup_text(const Setup& setup)
{
    return fmt::format("  {} × {}\n", setup.gpus, one_line(title_of(setup))) +
           first_few(setup.behaviours, 5, "    ", [](const Behaviour& behaviour) {
               constexpr std::size_t longest = 60;
               const std::string hosts = host_ranges(behaviour.hosts);
               return fmt::format("    {} ({}{})\n", one_line(to_string(behaviour)),
                                  one_line(hosts.substr(0, longest)),
                                  hosts.size() > longest ? "…" : "");
           });
}

std::string fleet_waivers_text(const Style& style, const Fleet& fleet)
{
    std::string text;
    if (!fleet.proposals.empty()) {
        text += paint(style, Tone::strong, "If that is on purpose, give these to --waivers") +
                '\n' + first_few(fleet.proposals, 8, "# ", [](const run::Waiver& waiver) {
                    return run::waivers_to_paste({waiver}) + '\n';
                });
    }
    for (const std::string& note : run::waiver_notes(fleet.waivers)) {
        text += one_line(note) + '\n';
    }
    return text;
}

std::string fleet_closing_lines(const Style& style, const Fleet& fleet)
{
    const Account account = account_of(fleet);
    const std::string left_out = report::left_out_sentence(account);
    const Tone tone = standing_of(account) == Standing::fine ? Tone::good : Tone::bad;
    return first_few(report::unchecked_lines(account), 20, "",
                     [](const std::string& line) { return one_line(line) + '\n'; }) +
           extent_of(fleet) + '\n' + paint(style, tone, headline(fleet, account)) +
           (left_out.empty() ? "" : " " + one_line(left_out)) + '\n';
}

} // namespace

std::string node_line(const Style& style, const Node& node, const Roster& roster)
{
    constexpr std::array tones{Tone::faint, Tone::plain, Tone::good, Tone::bad};
    const auto settled = std::ranges::count_if(roster.nodes, [](const Node& one) {
        return one.status == NodeStatus::done || one.status == NodeStatus::missing;
    });
    const std::string total = std::to_string(roster.nodes.size());
    return fmt::format("[{:{}}/{}] {} {}{}\n", settled, total.size(), total,
                       paint(style, tones.at(static_cast<std::size_t>(node.status)),
                             fmt::format("{:7}", name_of(node.status))),
                       one_line(node.name),
                       node.reason.empty() ? "" : ": " + one_line(node.reason));
}

std::string fleet_summary(const Style& style, const Fleet& fleet)
{
    std::string text;
    if (!fleet.outliers.empty()) {
        text += paint(style, Tone::bad, "Outliers") + '\n' +
                first_few(outlier_groups(fleet), 50, "  ",
                          [&](const OutlierGroup& group) { return group_text(style, group); }) +
                '\n';
    }
    if (!fleet.gaps.empty()) {
        text += paint(style, Tone::notable, "Not counted in full") + '\n';
        for (const Gap& gap : fleet.gaps) {
            text += fmt::format("  {:10} {}: {}\n", name_of(gap.kind), one_line(gap.name),
                                one_line(gap.reason));
        }
        text += '\n';
    }
    if (!fleet.setups.empty()) {
        text += paint(style, Tone::strong, "Setups") + '\n' +
                first_few(fleet.setups, 20, "  ", setup_text) + '\n';
    }
    return text + fleet_waivers_text(style, fleet) + fleet_closing_lines(style, fleet);
}

} // namespace cuconform::fleet
