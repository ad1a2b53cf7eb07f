#pragma once

#include "model/report.hpp"

#include <span>

// A folder can hold several runs of one setup.
namespace cuconform::report {

/// The setup on one GPU. Containers rename their host, so a GPU's UUID counts for more.
std::string place_of(const model::Report& report);

/// Whether `run` answers afresh all that `stored` does, and on the same GPU or host.
bool covers(const model::Report& run, const model::Report& stored);

/// Gives `run` the results of an earlier one where it has none, and that one's wider options.
void fill_in(model::Report& run, const model::Report& earlier);

/// The latest answer to each claim, as one report for each setup. A failure to start is dropped
/// once its host has had a complete run.
std::vector<model::Report> latest_of(std::span<const model::Report> reports);

} // namespace cuconform::report
