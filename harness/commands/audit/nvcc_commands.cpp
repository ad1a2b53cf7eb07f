#include "commands/audit/nvcc_commands.hpp"

#include "base/os/files.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/flags.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

/// In nvcc's words; empty if it takes the option.
std::string refusal_of(const BuildTools& tools, const std::string& option)
{
    static const os::Pattern refusal{
        "^nvcc fatal *: ((Unknown option|Unsupported gpu|Value ).*|.*expected a number)"};
    const os::TemporaryFolder folder;
    const LimitedRun answer =
        tools.sandbox.build({tools.toolkit.nvcc, "-dryrun", option}, folder.path());
    const auto match = refusal.find_in(answer.finished.out + answer.finished.err);
    return match ? match->at(1) : "";
}

} // namespace

bool builds_for(const BuildTools& tools, const std::string& architecture)
{
    // nvcc lists sm_90, and not sm_90a.
    const std::string plain = fmt::format("sm_{}", number_of_architecture(architecture));
    return std::ranges::count(tools.toolkit.architectures, plain) > 0 &&
           (architecture == plain || refusal_of(tools, "-arch=" + architecture).empty());
}

bool is_too_new(const Toolkit& toolkit, const std::string& architecture)
{
    return std::ranges::all_of(toolkit.architectures, [&](const std::string& offered) {
        return number_of_architecture(offered) < number_of_architecture(architecture);
    });
}

void check_commands(const BuildTools& tools, const page::Listing& listing, Listing& record)
{
    constexpr std::size_t most = 32;
    const auto refuse = [&](const std::string& option, const std::string& reason) {
        const auto line = std::ranges::find_if(listing.block.lines, [&](const page::Line& one) {
            return contains(one.text, option.substr(option.starts_with("sm_") ? 2 : 0));
        });
        record.findings.push_back(
            {FindingKind::command, line != listing.block.lines.end() ? line->number : record.line,
             fmt::format("nvcc {} refuses {}: {}", tools.toolkit.version, option, reason)});
    };
    Strings architectures = flags_in(listing.commands).architectures;
    architectures.resize(std::min(architectures.size(), most));
    for (const std::string& architecture : architectures) {
        if (is_too_new(tools.toolkit, architecture)) {
            record.unchecked = fmt::format("{} needs a later toolkit than {}", architecture,
                                           tools.toolkit.version);
        } else if (!builds_for(tools, architecture)) {
            refuse(architecture, "it does not build for that architecture");
        }
    }
    Argv options = options_in(listing.commands);
    options.resize(std::min(options.size(), most));
    for (const std::string& option : options) {
        if (const std::string refusal = refusal_of(tools, option); !refusal.empty()) {
            refuse(option, refusal);
        }
    }
}

} // namespace cuconform::audit
