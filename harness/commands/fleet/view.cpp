#include "commands/fleet/fleet_words.hpp"

#include "commands/report/account_words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace cuconform::fleet {

using namespace model;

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

std::string to_string(const Deviation& deviation)
{
    const bool has_both = !deviation.claim.empty() && !deviation.name.empty();
    const std::string subject = deviation.kind == DeviationKind::driver
                                    ? "driver"
                                    : deviation.claim + (has_both ? ", " : "") + deviation.name;
    return is_slowness(deviation)
               ? fmt::format("{}: {}, where the median of {} is {}", subject, deviation.value,
                             deviation.peers, deviation.usual)
               : fmt::format("{}: {}, where {} {} {}", subject, deviation.value,
                             count_of(deviation.peers, "peer"),
                             deviation.peers == 1 ? "has" : "have", deviation.usual);
}

std::string title_of(const Setup& setup)
{
    return setup.gpu == none
               ? "No GPU, toolkit " + setup.toolkit
               : fmt::format("{}, driver {}, toolkit {}", setup.gpu, setup.driver, setup.toolkit);
}

std::string to_string(const Behaviour& behaviour)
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

} // namespace cuconform::fleet
