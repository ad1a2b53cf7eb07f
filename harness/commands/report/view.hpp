#pragma once

#include "commands/report/site.hpp"

namespace cuconform::report {

/// One run: what is unexpected, what is known, and on the pages every claim with its evidence.
/// It points into the report, the proof and the site, which must outlive it.
view::Document document_of(const model::Report& report, const model::Proof* proof = nullptr,
                           const Links& links = {});

view::Answer answer_of(const model::Report& report);

} // namespace cuconform::report
