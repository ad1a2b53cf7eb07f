#include "kit/ptx/forms/real.hpp"

#include "kit/ptx/real.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::kit::ptx {
namespace {

using enum Type;
using Reals = std::array<double, 3>;

struct RealOperation {
    std::string name;
    std::size_t operands;
    double (*compute)(const Reals& x);
};

/// What a modifier makes of one operation, as bits.
using Evaluation = std::function<Answer(const RealOperation&, Reals, RealFormat)>;

/// -0 is below +0, and a NaN gives way to a number.
double lesser(double a, double b)
{
    return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

std::vector<RealOperation> rounded_operations()
{
    return {{"add", 2, [](const Reals& x) { return x[0] + x[1]; }},
            {"sub", 2, [](const Reals& x) { return x[0] - x[1]; }},
            {"mul", 2, [](const Reals& x) { return x[0] * x[1]; }},
            {"fma", 3, [](const Reals& x) { return std::fma(x[0], x[1], x[2]); }}};
}

/// Those that halves lack.
std::vector<RealOperation> dividing_operations()
{
    return {{"div", 2, [](const Reals& x) { return x[0] / x[1]; }},
            {"rcp", 1, [](const Reals& x) { return 1 / x[0]; }},
            {"sqrt", 1, [](const Reals& x) { return std::sqrt(x[0]); }}};
}

std::vector<RealOperation> exact_operations()
{
    return {{"neg", 1, [](const Reals& x) { return -x[0]; }},
            {"abs", 1, [](const Reals& x) { return std::abs(x[0]); }},
            {"min", 2, [](const Reals& x) { return lesser(x[0], x[1]); }},
            {"max", 2, [](const Reals& x) { return -lesser(-x[0], -x[1]); }}};
}

Evaluation rounded(Rounding rounding)
{
    return [=](const RealOperation& operation, Reals x, RealFormat format) {
        return Answer{rounded_once([&] { return operation.compute(x); }, format, rounding)};
    };
}

/// The ISA does not say whether a result is found subnormal before it is rounded, or after.
Answer flushed(const RealOperation& operation, Reals x, RealFormat format)
{
    const auto flush = [&](double value) {
        return std::abs(value) < smallest_normal(format) ? std::copysign(0.0, value) : value;
    };
    std::ranges::transform(x, x.begin(), flush);
    const auto result = [&](Rounding rounding) {
        const Bits bits = rounded_once([&] { return operation.compute(x); }, format, rounding);
        return flush(value_of(bits, format));
    };
    const double nearest = result(Rounding::rn);
    return nearest != 0 && result(Rounding::rz) == 0 ? machine_specific : bits_of(nearest, format);
}

/// Nor does it say what a clamp at zero makes of -0.
Answer clamped_to_unit(const RealOperation& operation, Reals x, RealFormat format)
{
    const double value =
        value_of(rounded_once([&] { return operation.compute(x); }, format, Rounding::rn), format);
    if (value == 0 && std::signbit(value)) {
        return machine_specific;
    }
    return bits_of(std::isnan(value) ? 0 : std::clamp(value, 0.0, 1.0), format);
}

Form& add_real(Table& table, const RealOperation& operation, const std::string& modifiers,
               Type type, const Evaluation& evaluate)
{
    const RealFormat format = format_of(type);
    const auto model = [=](auto... operands) {
        Exact packed = 0;
        for (unsigned at = 0; at < width_of(type); at += width_of(format)) {
            const Answer lane = evaluate(operation, {value_of(operands >> at, format)...}, format);
            if (!lane) {
                return lane;
            }
            packed |= *lane << at;
        }
        return Answer{packed};
    };
    const std::string name = typed(operation.name + modifiers, type);
    switch (operation.operands) {
    case 1:
        return table.add(name, type, {type}, model);
    case 2:
        return table.add(name, type, {type, type}, model);
    default:
        return table.add(name, type, {type, type, type}, model);
    }
}

void add_floats(Table& table, Type type)
{
    for (const auto& operations : {rounded_operations(), dividing_operations()}) {
        for (const RealOperation& operation : operations) {
            table.row(operation.name + ".float");
            for (const Rounding rounding : roundings) {
                add_real(table, operation, '.' + to_string(rounding), type, rounded(rounding));
            }
        }
    }
    for (const RealOperation& operation : exact_operations()) {
        table.row(operation.name + ".float");
        add_real(table, operation, "", type, rounded(Rounding::rn));
    }
    table.row("copysign");
    add_real(table, {"copysign", 2, [](const Reals& x) { return std::copysign(x[1], x[0]); }}, "",
             type, rounded(Rounding::rn));
}

void add_halves_of(Table& table, Type type)
{
    const bool is_brain = type == bf16 || type == bf16x2;
    for (const RealOperation& operation : rounded_operations()) {
        table.row(operation.name + (is_brain ? ".bfloat" : ".half"), is_brain ? 90 : 0);
        add_real(table, operation, ".rn", type, rounded(Rounding::rn));
    }
    for (const RealOperation& operation : exact_operations()) {
        table.row(operation.name + (is_brain ? ".bfloat" : ".half"),
                  is_brain || operation.operands == 2 ? 80 : 0);
        add_real(table, operation, "", type, rounded(Rounding::rn));
    }
}

} // namespace

void add_real_forms(Table& table)
{
    add_floats(table, f32);
    add_floats(table, f64);
    for (const Type type : {f16, f16x2, bf16, bf16x2}) {
        add_halves_of(table, type);
    }
    for (const Type type : {f32, f16, f16x2}) {
        for (const RealOperation& operation : rounded_operations()) {
            table.row("ftz");
            add_real(table, operation, ".rn.ftz", type, flushed);
            table.row("sat");
            add_real(table, operation, ".rn.sat", type, clamped_to_unit);
        }
    }
}

} // namespace cuconform::kit::ptx
