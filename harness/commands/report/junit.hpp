#pragma once

#include "model/report.hpp"

// Whatever fails the job is a failed test case, and whatever was not checked is one in error.
namespace cuconform::report {

/// One test case per claim. An expected refutation passes, and its output says so. `more` is what
/// else the job holds against the run, such as the findings of a diff.
std::string junit(const model::Report& report, const model::Account& more = {});

/// A test suite with a case for each item.
struct JunitSuite {
    std::string name{};
    std::string class_name{};
    model::Account account{};
};

std::string junit(const std::vector<JunitSuite>& suites);

/// GitLab keeps one of the cases that are named alike, and Jenkins splits a class name at dots.
std::string class_of(const model::Environment& environment);

} // namespace cuconform::report
