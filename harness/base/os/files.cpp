#include "base/os/files.hpp"

#include "base/os/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace cuconform::os {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::size_t limit)
{
    Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    if (!file.is_open()) {
        throw_errno("cannot open " + path.string());
    }
    std::string content;
    std::error_code has_no_size;
    if (const auto size = fs::file_size(path, has_no_size); !has_no_size && size <= limit) {
        content.reserve(size);
    }
    while (file.is_open()) {
        file.read_into(content);
        if (content.size() > limit) {
            throw std::system_error{std::make_error_code(std::errc::file_too_large), path.string()};
        }
    }
    return content;
}

std::string read_file_or_empty(const fs::path& path)
{
    try {
        return read_file(path);
    } catch (const std::system_error&) {
        return "";
    }
}

void write_atomically(const fs::path& path, std::string_view content)
{
    const fs::path folder = fs::absolute(path).parent_path();
    fs::create_directories(folder);
    const TemporaryFolder staging{folder};
    const fs::path draft = staging.path() / "draft";
    const Descriptor file{open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (!file.is_open()) {
        throw_errno("cannot create " + path.string());
    }
    file.write_all(content);
    // A network file system may report a full disk only here.
    if (fsync(file.number()) != 0) {
        throw_errno("cannot write " + path.string());
    }
    fs::rename(draft, path);
}

void check_room(const fs::path& folder, std::size_t bytes)
{
    const TemporaryFolder trial{folder};
    const fs::path path = trial.path() / "trial";
    const Descriptor file{open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    const int error =
        file.is_open() ? posix_fallocate(file.number(), 0, static_cast<off_t>(bytes)) : errno;
    if (error != 0) {
        throw std::system_error{error, std::generic_category(),
                                "cannot write in " + folder.string()};
    }
}

TemporaryFolder::TemporaryFolder(const fs::path& parent)
{
    std::string name = parent / ".cuconform-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw_errno("cannot make a folder in " + parent.string());
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder()
{
    if (!kept_) {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }
}

} // namespace cuconform::os
