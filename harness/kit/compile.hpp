#pragma once

#include "model/names.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

// The build runs each compile claim once with the toolkit's nvcc and stores what it did. Later
// runs get that record from the same calls, so a GPU node needs no compiler.
namespace cuconform::kit {

enum class Nvcc : std::uint8_t { accepts, rejects };

constexpr auto names_of(Nvcc /*tag*/)
{
    return std::to_array<std::string_view>({"accepted", "rejected"});
}

struct Compilation {
    Nvcc answer{};
    std::string messages{}; ///< all that nvcc printed
    std::string output{};   ///< the file that it wrote: PTX, a cubin, an object
};

using Flags = std::vector<std::string>;

/// Compiles `source` as snippet.cu, or under the name given, and shows it as evidence.
Compilation compile(const std::string& source, const Flags& flags = {"-c"},
                    const std::string& file_name = "snippet.cu");

/// The same, with other sources or libraries, by name, after it on the command line.
Compilation compile_beside(const std::string& source,
                           const std::map<std::string, std::string>& others,
                           const Flags& flags = {});

/// A construct that is said to be illegal, and a control that differs by it alone.
struct Trial {
    std::string code{}; ///< with `@` where the construct goes
    std::string construct{};
    std::string control{};    ///< goes there instead, and must compile
    std::string diagnostic{}; ///< a regular expression that a rejection must match
    Flags flags{"-c"};
};

/// What nvcc makes of the construct; `@` may stand in the flags too. If the control fails, or the
/// rejection is for another reason, the experiment is broken and the claim is an error.
/// It has a CONTROL built in: the control in the construct's place.
Nvcc try_compiling(const Trial& trial);

/// The architectures that the toolkit builds for, from sm_70 up: 75, 80, 86, …
std::vector<int> toolkit_architectures();

/// Those of them that this build is for.
std::vector<int> built_architectures();

/// A fat binary with machine code for every GPU, so that loading it needs no JIT compiler.
Compilation library_for_all_gpus(const std::string& source, Flags flags = {});

/// The first group of the first match of a regular expression, or the whole match if it has no
/// group. Empty if there is no match.
std::string find_in(const std::string& text, const std::string& pattern);

} // namespace cuconform::kit
