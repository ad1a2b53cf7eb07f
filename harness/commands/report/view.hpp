#pragma once

#include "base/view/document.hpp"
#include "model/proof.hpp"

namespace cuconform::report {

/// One run: what is unexpected, what is known, and on the pages every claim with its evidence.
/// It points into the report and the proof, which must outlive it.
view::Document document_of(const model::Report& report, const model::Proof* proof = nullptr);

/// Only the answer, and what is wrong.
view::Document findings_of(const model::Report& report);

} // namespace cuconform::report
