#pragma once

#include "kit/ptx/form.hpp"

namespace cuconform::kit::ptx {

enum class From : std::uint8_t { input, constant, step };

struct Operand {
    From from{};
    Bits value{}; ///< the input's slot, the constant, or the index of an earlier step

    friend bool operator==(const Operand&, const Operand&) = default;
};

struct Step {
    const Form* form{};
    std::vector<Operand> operands{};

    friend bool operator==(const Step&, const Step&) = default;
};

/// Instructions in a straight line. Only the last one's result is kept.
using Chain = std::vector<Step>;

Type result_type(const Chain& chain);

/// The chain as far as the step at `last`.
Chain prefix_of(const Chain& chain, std::size_t last);

/// What the ISA says that the chain gives in each thread. Empty where it leaves that to the
/// machine.
std::vector<std::optional<Bits>> expected_results(const Chain& chain);

} // namespace cuconform::kit::ptx
