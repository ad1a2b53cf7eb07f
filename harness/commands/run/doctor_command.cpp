#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "model/json.hpp"
#include "render/terminal.hpp"
#include "run/interrupt.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace cuconform::cli {

ExitCode doctor_command(const Arguments& arguments)
{
    const os::Seconds timeout{arguments.options.timeout};
    run::catch_interrupts();
    std::vector<model::Checkup> checkups;
    for (const run::Job& job : chosen_jobs(arguments, allowed_suites(arguments), {}, timeout)) {
        std::ranges::move(run::check_up(job, timeout, judge::Demand::calm),
                          std::back_inserter(checkups));
    }
    bool is_usable = true;
    std::string text;
    for (const model::Checkup& checkup : checkups) {
        is_usable = is_usable && !checkup.problem;
        text += (text.empty() ? "" : "\n") + render::checkup_text(style_of(STDOUT_FILENO), checkup);
    }
    std::cout << (arguments.json ? model::to_json(checkups) : text);
    return is_usable ? ExitCode::success : ExitCode::unusable;
}

} // namespace cuconform::cli
