#pragma once

#include "model/claim.hpp"

namespace cuconform::model {

/// What a case file's device code is written for, such as sm_80 or sm_90a.
struct Architecture {
    int number{};
    bool is_specific{}; ///< with an "a": no later GPU can run it
};

/// What a name like reductions_sm_80.cu or copies_sm_90a_since_13_0.cu says. cmake/Suite.cmake
/// reads it in the same way.
std::optional<Architecture> architecture_of_file(std::string_view file);

/// What a GPU must be to run such code.
Condition need_of(Architecture architecture);

} // namespace cuconform::model
