#pragma once

#include "base/output.hpp"
#include "commands/run/observer.hpp"
#include "commands/run/progress.hpp"
#include "commands/run/waivers.hpp"

#include <filesystem>

namespace cuconform::run {

/// Waives, shows, stores and keeps what a run finds, as it comes.
class Publisher {
public:
    Publisher(const Output& output, Waivers waivers);

    /// It refers to the publisher.
    Observer observer();

    /// Names the waivers that did not do their job.
    void publish_waivers();

    /// Where there were several answers, the last one shown must not pass for the whole.
    void publish_shortfall(const model::Account& account);

    [[nodiscard]] Waivers& waivers() { return waivers_; }
    [[nodiscard]] const std::vector<model::Report>& reports() const { return reports_; }

    void say(const std::string& sentences);

private:
    void publish_report(const model::Report& unwaived);

    std::filesystem::path out_;
    std::ostream* console_;
    Style style_;
    Progress progress_;
    Waivers waivers_;
    model::Environment environment_;
    std::vector<model::Report> reports_;
};

} // namespace cuconform::run
