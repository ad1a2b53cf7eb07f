#pragma once

#include <functional>

namespace cuconform::os {

unsigned usable_cores();

/// Calls `work` with 0 to count-1. A thread stops at an exception, which is thrown once all have.
void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

} // namespace cuconform::os
