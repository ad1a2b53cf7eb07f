#pragma once

#include <map>
#include <string>

namespace cuconform::kit {

/// CUDA's functions and the fields of its structs in a C header, preprocessed with -P -dD. Macros
/// are resolved, so "cuMemAlloc" too has what cuMemAlloc_v2 takes:
/// "(CUdeviceptr*, size_t)". A field is named like "cudaResourceDesc.res.linear.devPtr". Names of
/// parameters and reserved fields are left out, since no program depends on them.
std::map<std::string, std::string> declarations_in(const std::string& header);

} // namespace cuconform::kit
