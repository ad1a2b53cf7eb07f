#pragma once

#include "commands/audit/libraries.hpp"
#include "commands/audit/limits.hpp"
#include "commands/audit/page/page.hpp"

#include <functional>

namespace cuconform::audit {

struct Settings {
    std::string nvcc{};
    std::string toolkit{};
    std::string architecture{};
    std::filesystem::path cache{}; ///< empty for none
    Libraries libraries{};
    unsigned jobs = 1;
    bool sandboxed = true;
    bool runs_programs{};
    Limits limits{};
    std::vector<model::Claim> claims{};

    /// Tries the GPU. Unset to leave out the programs that need one.
    std::function<model::Checkup()> find_gpu{};
};

/// `on_program` hears of each program as it is done, one at a time. Whatever stops the audit short
/// becomes its `problem`; only InputError is thrown.
Audit audit_pages(const std::vector<page::Page>& pages, const Settings& settings,
                  const std::function<void(const Listing&)>& on_program);

} // namespace cuconform::audit
