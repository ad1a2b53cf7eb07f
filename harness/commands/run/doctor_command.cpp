#include "base/output.hpp"
#include "commands/report/terminal.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/interrupt.hpp"
#include "commands/run/other_commands.hpp"
#include "model/json.hpp"

#include <algorithm>
#include <iostream>

namespace cuconform::run {
namespace {

struct DoctorFlags {
    Output output{};
    Choice choice{};
};

ExitCode doctor_command(const DoctorFlags& flags)
{
    const os::Seconds timeout{flags.choice.options.timeout};
    catch_interrupts();
    std::vector<model::Checkup> checkups;
    for (const Job& job : chosen_jobs(flags.choice, allowed_suites(flags.choice), {}, timeout)) {
        std::ranges::move(check_up(job, timeout, Demand::calm), std::back_inserter(checkups));
    }
    bool is_usable = true;
    std::string text;
    for (const model::Checkup& checkup : checkups) {
        is_usable = is_usable && !checkup.problem;
        text += (text.empty() ? "" : "\n") +
                report::checkup_text(console_for(flags.output).style, checkup);
    }
    std::cout << (flags.output.json ? model::to_json(checkups) : text);
    return is_usable ? ExitCode::success : ExitCode::unusable;
}

} // namespace

void declare_doctor(const Command& program)
{
    auto [command, flags] =
        add_command(program, "doctor", "Try a kernel on each GPU, and explain a failure to start",
                    doctor_command);
    take_suite(command, flags.choice);
    take_timeout(command, flags.choice, "each step");
    take_devices(command, flags.choice);
    take_driver(command, flags.choice);
}

} // namespace cuconform::run
