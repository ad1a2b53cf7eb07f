#pragma once

#include "kit/math/tolerance.hpp"
#include "model/digests.hpp"

#include <functional>

// Judges a math function by its results, and records them. docs/math.md has the method.
namespace cuconform::kit {

/// A function as it runs on the GPU.
struct Implementation {
    std::string name{};
    ptx::RealFormat format{}; ///< of its results
    std::function<std::vector<double>(const std::vector<Operands>&)> results_for{};
};

struct WorstError {
    double error{};
    Operands at{};
};

/// Of the inputs in one range.
struct RangeErrors {
    std::uint64_t digest{}; ///< a sum, so that no order matters
    std::uint64_t misrounded{};
    WorstError inside{}; ///< the tolerance's range
    WorstError outside{};
};

struct MathErrors {
    std::string inputs{}; ///< "every float"
    std::uint64_t input_count{};
    Takes takes{};
    std::array<RangeErrors, model::range_count> ranges{};
};

void keep_worse(WorstError& kept, const WorstError& other);

/// Checks the worst errors against the tolerance, plots them, and observes the digests.
void check_errors(const Implementation& function, const MathErrors& errors,
                  const Tolerance& tolerance);

/// The same, for these inputs against the host. It has a CONTROL built in: each result is that of
/// the next input.
void check_accuracy(const Implementation& function, const std::vector<Operands>& inputs,
                    const TrueValue& truth, const Tolerance& tolerance);

/// A result that the function's reference lists. The sign of a zero counts.
struct SpecialValue {
    Operands operands{};
    double result{};
};

using SpecialValues = std::vector<SpecialValue>;

void check_special_values(const Implementation& function, Takes takes, const SpecialValues& values);

} // namespace cuconform::kit
