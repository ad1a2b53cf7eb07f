#pragma once

#include "commands/run/waiver.hpp"
#include "model/report.hpp"

namespace cuconform::run {

/// The result as a waiver must name it: the values that its failed checks saw, or what became of
/// it.
Symptom symptom_of(const model::Result& result);

/// What a refuted variant saw; just "refuted" for a measurement, which never sees the same twice.
std::string value_to_waive(const model::Result& result, const model::Variant& variant);

/// Adds the values that `symptom` lacks.
void merge_into(Symptom& symptom, const Symptom& other);

} // namespace cuconform::run
