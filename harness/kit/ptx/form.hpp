#pragma once

#include "kit/ptx/type.hpp"

#include <deque>
#include <functional>
#include <optional>
#include <vector>

namespace cuconform::kit::ptx {

/// What the ISA says of a result. Empty where it leaves that to the machine.
using Answer = std::optional<Exact>;
inline constexpr Answer machine_specific{};

/// Operands as numbers: signed where their type is, and the bits of a real.
using Numbers = std::array<Exact, 4>;

/// An instruction with its types and modifiers, and what it computes.
struct Form {
    std::string row{};  ///< "mul.hi", which the claim ptx.mul.hi is about
    std::string name{}; ///< "mul.hi.s32"
    std::string code{}; ///< with $0 for the result, and $1 to $4 for the operands
    Type result{};
    std::vector<Type> operands{};
    std::function<Answer(const Numbers&)> model{};
    int since{};           ///< the first architecture that has it
    bool only_registers{}; ///< a constant must be moved into one first
};

/// The forms, in the order in which they were added.
class Table {
public:
    /// The forms that follow belong to this row.
    void row(std::string name, int since = 0)
    {
        row_ = std::move(name);
        since_ = since;
    }

    /// `model` takes an Exact for each operand. What it returns is cut to the result's width.
    template <std::size_t Count, class Model>
    Form& add(const std::string& name, Type result,
              const Type (&operands)[Count], // NOLINT(*-c-arrays): so that a list gives the count
              Model model)
    {
        return append({.name = name,
                       .result = result,
                       .operands = {std::begin(operands), std::end(operands)},
                       .model = [model](const Numbers& numbers) {
                           return [&]<std::size_t... At>(std::index_sequence<At...>) {
                               return Answer{model(numbers[At]...)};
                           }(std::make_index_sequence<Count>{});
                       }});
    }

    [[nodiscard]] const std::deque<Form>& forms() const { return forms_; }

private:
    Form& append(Form form);

    std::deque<Form> forms_;
    std::string row_;
    int since_{};
};

/// "mul.hi.s32" from "mul.hi" and Type::s32.
std::string typed(const std::string& name, Type type);

/// a × b, of which the low 128 bits are kept.
Exact product(Exact a, Exact b);

} // namespace cuconform::kit::ptx
