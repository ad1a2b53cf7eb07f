#include "cli/files.hpp"

#include "os/files.hpp"
#include "text/charset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuconform::cli {
namespace {

namespace fs = std::filesystem;
using model::InputError;

constexpr std::size_t largest_mebibytes = 256;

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

std::vector<fs::path> files_below(const fs::path& folder, std::string_view name)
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
                } else if (entry.path().filename() == name) {
                    files.push_back(entry.path());
                }
            }
            if (error && error != std::errc::no_such_file_or_directory) {
                throw std::system_error{error};
            }
        }
    } catch (const std::system_error& error) {
        throw model::InputError{
            fmt::format("cannot search {}: {}", current.string(), error.code().message())};
    }
    std::ranges::sort(files);
    return files;
}

void write_output(const fs::path& file, std::string_view content)
{
    try {
        os::write_atomically(file, content);
    } catch (const std::system_error& error) {
        throw InputError{fmt::format("cannot write {}: {}", file.string(), error.code().message())};
    }
}

void check_writable(const fs::path& file)
{
    try {
        if (fs::is_directory(file)) {
            throw std::system_error{std::make_error_code(std::errc::is_a_directory)};
        }
        fs::create_directories(fs::absolute(file).parent_path());
        const os::TemporaryFolder trial{fs::absolute(file).parent_path()};
    } catch (const std::system_error& error) {
        throw InputError{fmt::format("cannot write {}: {}", file.string(), error.code().message())};
    }
}

} // namespace cuconform::cli
