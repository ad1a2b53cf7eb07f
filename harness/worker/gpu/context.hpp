#pragma once

#include <string>

namespace cuconform::worker {

/// Makes sure that the shared context exists. Throws if it cannot.
void open_context();

/// Waits for the device, and describes any error that a claim left behind. Empty if none.
std::string leftover_error();

/// Times empty kernels, and says so if they had to wait their turn. Empty if not.
std::string other_work_on_gpu();

} // namespace cuconform::worker
