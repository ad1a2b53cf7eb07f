#include "commands/run/progress.hpp"

#include "base/text/printable.hpp"
#include "commands/report/terminal.hpp"

namespace cuconform::run {

void Progress::advanced(const Headway& headway)
{
    constexpr os::Seconds between_logged{10};
    const auto now = os::Clock::now();
    if (style_.live) {
        const std::string status = headway.text(headway.elapsed()) + ' ' + headway.current();
        print(one_line(status.substr(0, style_.columns - 1)));
    } else if (now - logged_ >= between_logged) {
        logged_ = now;
        print(headway.text(headway.elapsed()) + '\n');
    }
}

void Progress::run_began(const model::Environment& environment)
{
    print(paint(style_, Tone::strong, title_of(environment)) + '\n');
}

void Progress::claim_ended(const model::Result& result)
{
    // The summary counts them by cause, and thousands would bury the results.
    constexpr int most_not_run = 20;
    if (result.outcome.verdict == model::Verdict::not_run && ++not_run_ > most_not_run) {
        return;
    }
    if (!style_.live || !result.expected) {
        print(report::result_line(style_, result));
    }
}

void Progress::print(const std::string& lines)
{
    *out_ << (style_.live ? "\r\x1b[K" : "") << lines << std::flush;
}

} // namespace cuconform::run
