#pragma once

#include "model/protocol.hpp"

namespace cuconform::repro {

/// One source file: what the claim needs declared, its code, the rest of the kit that it reaches,
/// and `main`. It opens with `commands`, as a comment.
std::string program_text(const model::Claim& claim, const model::ReproducerSources& sources,
                         const std::string& commands);

} // namespace cuconform::repro
