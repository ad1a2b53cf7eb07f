#include "commands/audit/libraries.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/user_files.hpp"

#include <fmt/format.h>

namespace cuconform::audit {
namespace {

std::vector<std::filesystem::path> existing_folders(const char* flag, const Strings& given)
{
    std::vector<std::filesystem::path> folders;
    for (const std::string& folder : given) {
        if (std::error_code unknown; !std::filesystem::is_directory(folder, unknown)) {
            throw InputError{fmt::format("{} {}: there is no such folder", flag, folder)};
        }
        folders.push_back(std::filesystem::canonical(folder));
    }
    return folders;
}

} // namespace

Libraries libraries_from(const Strings& include_folders, const Strings& library_folders,
                         const Strings& names)
{
    Libraries libraries{existing_folders("--include-dir", include_folders),
                        existing_folders("--library-dir", library_folders), names};
    for (const std::filesystem::path& folder : libraries.library_folders) {
        check_searchable("--library-dir", folder);
    }
    const os::Pattern plain{"^[-+._[:alnum:]]+$"};
    for (const std::string& name : names) {
        if (!plain.is_in(name) || contains(name, "\n")) {
            throw InputError{fmt::format("--library {}: give the bare name, as cudnn for "
                                         "libcudnn.so, and its folder with --library-dir",
                                         name)};
        }
    }
    return libraries;
}

Argv flags_for(const Libraries& libraries)
{
    Argv flags;
    for (std::size_t at = 0; at < libraries.include_folders.size(); ++at) {
        flags.push_back(fmt::format("-Iinclude-{}", at));
    }
    for (std::size_t at = 0; at < libraries.library_folders.size(); ++at) {
        flags.push_back(fmt::format("-Llib-{}", at));
    }
    for (const std::string& name : libraries.names) {
        flags.push_back("-l" + name);
    }
    return flags;
}

void link_into(const std::filesystem::path& build_folder, const Libraries& libraries)
{
    for (std::size_t at = 0; at < libraries.include_folders.size(); ++at) {
        create_directory_symlink(libraries.include_folders[at],
                                 build_folder / fmt::format("include-{}", at));
    }
    for (std::size_t at = 0; at < libraries.library_folders.size(); ++at) {
        create_directory_symlink(libraries.library_folders[at],
                                 build_folder / fmt::format("lib-{}", at));
    }
}

} // namespace cuconform::audit
