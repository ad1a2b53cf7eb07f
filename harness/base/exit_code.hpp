#pragma once

#include "base/input_error.hpp"

#include <cstdint>

namespace cuconform {

enum class ExitCode : std::uint8_t {
    success = 0,
    unexpected = 1,
    bad_input = 2,
    unusable = 3, ///< or something that was asked for could not be checked
};

/// For what a command throws.
inline ExitCode exit_code_of(const std::exception& error)
{
    return dynamic_cast<const InputError*>(&error) != nullptr ? ExitCode::bad_input
                                                              : ExitCode::unusable;
}

} // namespace cuconform
