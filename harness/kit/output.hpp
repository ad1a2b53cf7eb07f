#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace cuconform::kit {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text);

/// What reaches stdout, from the host or from a kernel, while `work` runs.
Lines printed_by(const std::function<void()>& work);

/// Within printed_by: what has been printed until now. Makes no CUDA call.
Lines printed_so_far();

/// For experiments about time itself. To prove an order, use a Gate.
void sleep_for(std::chrono::microseconds duration);

/// Polls for what is promised to happen, but not when.
bool eventually(const std::function<bool()>& has_happened,
                std::chrono::microseconds patience = std::chrono::seconds{1});

} // namespace cuconform::kit
