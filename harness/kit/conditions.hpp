#pragma once

#include "kit/gpu/common_calls.hpp"
#include "model/claim.hpp"

#include <driver_types.h>

namespace cuconform::kit {

/// A whole number, or a dotted version such as "13.0".
class Bound {
public:
    Bound(int number) : text_{std::to_string(number)} {}
    Bound(const char* version) : text_{version} {}

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
};

/// A fact of the environment. Comparing it makes a condition for `.needs` or `.when`:
/// `toolkit >= "13.0"`, `attribute(cudaDevAttrManagedMemory) == 1`.
class Subject {
public:
    explicit constexpr Subject(const char* name) : name_{name} {}

    model::Condition operator==(const Bound& bound) const { return is(Relation::equal, bound); }
    model::Condition operator!=(const Bound& bound) const { return is(Relation::unequal, bound); }
    model::Condition operator<(const Bound& bound) const { return is(Relation::below, bound); }
    model::Condition operator<=(const Bound& bound) const { return is(Relation::at_most, bound); }
    model::Condition operator>(const Bound& bound) const { return is(Relation::above, bound); }
    model::Condition operator>=(const Bound& bound) const { return is(Relation::at_least, bound); }

private:
    using Relation = model::Relation;

    [[nodiscard]] model::Condition is(Relation relation, const Bound& bound) const
    {
        return {name_, relation, bound.text()};
    }

    const char* name_;
};

inline constexpr Subject toolkit{"toolkit"};
inline constexpr Subject driver{"driver"};
inline constexpr Subject driver_cuda{"driver_cuda"}; ///< the CUDA version that the driver supports
inline constexpr Subject compute_capability{"compute_capability"};
inline constexpr Subject gpu_count{"gpu_count"};

Subject attribute(cudaDeviceAttr which);

/// What the common calls of a group ask of the GPU, in either API.
std::vector<model::Condition> needs_of(CallGroup group);

} // namespace cuconform::kit
