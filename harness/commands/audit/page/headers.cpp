#include "commands/audit/page/headers.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit::page {
namespace {

/// From the listing's title, its first comment, or the prose before it.
std::string header_name_of(const Listing& listing)
{
    static const os::Pattern name{R"([-[:alnum:]_]+\.(cuh|hpp|h|inl)\b)"};
    static const os::Pattern of_others{
        R"(^(cuda(_runtime|_runtime_api|_fp16)?|device_\w+|driver_types|vector_types|cublas\w*|std\w+|math)\.h)"};
    if (listing.kind != ListingKind::fragment || listing.directives.skip ||
        std::ranges::count(listing.outline.items, ItemKind::statement, &Item::kind) > 0) {
        return "";
    }
    const std::string first = head_of(listing.block.lines.front().text);
    for (const std::string& text :
         {head_of(listing.block.title), first.starts_with('/') ? first : "", listing.block.lead}) {
        if (const auto match = name.find_in(text); match && !of_others.is_in(match->front())) {
            return match->front();
        }
    }
    return "";
}

/// By row.
std::map<std::uint32_t, std::string> quoted_includes(const Listing& listing)
{
    std::map<std::uint32_t, std::string> names;
    for (const Item& item : listing.outline.items) {
        if (item.kind == ItemKind::include && item.names.begin()->starts_with('"')) {
            const std::string& quoted = *item.names.begin();
            names.emplace(item.first_row, quoted.substr(1, quoted.size() - 2));
        }
    }
    return names;
}

/// A file is built with the whole header beside it, even if the page shows a part of that.
Block header_beside(const Block& includer, std::uint32_t row, const std::string& name,
                    bool is_shown, Folder& folder)
{
    const int line = includer.lines.at(row).number;
    if (!includer.file.empty()) {
        return folder.include(line, name, includer.file);
    }
    return is_shown ? Block{} : folder.include(line, name, includer.saved_as);
}

} // namespace

Headers find_headers(std::vector<Listing>& listings, Folder& folder)
{
    constexpr std::size_t most_files = 200;
    std::map<std::string, std::set<std::size_t>> named;
    for (std::size_t at = 0; at < listings.size(); ++at) {
        named[header_name_of(listings[at])].insert(at);
    }
    named.erase("");

    Headers headers;
    std::map<std::filesystem::path, std::size_t> files;
    for (std::size_t at = 0; at < listings.size(); ++at) {
        for (const auto& [row, name] : quoted_includes(listings[at])) {
            const auto shown = named.find(std::filesystem::path{name}.filename());
            const bool is_shown = shown != named.end() && !shown->second.contains(at);
            Block file = header_beside(listings[at].block, row, name, is_shown, folder);
            if (is_shown && file.lines.empty()) {
                // The latest version so far, or else the first to come.
                const auto after = shown->second.upper_bound(at);
                headers[{at, row}] = after == shown->second.begin() ? *after : *std::prev(after);
                continue;
            }
            if (file.lines.empty() || (files.size() == most_files && !files.contains(file.file))) {
                continue; // the toolkit may have it
            }
            const auto [entry, is_new] = files.emplace(file.file, listings.size());
            headers[{at, row}] = entry->second;
            if (is_new) {
                listings.push_back(code_listing(std::move(file)));
            }
        }
    }
    return headers;
}

} // namespace cuconform::audit::page
