#include "commands/audit/page/page.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/encoding.hpp"
#include "commands/audit/page/html.hpp"
#include "commands/audit/page/markdown.hpp"
#include "commands/audit/page/not_for_nvcc.hpp"
#include "commands/audit/page/notebook.hpp"
#include "commands/audit/page/plain_text.hpp"
#include "commands/audit/page/unread_inclusions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit::page {
namespace {

std::string format_of(const std::filesystem::path& path, std::string_view text)
{
    if (std::string format = format_by_name(path); !format.empty()) {
        return format;
    }
    const std::string start = lowered(head_of(text));
    if (start.starts_with('<') && (contains(start, "<html") || contains(start, "<!doctype html"))) {
        return "html";
    }
    if (start.starts_with('{') && contains(text, "\"nbformat\"")) {
        return "notebook";
    }
    return text.starts_with("```") || contains(text, "\n```") ? "markdown" : "text";
}

std::vector<Listing> find_listings(const std::string& text, AuditedPage& facts, Folder& folder)
{
    Blocks blocks;
    if (facts.format == "notebook") {
        const Notebook notebook = parse_notebook(text);
        facts.cells = cells_of(notebook);
        read_notebook(notebook, facts.cells, folder, blocks);
        return listings_of(blocks.take());
    }
    if (facts.format == "markdown") {
        read_markdown(text, 1, folder, blocks);
    } else if (facts.format == "html") {
        read_html(text, 1, blocks);
    } else {
        read_plain_text(text, 1, folder, blocks);
    }
    std::vector<Listing> listings = listings_of(blocks.take());
    add_unread_inclusions(text, listings);
    return listings;
}

/// A reader's errors start with the line, if they have one.
std::string in_terms_of_cells(const std::string& error, const Cells& cells)
{
    static const os::Pattern start{"^line ([0-9]+)"};
    const auto match = start.find_in(head_of(error));
    return match ? cells.words(number_in(match->back())) + error.substr(match->front().size())
                 : error;
}

/// Unless the page says what to expect of it.
void leave_out_if_not_for_nvcc(Listing& listing, const std::filesystem::path& page)
{
    if (listing.kind == ListingKind::program && !listing.directives.skip &&
        !listing.directives.fails) {
        listing.left_out = reason_to_leave_out(listing, page);
        listing.directives.skip = !listing.left_out.empty();
    }
}

} // namespace

std::string format_by_name(const std::filesystem::path& path)
{
    const std::string extension = lowered(path.extension().string());
    if (is_one_of(extension, ".md .markdown .mdx .myst .qmd .rmd")) {
        return "markdown";
    }
    if (is_one_of(extension, ".html .htm .xhtml")) {
        return "html";
    }
    if (extension == ".ipynb") {
        return "notebook";
    }
    return extension == ".rst" ? "text" : "";
}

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
    check_length_of_page(std::ranges::count(text, '\n'));
    Page page{.facts = {.path = path, .format = format_of(path, text), .encoding = encoding}};
    Folder folder{path, reading};
    try {
        page.listings = find_listings(text, page.facts, folder);
    } catch (const InputError& error) {
        throw InputError{in_terms_of_cells(error.what(), page.facts.cells)};
    }
    for (Listing& listing : page.listings) {
        leave_out_if_not_for_nvcc(listing, path);
    }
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
