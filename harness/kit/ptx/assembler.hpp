#pragma once

#include <string>

// The toolkit's ptxas. If it refuses a module, that throws.
namespace cuconform::kit::ptx {

/// What the build made of the module. Called there, it makes that.
std::string stored_cubin(const std::string& module, int architecture);

/// Whether PATH has the ptxas of the toolkit that this was built with.
bool has_ptxas();

/// What that one makes of the module now.
std::string fresh_cubin(const std::string& module, int architecture, bool optimizes);

} // namespace cuconform::kit::ptx
