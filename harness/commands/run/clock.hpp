#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace cuconform::run {

/// "2027-03-31T12:00:00Z"
std::string utc_now();

std::chrono::sys_days utc_today();

/// "2027-03-31"
std::string date_of(std::chrono::sys_days day);

/// The day that a date or a timestamp starts with; nothing if it starts with none.
std::optional<std::chrono::sys_days> day_of(const std::string& date);

} // namespace cuconform::run
