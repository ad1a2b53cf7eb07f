#pragma once

// All that a case includes. docs/writing-claims.md is the tour.
#include "kit/assertions.hpp"
#include "kit/check.hpp"
#include "kit/child.hpp"
#include "kit/claim.hpp"
#include "kit/compile.hpp"
#include "kit/declarations.hpp"
#include "kit/enum_names.hpp"
#include "kit/gpu/binding.hpp"
#include "kit/gpu/common_calls.hpp"
#include "kit/gpu/contexts.hpp"
#include "kit/gpu/device.hpp"
#include "kit/gpu/driver_api.hpp"
#include "kit/gpu/gate.hpp"
#include "kit/gpu/graph.hpp"
#include "kit/gpu/handles.hpp"
#include "kit/gpu/image.hpp"
#include "kit/gpu/kernel_call.hpp"
#include "kit/gpu/large_memory.hpp"
#include "kit/gpu/latency.hpp"
#include "kit/gpu/memory.hpp"
#include "kit/gpu/ptx_checks.hpp"
#include "kit/gpu/versions.hpp"
#include "kit/host.hpp"
#include "kit/measure.hpp"
#include "kit/output.hpp"
#include "kit/plot.hpp"
#include "kit/resources.hpp"
#include "kit/scope.hpp"
#include "kit/shorthands.hpp"
#include "kit/sources.hpp"

#ifdef __CUDACC__
#include "kit/gpu/clock.cuh"
#endif

#include <algorithm>
#include <cstdio>
#include <cstring>

// NOLINTBEGIN(*-using-namespace): the kit is the language that cases are written in
using namespace cuconform::kit;
using namespace std::chrono_literals;
// NOLINTEND(*-using-namespace)
