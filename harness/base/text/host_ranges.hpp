#pragma once

#include <string>
#include <vector>

namespace cuconform {

/// As Slurm writes a list: "gpu[01-03,07],login".
std::string host_ranges(const std::vector<std::string>& hosts);

} // namespace cuconform
