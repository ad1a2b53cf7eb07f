#pragma once

#include "kit/gpu/driver_api.hpp"

namespace cuconform::kit {

/// The calling thread's; null if it has none.
CUcontext current_context();

/// A second context on the GPU, current to no thread. One costs about 180 ms, so the claims of a
/// process share this one: never destroy it, and leave it as it was.
CUcontext spare_context();

/// Makes a context current while it lives, on top of the one that was.
class InContext {
public:
    explicit InContext(CUcontext context);
    InContext(const InContext&) = delete;
    InContext& operator=(const InContext&) = delete;
    InContext(InContext&&) = delete;
    InContext& operator=(InContext&&) = delete;
    ~InContext();
};

} // namespace cuconform::kit
