#include "base/user_files.hpp"

#include "base/os/files.hpp"
#include "base/ownership.hpp"
#include "base/text/charset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuconform {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_mebibytes = 256;

[[noreturn]] void refuse_to_write(const fs::path& file, const std::string& cause)
{
    throw InputError{fmt::format("cannot write {}: {}", file.string(), cause)};
}

bool is_like(const fs::path& file, std::string_view sample)
{
    const std::string text = read_input(file, "the file that is already in",
                                        [](std::string&& read) { return std::move(read); });
    const std::string_view kind = kind_of_output(sample);
    return text.empty() || text == sample || (!kind.empty() && kind == kind_of_output(text));
}

/// Where its links lead, even if nothing is there yet.
fs::path place_for(const fs::path& file, std::string_view content)
{
    const fs::file_status status = fs::status(file);
    if (fs::is_directory(status)) {
        throw std::system_error{std::make_error_code(std::errc::is_a_directory)};
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        refuse_to_write(file, "it is not a plain file");
    }
    if (fs::exists(status) && !is_like(file, content)) {
        refuse_to_write(
            file,
            "what is there is no such output of cuconform; move that, or choose another place");
    }
    fs::path place = file;
    while (fs::is_symlink(place)) { // fs::status has refused a loop
        place = place.parent_path() / fs::read_symlink(place);
    }
    return place;
}

} // namespace

std::string read_text(const fs::path& file)
{
    std::string text;
    try {
        text = os::read_file(file, largest_mebibytes << 20U);
    } catch (const std::system_error& error) {
        throw InputError{error.code() == std::errc::file_too_large
                             ? fmt::format("it is larger than {} MiB", largest_mebibytes)
                             : error.code().message()};
    }
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        auto converted = to_utf8(std::move(text), "UTF-16"); // as Windows PowerShell's `>` writes
        if (!converted) {
            throw InputError{"it is truncated or damaged UTF-16"};
        }
        return std::move(*converted);
    }
    return text;
}

std::vector<fs::path> files_below(const fs::path& folder, const FileFilter& is_wanted)
{
    std::vector<fs::path> files;
    fs::path current = folder;
    try {
        std::set visited{fs::canonical(folder)};
        for (std::vector pending{folder}; !pending.empty();) {
            current = std::move(pending.back());
            pending.pop_back();
            // A run that is still writing here makes and removes its staging folders.
            std::error_code error;
            for (const auto& entry : fs::directory_iterator{current, error}) {
                std::error_code gone;
                if (entry.is_directory(gone) && visited.insert(fs::canonical(entry, gone)).second) {
                    pending.push_back(entry.path());
                } else if (is_wanted(entry)) {
                    files.push_back(entry.path());
                }
            }
            if (error && error != std::errc::no_such_file_or_directory) {
                throw std::system_error{error};
            }
        }
    } catch (const std::system_error& error) {
        throw InputError{
            fmt::format("cannot search {}: {}", current.string(), error.code().message())};
    }
    std::ranges::sort(files);
    return files;
}

std::vector<fs::path> files_below(const fs::path& folder, std::string_view name)
{
    return files_below(
        folder, [&](const fs::directory_entry& entry) { return entry.path().filename() == name; });
}

void check_searchable(const char* flag, const fs::path& real)
{
    if (real.string().find_first_of(":;$") != std::string::npos) {
        throw InputError{fmt::format(
            "{} {}: the loader cannot search a path that holds : or ; or $", flag, real.string())};
    }
}

void write_output(const fs::path& file, std::string_view content)
{
    try {
        os::write_atomically(place_for(file, content), content);
    } catch (const std::system_error& error) {
        refuse_to_write(file, error.code().message());
    }
}

void check_writable(const fs::path& file, std::string_view sample)
{
    try {
        const fs::path folder = fs::absolute(place_for(file, sample)).parent_path();
        fs::create_directories(folder);
        const os::TemporaryFolder trial{folder};
    } catch (const std::system_error& error) {
        refuse_to_write(file, error.code().message());
    }
}

void remove_output(const fs::path& file, std::string_view sample)
{
    if (std::error_code error; fs::is_regular_file(file, error) && is_like(file, sample) &&
                               !fs::remove(fs::canonical(file, error), error) && error) {
        throw InputError{fmt::format("cannot remove {}: {}", file.string(), error.message())};
    }
}

} // namespace cuconform
