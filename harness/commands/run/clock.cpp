#include "commands/run/clock.hpp"

#include <fmt/chrono.h>

#include <ctime>

namespace cuconform::run {

std::string utc_now()
{
    return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

std::chrono::sys_days utc_today()
{
    return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
}

std::string date_of(std::chrono::sys_days day)
{
    const std::time_t midnight = std::chrono::sys_seconds{day}.time_since_epoch().count();
    return fmt::format("{:%F}", fmt::gmtime(midnight));
}

std::optional<std::chrono::sys_days> day_of(const std::string& date)
{
    std::tm parts{};
    if (strptime(date.c_str(), "%F", &parts) == nullptr) {
        return std::nullopt;
    }
    const auto day = std::chrono::year{1900 + parts.tm_year} / (1 + parts.tm_mon) / parts.tm_mday;
    return day.ok() ? std::optional{std::chrono::sys_days{day}} : std::nullopt;
}

} // namespace cuconform::run
