#include "commands/audit/page/unread_inclusions.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit::page {
namespace {

bool brings_in_code(const std::string& line, std::string_view next)
{
    static const os::Pattern directive{
        R"(^(\.\. +[-a-z]*include::|include::|\\(lstinputlisting|inputminted)|<<< |-+8<-+|@include|)"
        R"(\{(\{[<%]?|%|!) *[-#_a-z]*(include|readfile|code[^b]|snippet|embed)|\{!|#\+INCLUDE|\[!code|:::code|```+\{include\}))"};
    static const os::Pattern fence_with_file{R"(^```.*\b(file|src|include)=)"};
    static const os::Pattern source{R"(\w\.(cu|cuh|cpp|cc|c)\b)"};
    static const os::Pattern gist{R"(^(<script[^>]*gist\.github|\{(\{<|%) *gist ))"};
    if (line.find_first_of(".i\\<-@{#[:`") != 0) {
        return false;
    }
    return gist.is_in(line) ||
           (source.is_in(line) && (directive.is_in(line) || (fence_with_file.is_in(line) &&
                                                             trimmed(next).starts_with("```"))));
}

} // namespace

void add_unread_inclusions(std::string_view text, std::vector<Listing>& listings)
{
    const std::vector<std::string_view> lines = split(text, '\n');
    std::set<int> read;
    constexpr const char* doubt = "it brings in code in a way that audit does not follow";
    for (Listing& listing : listings) {
        if (listing.block.lines.size() == 1 &&
            brings_in_code(head_of(listing.block.lines.front().text), "")) {
            listing.doubt = doubt;
        }
        read.insert(listing.block.line);
        for (const Line& line : listing.block.lines) {
            read.insert(line.number);
        }
    }
    constexpr std::size_t most = 100;
    for (std::size_t at = 0, added = 0; at < lines.size() && added < most; ++at) {
        const int number = static_cast<int>(at) + 1;
        const std::string line = read.contains(number) ? "" : head_of(lines[at]);
        if (!brings_in_code(line, at + 1 < lines.size() ? lines[at + 1] : "")) {
            continue;
        }
        const auto later = std::ranges::find_if(
            listings, [&](const Listing& listing) { return listing.block.line > number; });
        listings.insert(
            later, {.block = {.line = number, .lines = {{number, line}}},
                    .kind = ListingKind::other,
                    .directives = {.skip = at > 0 && contains(lines[at - 1], "cuconform: skip")},
                    .doubt = doubt});
        ++added;
    }
}

} // namespace cuconform::audit::page
