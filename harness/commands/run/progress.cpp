#include "commands/run/progress.hpp"

#include "base/text/printable.hpp"
#include "commands/report/terminal.hpp"

#include <fmt/format.h>

namespace cuconform::run {

void Progress::run_began(const model::Environment& environment, std::size_t claims)
{
    total_ = claims;
    ended_.clear();
    *out_ << paint(style_, Tone::strong, title_of(environment)) << '\n' << std::flush;
}

void Progress::claim_began(const model::Claim& claim)
{
    if (style_.live) {
        erase_status();
        const std::string status = fmt::format("[{}/{}] {}", ended_.size(), total_, claim.id);
        *out_ << one_line(status.substr(0, style_.columns - 1)) << std::flush;
    }
}

void Progress::claim_ended(const model::Result& result)
{
    ended_.insert(result.claim.id);
    if (!style_.live || !result.expected) {
        erase_status();
        *out_ << report::result_line(style_, result) << std::flush;
    }
}

void Progress::run_ended()
{
    erase_status();
    *out_ << '\n' << std::flush;
}

void Progress::erase_status()
{
    if (style_.live) {
        *out_ << "\r\x1b[K";
    }
}

} // namespace cuconform::run
