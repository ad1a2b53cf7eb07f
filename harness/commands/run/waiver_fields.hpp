#pragma once

#include "commands/run/waiver.hpp"
#include "model/fields.hpp"

namespace cuconform::run {

void fields(auto& io, model::Is<WaiverUse> auto& use)
{
    io.required("claim", use.waiver.claim);
    io.required("fact", use.waiver.fact);
    io.required("reason", use.waiver.reason);
    io.required("expires", use.waiver.expires);
    io.required("scope", use.waiver.scope);
    io.required("seen", use.waiver.seen);
    io.required("hosts", use.waiver.hosts);
    io.required("line", use.waiver.line);
    io.required("status", use.status);
}

} // namespace cuconform::run
