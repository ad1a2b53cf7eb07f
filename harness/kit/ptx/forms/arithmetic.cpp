#include "kit/ptx/forms/arithmetic.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

using enum Type;

template <class Model>
void add_binary_row(Table& table, const char* name, Model model)
{
    table.row(name);
    for (const Type type : integer_types) {
        table.add(typed(name, type), type, {type, type}, model);
    }
}

void add_sums(Table& table)
{
    add_binary_row(table, "add", [](Exact a, Exact b) { return a + b; });
    add_binary_row(table, "sub", [](Exact a, Exact b) { return a - b; });
    table.row("add.sat");
    table.add("add.sat.s32", s32, {s32, s32},
              [](Exact a, Exact b) { return saturated(a + b, 32, true); });
    table.row("sub.sat");
    table.add("sub.sat.s32", s32, {s32, s32},
              [](Exact a, Exact b) { return saturated(a - b, 32, true); });
    table.row("sad");
    for (const Type type : integer_types) {
        table.add(typed("sad", type), type, {type, type, type},
                  [](Exact a, Exact b, Exact c) { return c + (a < b ? b - a : a - b); });
    }
}

/// `mul` and `mad` in one mode, which keeps the product from bit `lowest` on.
void add_product(Table& table, const std::string& mode, Type type, Type result, unsigned lowest)
{
    table.row("mul." + mode);
    table.add(typed("mul." + mode, type), result, {type, type},
              [=](Exact a, Exact b) { return product(a, b) >> lowest; });
    table.row("mad." + mode);
    table.add(typed("mad." + mode, type), result, {type, type, result},
              [=](Exact a, Exact b, Exact c) {
                  const Exact part = product(a, b) >> lowest;
                  return (width_of(result) == 64 ? low_bits(part, 64) : part) + c;
              });
}

void add_products(Table& table)
{
    for (const Type type : integer_types) {
        const unsigned width = width_of(type);
        add_product(table, "lo", type, type, 0);
        add_product(table, "hi", type, type, width);
        if (width < 64) {
            add_product(table, "wide", type, integer_type(2 * width, is_signed(type)), 0);
        }
    }
    table.row("mad.hi.sat");
    table.add("mad.hi.sat.s32", s32, {s32, s32, s32},
              [](Exact a, Exact b, Exact c) { return saturated((a * b >> 32) + c, 32, true); });
}

/// The ISA speaks of 24-bit values, and not of what the other eight bits may be.
Answer product_of_24_bits(Exact a, Exact b, bool has_sign, unsigned lowest)
{
    const bool both_fit = a == extended(a, 24, has_sign) && b == extended(b, 24, has_sign);
    return both_fit ? Answer{a * b >> lowest} : machine_specific;
}

void add_products_of_24_bits(Table& table)
{
    for (const Type type : {u32, s32}) {
        for (const unsigned lowest : {0U, 16U}) {
            const std::string mode = lowest == 0 ? "lo" : "hi";
            table.row("mul24." + mode);
            table.add(typed("mul24." + mode, type), type, {type, type}, [=](Exact a, Exact b) {
                return product_of_24_bits(a, b, is_signed(type), lowest);
            });
            table.row("mad24." + mode);
            table.add(typed("mad24." + mode, type), type, {type, type, type},
                      [=](Exact a, Exact b, Exact c) {
                          const Answer part = product_of_24_bits(a, b, is_signed(type), lowest);
                          return part ? Answer{*part + c} : part;
                      });
        }
    }
    table.row("mad24.hi.sat");
    table.add("mad24.hi.sat.s32", s32, {s32, s32, s32}, [](Exact a, Exact b, Exact c) {
        const Answer part = product_of_24_bits(a, b, true, 16);
        return part ? Answer{saturated(*part + c, 32, true)} : part;
    });
}

/// The machine chooses which way a negative quotient is rounded, and what overflows.
void add_quotients(Table& table)
{
    for (const Type type : integer_types) {
        const auto is_specified = [=](Exact a, Exact b) {
            return b != 0 && ((a >= 0 && b > 0) || a % b == 0) &&
                   a / b == saturated(a / b, width_of(type), is_signed(type));
        };
        table.row("div");
        table.add(typed("div", type), type, {type, type}, [=](Exact a, Exact b) {
            return is_specified(a, b) ? Answer{a / b} : machine_specific;
        });
        table.row("rem");
        table.add(typed("rem", type), type, {type, type}, [=](Exact a, Exact b) {
            return is_specified(a, b) ? Answer{a % b} : machine_specific;
        });
    }
}

void add_signs_and_extremes(Table& table)
{
    for (const Type type : {s16, s32, s64}) {
        // The least value has no opposite, and the ISA does not say that it wraps round.
        const auto if_it_fits = [=](Exact a) {
            return a == saturated(a, width_of(type), true) ? Answer{a} : machine_specific;
        };
        table.row("neg");
        table.add(typed("neg", type), type, {type}, [=](Exact a) { return if_it_fits(-a); });
        table.row("abs");
        table.add(typed("abs", type), type, {type},
                  [=](Exact a) { return if_it_fits(std::max(a, -a)); });
    }
    add_binary_row(table, "min", [](Exact a, Exact b) { return std::min(a, b); });
    add_binary_row(table, "max", [](Exact a, Exact b) { return std::max(a, b); });
    table.row("min.relu", 90);
    table.add("min.relu.s32", s32, {s32, s32},
              [](Exact a, Exact b) { return std::max<Exact>(std::min(a, b), 0); });
    table.row("max.relu", 90);
    table.add("max.relu.s32", s32, {s32, s32},
              [](Exact a, Exact b) { return std::max<Exact>({a, b, 0}); });
}

/// The carry flag is no operand, so each of these forms is an instruction that sets it and one that
/// reads it. `@` stands for the type.
template <std::size_t Count, class Model>
void add_carrying(Table& table, const char* name,
                  const Type (&operands)[Count], // NOLINT(*-c-arrays)
                  const std::string& code, Model model)
{
    const Type type = operands[0];
    table.row(name);
    Form& form = table.add(typed(name, type), type, operands, model);
    form.code.clear();
    for (const char letter : "{ .reg .@ t; " + code + " }") {
        form.code += letter == '@' ? to_string(type) : std::string{letter};
    }
}

void add_carries(Table& table, Type type)
{
    const unsigned width = width_of(type);
    const auto bits = [=](Exact a) { return Exact{low_bits(a, width)}; };
    const auto carry = [=](Exact a, Exact b) { return (bits(a) + bits(b)) >> width; };
    const auto borrow = [=](Exact a, Exact b) { return Exact{bits(a) < bits(b)}; };
    const auto high = [=](Exact a, Exact b) { return product(a, b) >> width; };

    add_carrying(table, "addc", {type, type, type, type}, "add.cc.@ t, $1, $2; addc.@ $0, $3, $4;",
                 [=](Exact a, Exact b, Exact c, Exact d) { return c + d + carry(a, b); });
    add_carrying(table, "subc", {type, type, type, type}, "sub.cc.@ t, $1, $2; subc.@ $0, $3, $4;",
                 [=](Exact a, Exact b, Exact c, Exact d) { return c - d - borrow(a, b); });
    add_carrying(table, "addc.cc", {type, type, type, type},
                 "add.cc.@ t, $1, $2; addc.cc.@ t, $3, $4; addc.@ $0, t, 0;",
                 [=](Exact a, Exact b, Exact c, Exact d) {
                     const Exact sum = bits(c) + bits(d) + carry(a, b);
                     return sum + (sum >> width);
                 });
    add_carrying(table, "subc.cc", {type, type, type, type},
                 "sub.cc.@ t, $1, $2; subc.cc.@ t, $3, $4; subc.@ $0, t, 0;",
                 [=](Exact a, Exact b, Exact c, Exact d) {
                     const Exact difference = bits(c) - bits(d) - borrow(a, b);
                     return difference < 0 ? difference - 1 : difference;
                 });
    add_carrying(table, "mad.lo.cc", {type, type, type},
                 "mad.lo.cc.@ t, $1, $2, $3; addc.@ $0, t, 0;", [=](Exact a, Exact b, Exact c) {
                     return bits(product(a, b)) + c + carry(product(a, b), c);
                 });
    add_carrying(table, "mad.hi.cc", {type, type, type},
                 "mad.hi.cc.@ t, $1, $2, $3; addc.@ $0, t, 0;",
                 [=](Exact a, Exact b, Exact c) { return high(a, b) + c + carry(high(a, b), c); });
    add_carrying(table, "madc.lo", {type, type, type, type},
                 "add.cc.@ t, $3, $4; madc.lo.@ $0, $1, $2, t;",
                 [=](Exact a, Exact b, Exact c, Exact d) {
                     return bits(product(a, b)) + c + d + carry(c, d);
                 });
    add_carrying(table, "madc.hi", {type, type, type, type},
                 "mad.lo.cc.@ t, $1, $2, $3; madc.hi.@ $0, $1, $2, $4;",
                 [=](Exact a, Exact b, Exact c, Exact d) {
                     return high(a, b) + d + carry(product(a, b), c);
                 });
}

} // namespace

void add_arithmetic_forms(Table& table)
{
    add_sums(table);
    add_products(table);
    add_products_of_24_bits(table);
    add_quotients(table);
    add_signs_and_extremes(table);
    for (const Type type : {u32, s32, u64, s64}) {
        add_carries(table, type);
    }
}

} // namespace cuconform::kit::ptx
