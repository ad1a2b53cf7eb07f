#pragma once

#include "commands/audit/page/block.hpp"

namespace cuconform::audit::page {

/// Of a page, and again of all the files that it includes.
inline constexpr std::size_t largest_page_mebibytes = 8;

/// What the user says about the pages' files.
struct ReadOptions {
    std::filesystem::path root{}; ///< bounds what a page may include; empty for its own folder
    std::string encoding{};       ///< of every file with no byte-order mark; may be empty
};

/// The files that a page may include: those below a root, wherever links lead.
class Folder {
public:
    Folder(const std::filesystem::path& page, const ReadOptions& reading);

    /// The whole file, as a block at this line of the page; or a block that tells why not. `name`
    /// starts from the file `beside`, or else from the page. As in Sphinx, / is the folder
    /// of conf.py, or else the root.
    /// Throws EncodingError, which is no fault of the page.
    Block include(int line, const std::string& name, const std::filesystem::path& beside = {});

private:
    std::string read(const std::filesystem::path& file);

    std::filesystem::path folder_;
    std::filesystem::path root_;
    std::filesystem::path sphinx_root_;
    std::string encoding_;
    std::size_t bytes_left_ = largest_page_mebibytes << 20U;
};

} // namespace cuconform::audit::page
