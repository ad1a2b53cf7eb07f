#pragma once

#include "model/outcome.hpp"

// When two measurements of one thing differ by more than noise.
namespace cuconform::diff {

bool is_bandwidth(const model::Measurement& measurement);

/// Whether their confidence intervals lie well apart, or one bandwidth is a collapse of the other.
bool differ(const model::Measurement& first, const model::Measurement& second);

/// A rate should not fall and a time should not rise. A ratio is judged by its claim's verdict.
/// Anything else should stay as it was.
bool got_worse(const model::Measurement& before, const model::Measurement& after);

/// Whether a bandwidth fell by more than machines of one kind differ.
bool collapsed(const model::Measurement& before, const model::Measurement& after);

} // namespace cuconform::diff
