#pragma once

// Cases never include this.
namespace cuconform::kit::detail {

/// Loads the kit's kernels, and those of the running claim's source file, into the current context.
/// The driver loads each kernel at its first launch, which then waits for every running kernel, a
/// gate included. A verdict would so depend on which claims had run before.
void load_kernels_of_running_claim();

} // namespace cuconform::kit::detail
