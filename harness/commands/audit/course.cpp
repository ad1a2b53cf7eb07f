#include "commands/audit/course.hpp"

#include "base/input_error.hpp"
#include "base/ownership.hpp"

#include <fmt/format.h>

#include <fstream>

namespace cuconform::audit {
namespace {

/// Such as the audit.html of an earlier audit.
bool is_our_own(const std::filesystem::path& file)
{
    if (file.extension() != ".html") {
        return false;
    }
    std::string start(4096, ' ');
    std::ifstream{file}.read(start.data(), std::ssize(start));
    return !kind_of_output(start).empty();
}

/// Without hidden folders and what a site's generator made, which repeat the pages. No link is
/// followed, since a course is not trusted with what lies outside it.
std::set<std::filesystem::path> pages_below(const std::filesystem::path& course)
{
    constexpr std::size_t most = 5000;
    std::set<std::filesystem::path> pages;
    for (std::filesystem::recursive_directory_iterator walk{course}; walk != end(walk); ++walk) {
        const std::string name = walk->path().filename();
        if (name.starts_with('.') || is_one_of(name, "_build _site node_modules")) {
            walk.disable_recursion_pending();
        } else if (is_regular_file(walk->symlink_status()) &&
                   !page::format_by_name(walk->path()).empty() && !is_our_own(walk->path())) {
            pages.insert(walk->path().lexically_normal());
        }
        if (pages.size() > most) {
            throw InputError{fmt::format("{} holds more than {} pages; name folders within it",
                                         course.string(), most)};
        }
    }
    if (pages.empty()) {
        throw InputError{fmt::format("{} holds no Markdown, reStructuredText, HTML or notebook",
                                     course.string())};
    }
    return pages;
}

} // namespace

std::vector<page::Page> read_pages(const Strings& paths, const page::ReadOptions& reading)
{
    std::vector<page::Page> pages;
    std::set<std::filesystem::path> seen;
    const auto add = [&](const std::filesystem::path& path, const std::filesystem::path& course) {
        if (!seen.insert(path.lexically_normal()).second) {
            return;
        }
        try {
            pages.push_back(
                page::read_page(path, {.root = reading.root.empty() ? course : reading.root,
                                       .encoding = reading.encoding}));
        } catch (const InputError& error) {
            throw InputError{
                fmt::format("cannot read the page {}: {}", path.string(), error.what())};
        }
        pages.back().facts.is_of_a_course = !course.empty();
    };
    for (const std::string& path : paths) {
        if (std::error_code unknown; !std::filesystem::is_directory(path, unknown)) {
            add(path, {});
            continue;
        }
        try {
            for (const std::filesystem::path& file : pages_below(path)) {
                add(file, path);
            }
        } catch (const std::filesystem::filesystem_error& error) {
            throw InputError{
                fmt::format("cannot read all of {}: {}", path, error.code().message())};
        }
    }
    return pages;
}

} // namespace cuconform::audit
