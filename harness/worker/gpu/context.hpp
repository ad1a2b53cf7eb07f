#pragma once

#include <chrono>
#include <string>

namespace cuconform::worker {

/// Makes sure that the shared context exists. Throws if it cannot.
void open_context();

/// Waits for the device, and describes any error that a claim left behind. Empty if none.
std::string leftover_error();

/// From its launch until the host sees it end: the median of five. Zero if no kernel can run.
std::chrono::duration<double> time_of_an_empty_kernel();

} // namespace cuconform::worker
