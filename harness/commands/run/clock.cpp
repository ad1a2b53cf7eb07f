#include "commands/run/clock.hpp"

#include <array>
#include <ctime>

namespace cuconform::run {

std::string utc_now()
{
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, sizeof "2000-01-01T00:00:00Z"> text{};
    std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
    return text.data();
}

std::chrono::sys_days utc_today()
{
    return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
}

} // namespace cuconform::run
