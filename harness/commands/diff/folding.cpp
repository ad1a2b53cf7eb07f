#include "commands/diff/folding.hpp"

#include <algorithm>
#include <set>

namespace cuconform::diff {
namespace {

bool is_timing(const Change& change)
{
    return change.kind == ChangeKind::timing;
}

std::vector<const Change*> telling_changes(const Diff& diff)
{
    std::vector<const Change*> changes;
    for (const Change& change : diff.changes) {
        if (!is_timing(change) || change.standing != model::Standing::fine ||
            !change.waiver.empty()) {
            changes.push_back(&change);
        }
    }
    return changes;
}

bool are_alike(const Diff& one, const Diff& other)
{
    const auto is_same = [](const Change* left, const Change* right) {
        return is_timing(*left) && is_timing(*right)
                   ? std::tie(left->id, left->standing, left->waiver) ==
                         std::tie(right->id, right->standing, right->waiver)
                   : *left == *right;
    };
    return title_of(one.before) == title_of(other.before) &&
           title_of(one.after) == title_of(other.after) && one.problem == other.problem &&
           one.compared == other.compared && (one.confirmed == 0) == (other.confirmed == 0) &&
           std::ranges::equal(telling_changes(one), telling_changes(other), is_same);
}

} // namespace

void fold_into(std::vector<Diff>& diffs, Diff diff)
{
    const auto fold =
        std::ranges::find_if(diffs, [&](const Diff& each) { return are_alike(each, diff); });
    if (fold == diffs.end()) {
        diffs.push_back(std::move(diff));
        return;
    }
    AlikeGpu& gpu = fold->alike.emplace_back(
        AlikeGpu{diff.after.host, diff.after.gpu_uuid, std::move(diff.environment)});
    std::ranges::copy_if(diff.changes, std::back_inserter(gpu.timings), is_timing);
}

std::vector<std::string> hosts_of(const Diff& diff)
{
    std::set<std::string> hosts{diff.after.host};
    std::ranges::transform(diff.alike, std::inserter(hosts, hosts.end()), &AlikeGpu::host);
    return {hosts.begin(), hosts.end()};
}

} // namespace cuconform::diff
