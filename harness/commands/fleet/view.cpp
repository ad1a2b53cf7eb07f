#include "commands/fleet/view.hpp"

#include "base/text/host_ranges.hpp"
#include "base/text/printable.hpp"
#include "commands/report/common_view.hpp"
#include "commands/run/waiver_notes.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace cuconform::fleet {
namespace {

using namespace model;
using namespace view;

std::string headline(const Fleet& fleet, const Account& account)
{
    std::vector parts{fleet.outliers.empty() ? std::string{"No outliers"}
                                             : count_of(fleet.outliers.size(), "outlier")};
    for (const auto& [kind, noun] : {std::pair{GapKind::missing, "missing node"},
                                     {GapKind::incomplete, "incomplete report"},
                                     {GapKind::broken, "broken report"},
                                     {GapKind::duplicate, "duplicate"}}) {
        if (const std::size_t count = count_gaps(fleet, kind); count > 0) {
            parts.push_back(count_of(count, noun));
        }
    }
    if (fleet.unexpected > 0) {
        parts.push_back(count_of(fleet.unexpected, "report") + " with unexpected results");
    }
    if (const std::string counts = report::counts_of(account, Standing::unchecked);
        !counts.empty()) {
        parts.push_back(counts + " not checked");
    }
    return fmt::format("{}.", fmt::join(parts, ", "));
}

std::string extent_of(const Fleet& fleet)
{
    const bool has_gpu =
        std::ranges::any_of(fleet.setups, [](const Setup& setup) { return setup.gpu != none; });
    return fmt::format("{} from {}, in {}.{}", count_of(fleet.reports, "report"),
                       count_of(fleet.hosts, "host"), count_of(fleet.setups.size(), "setup"),
                       has_gpu ? "" : " No GPU was tested.");
}

std::string hosts_in_brief(const std::vector<std::string>& hosts)
{
    constexpr std::size_t longest = 200;
    const std::string ranges = host_ranges(hosts);
    return ranges.size() > longest
               ? count_of(hosts.size(), "host") + ", which `fleet merge --drain` lists"
               : ranges;
}

std::string setup_title(const Setup& setup)
{
    return setup.gpu == none
               ? "No GPU, toolkit " + setup.toolkit
               : fmt::format("{}, driver {}, toolkit {}", setup.gpu, setup.driver, setup.toolkit);
}

/// "998 as usual" or "2 unlike the others; unexpected: a.b"
std::string behaviour_text(const Behaviour& behaviour)
{
    constexpr std::size_t most = 5;
    constexpr std::array by_standing{"with a waiver", "as usual", "not fully checked",
                                     "unlike the others", "incomplete"};
    const auto& ids = behaviour.unexpected;
    const bool fails_alike = behaviour.standing == Standing::fine && !ids.empty();
    return fmt::format("{} {}{}{}{}", behaviour.gpus,
                       fails_alike ? "failing"
                                   : by_standing.at(static_cast<std::size_t>(behaviour.standing)),
                       ids.empty() ? "" : "; unexpected: ",
                       fmt::join(std::span{ids}.first(std::min(ids.size(), most)), ", "),
                       ids.size() > most ? fmt::format(" and {} more", ids.size() - most) : "");
}

using OutlierGroup = std::vector<const Outlier*>;

/// Outliers that deviate alike, but for how slow they are. The smallest groups come first.
std::vector<OutlierGroup> outlier_groups(const Fleet& fleet)
{
    std::vector<OutlierGroup> groups;
    std::map<std::string, std::size_t> known;
    for (const Outlier& outlier : fleet.outliers) {
        std::string key = outlier.member.gpu + '\n' + outlier.member.toolkit;
        for (const Deviation& deviation : outlier.deviations) {
            key += '\n' + (is_slowness(deviation) ? deviation.claim : to_string(deviation));
        }
        const auto [entry, is_new] = known.try_emplace(key, groups.size());
        (is_new ? groups.emplace_back() : groups[entry->second]).push_back(&outlier);
    }
    std::ranges::stable_sort(groups, {}, &OutlierGroup::size);
    return groups;
}

Block outliers_block(const OutlierGroup& group)
{
    Blocks names;
    for (const Outlier* outlier : group) {
        const Deviation& last = outlier->deviations.back();
        names.push_back(line(
            strong(to_string(outlier->member)) +
            only(Reach::terminal, " (" + outlier->member.gpu + ")") +
            only(Reach::pages, group.size() > 1 && is_slowness(last) ? " " + last.value : "")));
    }
    Blocks deviations;
    for (const Deviation& deviation : group.front()->deviations) {
        deviations.push_back(line(only(Reach::terminal, "  ") + to_string(deviation)));
    }
    const Member& first = group.front()->member;
    const std::string kind =
        fmt::format("{} × {}, toolkit {}", group.size(), first.gpu, first.toolkit);
    return box("outliers", {box("members", {first_few(names, 20, 4)},
                                only(Reach::pages, toned(Tone::faint, kind))),
                            box("deviations", {first_few(deviations, 8, 6)})});
}

Block gap_block(const Gap& gap)
{
    constexpr std::size_t column = 11;
    const std::string_view kind = name_of(gap.kind);
    return line(toned(gap.kind == GapKind::duplicate ? Tone::plain : Tone::bad, badge(kind)) +
                std::string(column - kind.size(), ' ') + strong(gap.name) + ": " + gap.reason);
}

Block setup_block(const Setup& setup)
{
    constexpr std::size_t longest = 60;
    Blocks behaviours;
    for (const Behaviour& behaviour : setup.behaviours) {
        const std::string hosts = host_ranges(behaviour.hosts);
        const bool is_cut = hosts.size() > longest;
        behaviours.push_back(box(
            "", {line(toned(behaviour.unexpected.empty() ? Tone::plain : Tone::bad,
                            behaviour_text(behaviour)) +
                      fmt::format(" ({}{})", hosts.substr(0, longest), is_cut ? "…" : "")),
                 only(Reach::pages, fold("All these hosts", {line(code(is_cut ? hosts : ""))}))}));
    }
    return box("change", {first_few(behaviours, 5, 5)},
               strong(fmt::format("{} × {}", setup.gpus, setup_title(setup))));
}

template <class Thing>
Blocks block_for_each(const std::vector<Thing>& things, Block (*block_of)(const Thing&))
{
    Blocks blocks;
    std::ranges::transform(things, std::back_inserter(blocks), block_of);
    return blocks;
}

} // namespace

std::string to_string(const Deviation& deviation)
{
    const bool has_both = !deviation.claim.empty() && !deviation.name.empty();
    const std::string subject = deviation.kind == DeviationKind::driver
                                    ? "driver"
                                    : deviation.claim + (has_both ? ", " : "") + deviation.name;
    if (deviation.is_from_baseline) {
        return fmt::format("{}: {}, where the baseline has {}", subject, deviation.value,
                           deviation.usual);
    }
    return is_slowness(deviation)
               ? fmt::format("{}: {}, where the median of {} is {}", subject, deviation.value,
                             deviation.peers, deviation.usual)
               : fmt::format("{}: {}, where {} {} {}", subject, deviation.value,
                             count_of(deviation.peers, "peer"),
                             deviation.peers == 1 ? "has" : "have", deviation.usual);
}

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

Document document_of(const Fleet& fleet)
{
    const Account account = account_of(fleet);
    return {"Fleet",
            {headline(fleet, account),
             standing_of(account) == Standing::fine ? Tone::good : Tone::bad,
             {first_few(lines(run::waiver_notes(fleet.waivers)), fleet.waivers.size(), 5),
              first_few(lines(report::unchecked_lines(account)), 20, 5), line(extent_of(fleet)),
              prose(fleet.drain.empty() ? "" : "To drain: " + hosts_in_brief(fleet.drain) + ".")},
             report::left_out_sentence(account)},
            {report::legend(),
             section("outliers", toned(Tone::bad, "Outliers"),
                     {first_few(block_for_each(outlier_groups(fleet), outliers_block), 50, 25)}),
             section("gaps", toned(Tone::notable, "Missing, incomplete or unused reports"),
                     {first_few(block_for_each(fleet.gaps, gap_block), fleet.gaps.size(), 15)}),
             section("setups", strong("Setups"),
                     {first_few(block_for_each(fleet.setups, setup_block), 20, 15)}),
             run::proposals_section("If that is on purpose, give these to --waivers",
                                    fleet.proposals, 8)}};
}

} // namespace cuconform::fleet
