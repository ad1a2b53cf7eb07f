#pragma once

#include "base/view/style.hpp"
#include "model/report.hpp"

// What only the terminal shows.
#include <span>

namespace cuconform::report {

/// "refuted       printf.host-line-first (205 ms): …". CTest reads the first two words.
std::string result_line(const Style& style, const model::Result& result);

std::string problem_text(const Style& style, const model::Problem& problem);

/// What `doctor` found: the environment, then all is well or a cause and a fix.
std::string checkup_text(const Style& style, const model::Checkup& checkup);

/// The text of each check that did not pass, variant by variant, and of each rerun.
std::string details(const model::Result& result, std::string_view indent);

/// A line per claim: id, kind, statement. CTest reads the first two words.
std::string listing(const Style& style, const std::vector<model::Claim>& claims);

std::string explanation(const Style& style, const model::Claim& claim);

/// Where the claim cites the function's entry, or that of one of its overloads; null if it does
/// not.
const model::Source* source_for(const std::string& function, const model::Claim& claim);

/// Of a function: NVIDIA's entry, what is known to be wrong and where, how its results differ
/// between the reference runs, and the claims about it.
std::string explanation(const Style& style, const std::string& function,
                        const std::vector<model::Claim>& claims,
                        std::span<const model::Report> references);

} // namespace cuconform::report
