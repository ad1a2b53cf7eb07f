#pragma once

#include "commands/audit/page/page.hpp"

namespace cuconform::audit {

/// What a page's nvcc commands ask for.
struct PageFlags {
    Argv flags{};            ///< those on our list of harmless ones
    Argv dropped{};          ///< those that are not, and may matter
    Strings architectures{}; ///< as "sm_80" or "sm_90a"
    bool wants_native{};     ///< the architecture of whatever GPU the reader has
    bool wants_plain_ptx{};  ///< by `-arch=sm_90a`, which builds for compute_90 too
    bool has_own_paths{};    ///< to headers or libraries that are not the toolkit's
};

PageFlags flags_in(const std::vector<Argv>& commands);

/// The options of these nvcc commands that are plain enough to ask nvcc about, as the page spells
/// them. Architectures, placeholders and what is meant for another tool are not among them.
Argv options_in(const std::vector<Argv>& commands);

/// 90 of "sm_90" and "sm_90a"; -1 for what is no architecture.
int number_of_architecture(const std::string& name);

/// The flag that links the library to which this symbol belongs; else empty.
std::string library_of(const std::string& symbol);

} // namespace cuconform::audit
