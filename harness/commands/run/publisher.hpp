#pragma once

#include "cli/commands.hpp"
#include "judge/waivers.hpp"
#include "render/progress.hpp"
#include "run/observer.hpp"

#include <filesystem>

namespace cuconform::cli {

/// Waives, shows, stores and keeps what a run finds, as it comes.
class Publisher {
public:
    Publisher(const Arguments& arguments, judge::Waivers waivers);

    /// It refers to the publisher.
    run::Observer observer();

    /// Shows and stores what changed, in the reports' JUnit too, and what publish_waivers says.
    model::Account publish_diff(const std::vector<model::Report>& baseline, bool strict_timings);

    /// Names the waivers that did not do their job.
    void publish_waivers();

    /// Where there were several answers, the last one shown must not pass for the whole.
    void publish_shortfall(const model::Account& account);

    [[nodiscard]] const std::vector<model::Report>& reports() const { return reports_; }

private:
    void publish_report(const model::Report& unwaived);
    void add_to_junit(const model::Report& report, const model::Account& more) const;

    std::filesystem::path out_;
    std::ostream* console_;
    render::Style style_;
    render::Progress progress_;
    judge::Waivers waivers_;
    model::Environment environment_;
    std::vector<model::Report> reports_;
};

} // namespace cuconform::cli
