#include "base/ownership.hpp"

#include <array>

namespace cuconform {
namespace {

struct Signature {
    std::string_view kind;
    std::string_view start;
    std::string_view further_on;
};

constexpr auto signatures = std::to_array<Signature>({
    {"metrics", "# HELP cuconform_", ""},
    {"an architecture's README", "<!-- Written by `cuconform report`", ""},
    {"a diff", "# cuconform diff: ", ""},
    {"a report", "# ", "\n## Score by source"},
    {"a page", "<!", " · cuconform</title>"},
    {"a report's JUnit", "<?xml", "<property name=\"cuconform\""},
    {"JUnit", "<?xml", "<testsuites name=\"cuconform\""},
    {"a diff's JSON", "{", "\"only_old\""},
    {"JSON", "{", "\"format\""},
});

} // namespace

std::string_view kind_of_output(std::string_view text)
{
    text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    for (const auto& [kind, start, further_on] : signatures) {
        if (text.starts_with(start) && text.find(further_on) != std::string_view::npos) {
            return kind;
        }
    }
    return "";
}

} // namespace cuconform
