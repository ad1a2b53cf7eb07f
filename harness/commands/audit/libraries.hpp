#pragma once

#include "base/text/strings.hpp"

#include <filesystem>

namespace cuconform::audit {

/// What the user adds to every build, for the lessons of a library.
struct Libraries {
    std::vector<std::filesystem::path> include_folders{};
    std::vector<std::filesystem::path> library_folders{};
    Strings names{};
};

/// From the values of the flags. Throws InputError.
Libraries libraries_from(const Strings& include_folders, const Strings& library_folders,
                         const Strings& names);

/// nvcc hands its arguments to a shell, so these name the plain links that `link_into` makes.
Argv flags_for(const Libraries& libraries);
void link_into(const std::filesystem::path& build_folder, const Libraries& libraries);

} // namespace cuconform::audit
