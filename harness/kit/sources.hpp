#pragma once

#include "model/claim.hpp"

namespace cuconform::kit {

// Each source links to the text that it cites, or has no link if we know none.

/// A function in the reference of the runtime or, if it is named like cuInit, of the driver. The
/// claim is then also about that function.
model::Source reference(const char* function);

/// A type, enumerator, constant or C++ template in either reference.
model::Source reference_type(const char* type);

/// A page of the runtime's reference, by its heading.
model::Source reference_section(const char* section);

/// A device function in the math reference, such as sinf, __fadd_rn or hsqrt.
model::Source math_reference(const char* function);

/// A section of the programming guide of toolkit 13.0, by its heading.
model::Source guide(const char* section);

/// A section of the PTX ISA of toolkit 13.0, by its whole heading:
/// `ptx_isa("Integer Arithmetic Instructions: add")`.
model::Source ptx_isa(const char* section);

/// Behaviour that no document promises but programs rely on; say who does.
model::Source observed(const char* why_it_matters);

/// An incident of your own, by its address in your tracker, and its title.
model::Source ticket(const char* url, const char* title);

/// The audited tutorials. Each takes a section heading as the tutorial spells it.
namespace tutorial {
model::Source basics(const char* section);
model::Source notes(const char* section);
model::Source memory_model(const char* section);
} // namespace tutorial

} // namespace cuconform::kit
