#pragma once

#include "model/report.hpp"
#include "model/waiver.hpp"

namespace cuconform::judge {

/// The result as a waiver must name it: the values that its failed checks saw, or what became of
/// it.
model::Symptom symptom_of(const model::Result& result);

/// A race or a measurement sees another value each time, and its erratum then gives none.
/// Nor does a baseline.
bool has_unsteady_value(const model::Result& result, const model::Variant& variant);

/// What a refuted variant saw; just "refuted" for a measurement, which never sees the same twice.
std::string value_to_waive(const model::Result& result, const model::Variant& variant);

/// Adds the values that `symptom` lacks.
void merge_into(model::Symptom& symptom, const model::Symptom& other);

} // namespace cuconform::judge
