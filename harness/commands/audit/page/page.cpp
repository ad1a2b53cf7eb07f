#include "commands/audit/page/page.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/encoding.hpp"
#include "commands/audit/page/html.hpp"
#include "commands/audit/page/markdown.hpp"
#include "commands/audit/page/plain_text.hpp"
#include "commands/audit/page/unread_inclusions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit::page {
namespace {

std::string format_of(const std::filesystem::path& path, std::string_view text)
{
    const std::string extension = lowered(path.extension().string());
    if (is_one_of(extension, ".md .markdown .mdx .myst .qmd .rmd")) {
        return "markdown";
    }
    if (extension == ".rst") {
        return "text";
    }
    const std::string start = lowered(head_of(text));
    if (is_one_of(extension, ".html .htm .xhtml") ||
        (start.starts_with('<') &&
         (contains(start, "<html") || contains(start, "<!doctype html")))) {
        return "html";
    }
    if (extension == ".ipynb") {
        throw InputError{"it is a notebook; export it as Markdown"};
    }
    return text.starts_with("```") || contains(text, "\n```") ? "markdown" : "text";
}

} // namespace

std::optional<std::size_t> header_of(const Page& page, std::size_t listing, const Item& item)
{
    const auto header = page.headers.find({listing, item.first_row});
    return header != page.headers.end() ? std::optional{header->second} : std::nullopt;
}

Page parse_page(const std::string& bytes, const std::filesystem::path& path,
                const ReadOptions& reading)
{
    // Elsewhere a `<meta>` may be part of a listing.
    const bool may_declare = format_of(path, bytes) == "html" || bytes.starts_with("<meta");
    const auto [text, encoding] =
        decode(bytes, reading.encoding.empty() && may_declare ? charset_declared_in(bytes)
                                                              : reading.encoding);
    if (constexpr std::ptrdiff_t most = 2'000'000; std::ranges::count(text, '\n') > most) {
        throw InputError{fmt::format("it has more than {} lines; split it", most)};
    }
    Page page{.facts = {.path = path, .format = format_of(path, text), .encoding = encoding}};
    Folder folder{path, reading};
    Blocks blocks;
    if (page.facts.format == "markdown") {
        read_markdown(text, folder, blocks);
    } else if (page.facts.format == "html") {
        read_html(text, 1, blocks);
    } else {
        read_plain_text(text, 1, folder, blocks);
    }
    page.listings = listings_of(blocks.take());
    add_unread_inclusions(text, page.listings);
    page.shown = page.listings.size();
    page.programs = programs_of(page.listings, folder);
    if (constexpr std::size_t most = 500; page.programs.size() > most) {
        throw InputError{fmt::format("it has more than {} programs; split it", most)};
    }
    page.headers = find_headers(page.listings, folder);
    return page;
}

Page read_page(const std::filesystem::path& path, const ReadOptions& reading)
{
    try {
        return parse_page(os::read_file(path, largest_page_mebibytes << 20U), path, reading);
    } catch (const std::system_error& error) {
        throw InputError{error.code() == std::errc::file_too_large
                             ? fmt::format("it is larger than {} MiB", largest_page_mebibytes)
                             : error.code().message()};
    }
}

} // namespace cuconform::audit::page
