#include "commands/diff/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

std::string gist_of_finding(const Change& change)
{
    std::string text{name_of(change.kind)};
    for (const auto& [name, before, after] : change.details) {
        text += fmt::format("; {}: {} → {}", name, before, after);
    }
    return text;
}

std::string gpu_name_of(const Environment& environment)
{
    return environment.gpu_uuid.empty()
               ? environment.gpu
               : fmt::format("{} {}", environment.gpu, environment.gpu_uuid);
}

} // namespace

void learn(Comparison& comparison, const Claim& claim)
{
    const auto known = comparison.claims.find(claim.id);
    if (known != comparison.claims.end() && known->second.statement.empty()) {
        known->second = claim;
    }
}

std::size_t findings_in(const Comparison& comparison)
{
    return count_items(account_of(comparison), Standing::worse);
}

Account account_of(const Diff& diff)
{
    Account account;
    for (const Change& change : diff.changes) {
        account.push_back({change.standing, "claim", change.id,
                           is_worse(change) ? gist_of_finding(change) : change.cause});
    }
    Item run{Standing::fine, "run", title_of(diff.after)};
    if (diff.problem || diff.confirmed == 0) {
        run.standing = diff.problem ? Standing::incomplete : Standing::unchecked;
        run.cause = diff.problem ? diff.problem->cause : "no claim could be compared";
    }
    account.push_back(std::move(run));
    return account;
}

Account account_of_unpaired(const Comparison& comparison)
{
    Account account = comparison.unpaired;
    for (const Environment& gone : comparison.only_before) {
        account.push_back({Standing::worse, "GPU", gpu_name_of(gone), "it has vanished"});
    }
    for (const Environment& come : comparison.only_after) {
        account.push_back(
            {Standing::unchecked, "GPU", gpu_name_of(come), "OLD has no run of that model"});
    }
    return account;
}

Account account_of(const Comparison& comparison)
{
    Account account = account_of_unpaired(comparison);
    for (const Diff& diff : comparison.diffs) {
        std::ranges::move(account_of(diff), std::back_inserter(account));
    }
    return account;
}

bool is_conclusive(const Comparison& comparison)
{
    const Account account = account_of(comparison);
    return count_items(account, Standing::unchecked) + count_items(account, Standing::incomplete) ==
           0;
}

} // namespace cuconform::diff
