#pragma once

#include "commands/audit/cache.hpp"
#include "commands/audit/sandbox.hpp"
#include "commands/audit/sources.hpp"

namespace cuconform::audit {

/// All that it takes to build and run a page's programs.
struct BuildTools {
    Toolkit toolkit;
    Sandbox sandbox;
    Cache cache;
    Libraries libraries;
};

enum class Keep : std::uint8_t { verdict, program };

/// A build that fails does so through the sources. Otherwise this throws MachineFailure.
Build compile(const BuildTools& tools, const Sources& sources, Keep keep);

} // namespace cuconform::audit
