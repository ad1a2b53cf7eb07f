#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

namespace cuconform::os {

/// Throws std::system_error, with the code file_too_large once more than `limit` bytes are met.
std::string read_file(const std::filesystem::path& path,
                      std::size_t limit = std::numeric_limits<std::size_t>::max());

/// For files under /proc and /sys, which a machine may lack.
std::string read_file_or_empty(const std::filesystem::path& path);

/// Readers see the old file or the whole new one. Makes the folders on the way.
void write_atomically(const std::filesystem::path& path, std::string_view content);

/// Throws std::system_error unless a file of this size can be made in the folder.
void check_room(const std::filesystem::path& folder, std::size_t bytes);

/// A new, private folder that is removed with all it holds.
class TemporaryFolder {
public:
    explicit TemporaryFolder(
        const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    TemporaryFolder(TemporaryFolder&&) = delete;
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void keep() { kept_ = true; }

private:
    std::filesystem::path path_;
    bool kept_ = false;
};

} // namespace cuconform::os
