#include "commands/audit/page/folder.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "commands/audit/page/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cuconform::audit::page {

namespace fs = std::filesystem;

namespace {

fs::path folder_of_sphinx(fs::path folder, const fs::path& root)
{
    for (std::error_code unreadable; folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::exists(folder / "conf.py", unreadable)) {
            return folder;
        }
    }
    return root;
}

} // namespace

Folder::Folder(const fs::path& page, const ReadOptions& reading)
    : folder_{fs::weakly_canonical(fs::absolute(page).parent_path())},
      root_{reading.root.empty() ? folder_ : fs::canonical(reading.root)},
      sphinx_root_{folder_of_sphinx(folder_, root_)},
      encoding_{reading.encoding}
{
}

std::string Folder::read(const fs::path& file)
{
    if (std::ranges::mismatch(root_, file).in1 != root_.end()) {
        throw InputError{"it is outside the page's folder; --root can allow a wider one"};
    }
    if (!fs::is_regular_file(file)) {
        throw InputError{"there is no such file"};
    }
    if (fs::file_size(file) > bytes_left_) {
        throw InputError{fmt::format("a page may include {} MiB in all", largest_page_mebibytes)};
    }
    const std::string bytes = os::read_file(file, bytes_left_);
    bytes_left_ -= bytes.size();
    return decode(bytes, encoding_).text;
}

Block Folder::include(int line, const std::string& name, const fs::path& beside)
{
    Block block{.line = line, .title = name};
    const auto fail = [&](std::string_view cause) {
        block.failed_inclusion = fmt::format("cannot include {}: {}", name, cause);
    };
    try {
        const fs::path file = fs::weakly_canonical(
            name.starts_with('/') ? sphinx_root_ / fs::path{name}.relative_path()
                                  : folder_ / beside.parent_path() / name);
        block.lines = numbered_lines(read(file), 1);
        block.file = file.lexically_relative(folder_);
    } catch (const EncodingError& error) {
        throw EncodingError{fmt::format("line {} takes in {}: {}", line, name, error.what())};
    } catch (const InputError& error) {
        fail(error.what());
    } catch (const std::system_error& error) {
        fail(error.code().message());
    }
    for (Line& included : block.lines) {
        included.in_file = std::exchange(included.number, line);
    }
    return block;
}

} // namespace cuconform::audit::page
