#pragma once

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text/strings.hpp"
#include "support/records.hpp"

namespace cuconform::tests {

/// Runs the real program in a scratch folder of its own, with every GPU hidden.
class Program {
public:
    os::Finished call(const Argv& words, const std::filesystem::path& program = CUCONFORM_PROGRAM);

    /// `command` on the test suite.
    os::Finished on_suite(const std::string& command, Argv words);

    /// `run --no-gpu --out out` on the test suite.
    os::Finished run(Argv words);

    [[nodiscard]] std::filesystem::path scratch() const { return scratch_.path(); }

    /// Of the last run.
    [[nodiscard]] std::filesystem::path report_folder() const;
    [[nodiscard]] model::Report report() const;
    [[nodiscard]] model::Result result(const std::string& id) const;

    /// How many of the processes that cases listed still exist. At least one must be listed.
    [[nodiscard]] int survivors() const;

private:
    os::TemporaryFolder scratch_;
};

void expect_bad_input(const os::Finished& finished, const std::string& message);

} // namespace cuconform::tests
