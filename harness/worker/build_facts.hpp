#pragma once

#include "model/environment.hpp"

namespace cuconform::worker {

/// The toolkit and compilers that made this worker. Does not start the driver.
model::Environment build_facts();

} // namespace cuconform::worker
