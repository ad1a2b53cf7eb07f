#include "commands/audit/sanitizer.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

std::optional<SanitizerError> complaint_of(const std::string& heading)
{
    static const os::Pattern leak{"^Leaked ([0-9,]+) bytes"};
    static const os::Pattern race{"^(Error|Warning): Race reported between (Read|Write)"};
    static const os::Pattern access{"^(Invalid |Misaligned|Illegal instruction|Out-of-range|Stack "
                                    "overflow|Malloc/Free|Warp (illegal|out-of-range))"};
    if (const auto match = leak.find_in(heading)) {
        return SanitizerError{FindingKind::leak,
                              match->at(1) + " bytes allocated here are never freed"};
    }
    if (const auto match = race.find_in(heading)) {
        return SanitizerError{FindingKind::race,
                              "this " + lowered(match->at(2)) +
                                  " of shared memory races with another thread's access"};
    }
    if (heading.starts_with("Uninitialized __global__ memory")) {
        return SanitizerError{FindingKind::uninitialized,
                              "this reads device memory that was never set"};
    }
    if (access.is_in(heading)) {
        return SanitizerError{FindingKind::bad_access, heading};
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string> sanitizer_flags(const std::string& tool)
{
    std::vector<std::string> flags{"--tool", tool, "--print-limit", "50"};
    if (tool == "memcheck") { // the watcher knows which of the errors the program looks at
        flags.insert(flags.end(), {"--leak-check", "full", "--report-api-errors", "no"});
    }
    return flags;
}

SanitizerLog read_sanitizer(const std::string& printed)
{
    static const os::Pattern frame{R"(Host Frame:.*\[(0x[0-9a-f]+)\] +in (.*/)?program$)"};
    constexpr std::string_view prefix = "========= ";
    SanitizerLog sanitized{.failure = "it gave no summary"};
    std::string trouble;
    std::string previous;
    bool is_in_complaint = false;
    for (const std::string_view line : split(printed, '\n')) {
        const std::size_t at = line.find(prefix); // the program's last line may lack its end
        if (at == std::string_view::npos) {
            continue;
        }
        const std::string text{line.substr(at + prefix.size(), 1000)};
        if (!text.starts_with(' ')) {
            std::optional<SanitizerError> complaint = complaint_of(text);
            is_in_complaint = complaint.has_value();
            if (complaint) {
                sanitized.errors.push_back(std::move(*complaint));
            } else if (contains(text, "SUMMARY:")) {
                sanitized.failure.clear();
            } else if (trouble.empty() &&
                       (text.starts_with("Error:") || text.starts_with("Internal"))) {
                trouble = text;
            }
        }
        if (is_in_complaint) {
            sanitized.errors.back().text += text + '\n';
            // Version 12.4 gives a frame's file a line of its own.
            const bool goes_on = trimmed(text).starts_with("in ");
            if (const auto match = frame.find_in(goes_on ? previous + text : text)) {
                sanitized.errors.back().addresses.push_back(match->at(1));
            }
        }
        previous = text;
    }
    // After a bad access every cudaFree fails, so all that is allocated seems to leak.
    if (std::ranges::count(sanitized.errors, FindingKind::bad_access, &SanitizerError::kind) > 0) {
        std::erase_if(sanitized.errors, [](const SanitizerError& complaint) {
            return complaint.kind == FindingKind::leak;
        });
    }
    sanitized.failure = trouble.empty() ? sanitized.failure : trouble;
    return sanitized;
}

} // namespace cuconform::audit
