#include "support/program.hpp"

#include "model/json.hpp"

#include <csignal>
#include <fstream>

namespace cuconform::tests {

namespace fs = std::filesystem;

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the scratch folder
os::Finished Program::call(const Argv& words, const fs::path& program)
{
    Argv arguments{"-C", scratch(), program};
    arguments.insert(arguments.end(), words.begin(), words.end());
    return os::run_to_end({.program = "env",
                           .arguments = arguments,
                           .variables = {{"CUCONFORM_TEST_SCRATCH", scratch()},
                                         {"TMPDIR", scratch()},
                                         {"CUDA_VISIBLE_DEVICES", ""}}},
                          os::Seconds{200});
}

os::Finished Program::on_suite(const std::string& command, Argv words)
{
    words.insert(words.begin(), {command, "--suite", CUCONFORM_TEST_SUITE});
    return call(words);
}

os::Finished Program::run(Argv words)
{
    words.insert(words.begin(), {"--no-gpu", "--out", "out"});
    return on_suite("run", std::move(words));
}

fs::path Program::report_folder() const
{
    std::map<fs::file_time_type, fs::path> slots;
    for (const auto& entry : fs::directory_iterator{scratch() / "out/none"}) {
        if (fs::exists(entry.path() / "report.json")) {
            slots[fs::last_write_time(entry.path() / "report.json")] = entry;
        }
    }
    REQUIRE_FALSE(slots.empty());
    return slots.rbegin()->second;
}

model::Report Program::report() const
{
    return model::parse_report(os::read_file(report_folder() / "report.json"));
}

model::Result Program::result(const std::string& id) const
{
    for (const model::Result& result : report().results) {
        if (result.claim.id == id) {
            return result;
        }
    }
    throw std::runtime_error{"the report has no claim " + id};
}

int Program::survivors() const
{
    std::ifstream listed{scratch() / "processes"};
    REQUIRE(listed.is_open());
    int alive = 0;
    for (pid_t process = 0; listed >> process;) {
        alive += kill(process, 0) == 0 ? 1 : 0;
    }
    return alive;
}

void expect_bad_input(const os::Finished& finished, const std::string& message)
{
    CHECK(finished.ending.code == 2);
    CHECK_HAS(finished.err, message);
}

} // namespace cuconform::tests
