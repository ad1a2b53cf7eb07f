#include "commands/fleet/fleet.hpp"

#include "base/text/host_ranges.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuconform::fleet {
namespace {

using namespace model;

/// With the nodes that it is about, unless that is all of them or the names say it.
std::string cause_of_omission(const Omission& omission, std::size_t all_hosts)
{
    constexpr std::size_t longest_list = 60;
    if (omission.kind == "node" || omission.kind == "GPU" || omission.hosts.size() == all_hosts) {
        return omission.cause;
    }
    const std::string list = host_ranges(omission.hosts);
    return fmt::format("{}, on {}", omission.cause,
                       list.size() > longest_list ? count_of(omission.hosts.size(), "node") : list);
}

void account_for_findings(const Fleet& fleet, Account& account)
{
    for (const Outlier& outlier : fleet.outliers) {
        account.push_back({Standing::worse, outlier.member.gpu == none ? "node" : "GPU",
                           to_string(outlier.member),
                           std::ranges::any_of(outlier.deviations, &Deviation::is_from_baseline)
                               ? "it is worse than the baseline"
                               : "it is unlike its peers"});
    }
    std::map<std::string, std::string> claims;
    for (const Setup& setup : fleet.setups) {
        for (const Behaviour& behaviour : setup.behaviours) {
            for (const std::string& id : behaviour.unexpected) {
                claims.try_emplace(id, "its result is unexpected");
            }
        }
    }
    for (const Outlier& outlier : fleet.outliers) {
        for (const Deviation& deviation : outlier.deviations) {
            if (!deviation.claim.empty()) {
                claims.try_emplace(deviation.claim, deviation.is_from_baseline
                                                        ? "it is worse than in the baseline"
                                                        : "its results differ among peers");
            }
        }
    }
    for (const auto& [id, cause] : claims) {
        account.push_back({Standing::worse, "claim", id, cause});
    }
}

void account_for_gaps(const Fleet& fleet, Account& account)
{
    for (const Gap& gap : fleet.gaps) {
        if (gap.kind != GapKind::duplicate) {
            account.push_back({Standing::incomplete,
                               gap.kind == GapKind::missing ? "node" : "report", gap.name,
                               gap.reason.substr(0, gap.reason.find_last_not_of('.') + 1)});
        }
    }
    for (const Omission& omission : fleet.omissions) {
        const std::string cause = cause_of_omission(omission, fleet.hosts);
        for (const std::string& name : omission.names) {
            account.push_back({omission.standing, omission.kind, name, cause});
        }
    }
}

void account_for_the_rest(const Fleet& fleet, Account& account)
{
    std::set<std::pair<std::string, std::string>> listed;
    for (const Item& item : account) {
        if (item.standing != Standing::left_out) {
            listed.emplace(item.kind, item.name);
        }
    }
    for (const Setup& setup : fleet.setups) {
        for (const Behaviour& behaviour : setup.behaviours) {
            if (behaviour.standing > Standing::fine || !behaviour.unexpected.empty()) {
                listed.emplace("toolkit", setup.toolkit);
                for (const std::string& host : behaviour.hosts) {
                    listed.emplace("node", host);
                }
            }
        }
    }
    const auto add_fine = [&](const char* kind, const std::string& name) {
        if (listed.emplace(kind, name).second) {
            account.push_back({Standing::fine, kind, name});
        }
    };
    for (const Member& member : fleet.sound) {
        add_fine("node", member.host);
        add_fine("toolkit", member.toolkit);
        if (member.gpu != none) {
            add_fine("GPU", to_string(member));
        }
    }
    for (const std::string& id : fleet.claims) {
        add_fine("claim", id);
    }
}

} // namespace

std::string to_string(const Member& member)
{
    return member.gpu_uuid.empty() ? member.host
                                   : fmt::format("{} {}", member.host, member.gpu_uuid);
}

std::size_t count_gaps(const Fleet& fleet, GapKind kind)
{
    return static_cast<std::size_t>(std::ranges::count(fleet.gaps, kind, &Gap::kind));
}

bool is_slowness(const Deviation& deviation)
{
    return deviation.kind == DeviationKind::time || deviation.kind == DeviationKind::bandwidth;
}

Account account_of(const Fleet& fleet)
{
    Account account;
    account_for_findings(fleet, account);
    account_for_gaps(fleet, account);
    account_for_the_rest(fleet, account);
    return account;
}

} // namespace cuconform::fleet
