#pragma once

#include "commands/diff/compare.hpp"
#include "model/account.hpp"

namespace cuconform::tests {

/// The exit code of a diff of these runs.
inline int exit_of(const std::vector<model::Report>& before,
                   const std::vector<model::Report>& after,
                   diff::Extent extent = diff::Extent::all_hosts)
{
    return static_cast<int>(
        exit_code_of(account_of(diff::compare(before, after, {.extent = extent}))));
}

} // namespace cuconform::tests
