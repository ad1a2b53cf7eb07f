#pragma once

#include "base/text/strings.hpp"
#include "commands/audit/libraries.hpp"
#include "commands/audit/limits.hpp"
#include "commands/audit/toolkit.hpp"

namespace cuconform::audit {

/// The name of a built program, in its folder.
inline constexpr const char* program_file = "program";

/// Beside it. The watcher makes this file its standard input.
inline constexpr const char* input_file = ".input";

/// Where a page's code is compiled and run: no network, none of the user's files or variables.
class Sandbox {
public:
    /// Throws UnusableTool if it is to enclose, and bubblewrap does not work here.
    Sandbox(const Toolkit& toolkit, bool encloses, const Libraries& libraries);

    [[nodiscard]] bool encloses() const { return !bubblewrap_.empty(); }

    /// From now on programs see this GPU.
    void admit(const model::Environment& gpu);

    /// Runs a tool in `folder`, where it may write.
    [[nodiscard]] LimitedRun build(const Argv& command, const std::filesystem::path& folder) const;

    /// Runs a command beside the folder's program. All that it writes is thrown away.
    [[nodiscard]] LimitedRun run(const Argv& command, const std::filesystem::path& folder,
                                 const Limits& limits) const;

private:
    [[nodiscard]] os::Command enclosed(const Argv& command, const std::filesystem::path& folder,
                                       const Argv& mounts) const;

    std::filesystem::path bubblewrap_;
    Argv system_mounts_;
    Argv gpu_mounts_;
    model::Variables variables_;
};

} // namespace cuconform::audit
