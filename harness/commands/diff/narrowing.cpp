#include "commands/diff/narrowing.hpp"

#include <algorithm>

namespace cuconform::diff {

void narrow(Change& change, const model::Claim& claim, const run::Usage& usage)
{
    const std::size_t unused = std::erase_if(change.bad_values, [&](const Difference& value) {
        return !concerns(usage, claim, value.name);
    });
    // A crash is of no one value, and could be of any function.
    const bool were_all_unused =
        unused > 0 && change.bad_values.empty() && change.is != model::Verdict::error;
    if (change.standing != model::Standing::left_out &&
        (were_all_unused || !concerns(usage, claim))) {
        change.was_finding = is_worse(change);
        change.standing = model::Standing::left_out;
        change.cause = model::unused_by_program;
        change.symptom = {};
    }
}

std::size_t findings_set_aside(const Comparison& comparison)
{
    std::size_t count = 0;
    for (const Diff& diff : comparison.diffs) {
        count +=
            static_cast<std::size_t>(std::ranges::count_if(diff.changes, &Change::was_finding));
    }
    return count;
}

} // namespace cuconform::diff
