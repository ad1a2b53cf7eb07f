#pragma once

#include <stdexcept>

namespace cuconform::run {

class Interrupted : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// From here on SIGINT, SIGTERM and SIGHUP ask the run to stop, and a closed pipe is no signal.
void catch_interrupts();

[[nodiscard]] bool is_interrupted();
void throw_if_interrupted();

} // namespace cuconform::run
