#pragma once

#include <filesystem>
#include <string>

namespace cuconform::source {

/// The code of one claim: its CLAIM or ROW, after the kernels, helpers and macros that it uses from
/// its file and from headers beside that file. Relies on clang-format's layout, in which top-level
/// definitions start in the first column after a blank line. Empty if there is no such claim.
std::string excerpt(const std::filesystem::path& file, const std::string& id);

/// The lines that include what an excerpt of the file may need, of the system and of the kit.
std::string includes_of(const std::filesystem::path& file);

} // namespace cuconform::source
