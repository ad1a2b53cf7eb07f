#pragma once

#include "model/environment.hpp"

// CUDA's environment variables.
namespace cuconform::model {

/// Those that change what claims see. A worker runs without them, unless its claim sets one.
const std::vector<std::string>& disturbing_variables();

/// Those of them that the run's workers had, with other than their default value.
Variables disturbances_in(const Environment& environment);

/// Reports get published, so a CUDA_* variable that NVIDIA does not document keeps only its name.
void hide_unknown_values(Variables& variables);

} // namespace cuconform::model
