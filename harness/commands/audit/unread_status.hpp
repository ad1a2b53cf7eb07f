#pragma once

#include "commands/audit/page/tokens.hpp"

namespace cuconform::audit {

/// Whether `tokens[call]` is the `cudaFree` of a statement such as `status = cudaFree(p);`, whose
/// value nothing can read. False where that is not sure. `tokens` has the directives too.
bool is_stored_and_never_read(const std::vector<page::Token>& tokens, std::size_t call);

} // namespace cuconform::audit
