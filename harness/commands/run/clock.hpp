#pragma once

#include <chrono>
#include <string>

namespace cuconform::run {

/// "2027-03-31T12:00:00Z"
std::string utc_now();

std::chrono::sys_days utc_today();

} // namespace cuconform::run
