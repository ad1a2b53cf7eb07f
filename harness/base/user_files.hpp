#pragma once

#include "base/input_error.hpp"

#include <filesystem>
#include <functional>
#include <vector>

// Users' files. Every failure is an InputError that names the file and the cause.
namespace cuconform {

/// As UTF-8. The parsers themselves take its byte-order mark, and CRLF. The InputError has only the
/// cause.
std::string read_text(const std::filesystem::path& file);

/// `parse(read_text(file))`. `what` is as "the report".
template <class Parse>
auto read_input(const std::filesystem::path& file, const std::string& what, Parse parse)
{
    try {
        return parse(read_text(file));
    } catch (const InputError& error) {
        throw InputError{"cannot read " + what + " " + file.string() + ": " + error.what()};
    }
}

using FileFilter = std::function<bool(const std::filesystem::directory_entry&)>;

/// The wanted files below the folder, links followed, in order of their paths.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder,
                                               const FileFilter& is_wanted);

/// Those of this name.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder,
                                               std::string_view name);

/// Refuses the real path of a folder that `flag` names, if LD_LIBRARY_PATH cannot hold it.
void check_searchable(const char* flag, const std::filesystem::path& real);

/// Writes through a link. Refuses to replace anything but an empty file, or an output of the same
/// kind.
void write_output(const std::filesystem::path& file, std::string_view content);

/// Fails now if write_output would later, with content like `sample`. Leaves the file as it is.
void check_writable(const std::filesystem::path& file, std::string_view sample);

/// Removes the file if write_output would replace it with content like `sample`, so that an old
/// answer cannot be taken for a new one.
void remove_output(const std::filesystem::path& file, std::string_view sample);

} // namespace cuconform
