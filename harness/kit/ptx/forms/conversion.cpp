#include "kit/ptx/forms/conversion.hpp"

#include "kit/ptx/real.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::kit::ptx {
namespace {

using enum Type;

/// "cvt.rn.f32.s32"
std::string conversion(const std::string& modifiers, Type to, Type from)
{
    return typed(typed("cvt" + modifiers, to), from);
}

void add_between_integers(Table& table, Type to, Type from)
{
    const unsigned width = width_of(to);
    const bool has_sign = is_signed(to);
    if (width != width_of(from)) {
        table.row(width > width_of(from) ? "cvt.widen" : "cvt.narrow");
        table.add(conversion("", to, from), to, {from},
                  [=](Exact a) { return extended(a, width, has_sign); });
    }
    // The ISA forbids .sat where every value fits.
    if (width < width_of(from) || (is_signed(from) && !has_sign) ||
        (width == width_of(from) && has_sign != is_signed(from))) {
        table.row("cvt.sat");
        table.add(conversion(".sat", to, from), to, {from},
                  [=](Exact a) { return saturated(a, width, has_sign); });
    }
}

/// A register may be wider than the type that cvt names, which is how PTX holds a byte.
void add_parts_of_registers(Table& table, Type held, unsigned width, bool has_sign)
{
    const std::string part = (has_sign ? ".s" : ".u") + std::to_string(width);
    const Type result = integer_type(width_of(held), has_sign);
    table.row("cvt.part");
    table
        .add(typed("cvt", result) + part, result, {held},
             [=](Exact a) { return extended(a, width, has_sign); })
        .name += " of " + to_string(held);
    const Type source = integer_type(width_of(held), true);
    table.row("cvt.sat.part");
    table
        .add(typed("cvt.sat" + part, source), result, {source},
             [=](Exact a) { return saturated(a, width, has_sign); })
        .name += " to " + to_string(held);
}

void add_packing(Table& table, unsigned width, bool has_sign)
{
    const std::string name =
        std::string{"cvt.pack.sat."} + (has_sign ? 's' : 'u') + std::to_string(width) + ".s32";
    const auto packed = [=](Exact a, Exact b) {
        return (Exact{low_bits(saturated(a, width, has_sign), width)} << width) |
               low_bits(saturated(b, width, has_sign), width);
    };
    table.row("cvt.pack", 75);
    if (width == 16) {
        table.add(name, u32, {s32, s32}, packed);
    } else {
        table.add(name + ".b32", u32, {s32, s32, b32},
                  [=](Exact a, Exact b, Exact c) { return c << (2 * width) | packed(a, b); });
    }
}

void add_with_integers(Table& table, Type real, Type integer, Rounding rounding)
{
    const RealFormat format = format_of(real);
    const unsigned width = width_of(integer);
    const std::string modifier = '.' + to_string(rounding);
    table.row("cvt.to-float");
    table.add(conversion(modifier, real, integer), real, {integer}, [=](Exact a) {
        const auto exact = static_cast<long double>(a);
        return rounded_once([=] { return static_cast<double>(exact); }, format, rounding);
    });
    table.row("cvt.to-integer");
    table.add(conversion(modifier + 'i', integer, real), integer, {real}, [=](Exact a) {
        const double value = whole(value_of(a, format), rounding);
        if (std::isnan(value)) {
            return real == f64 || width == 64 ? Exact{1} << (width - 1) : 0;
        }
        return saturated(static_cast<Exact>(std::clamp(value, -0x1p65, 0x1p65)), width,
                         is_signed(integer));
    });
}

void add_between_reals(Table& table, Type to, Type from, Rounding rounding)
{
    const auto value = [=](Exact a) { return value_of(a, format_of(from)); };
    const auto bits = [=](double x) { return bits_of(x, format_of(to), rounding); };
    const std::string modifier = '.' + to_string(rounding);
    if (to == from) {
        table.row("cvt.whole");
        table.add(conversion(modifier + 'i', to, from), to, {from},
                  [=](Exact a) { return bits(whole(value(a), rounding)); });
    } else if (width_of(to) < width_of(from)) {
        table.row("cvt.narrow-float");
        table.add(conversion(modifier, to, from), to, {from},
                  [=](Exact a) { return bits(value(a)); });
    } else if (rounding == Rounding::rn) {
        table.row("cvt.widen-float");
        table.add(conversion("", to, from), to, {from}, [=](Exact a) { return bits(value(a)); });
    }
}

void add_pairs_of_reals(Table& table)
{
    table.row("cvt.pair", 80);
    for (const Type type : {f16x2, bf16x2}) {
        for (const Rounding rounding : {Rounding::rn, Rounding::rz}) {
            const auto half = [=](Exact a) {
                return bits_of(value_of(a, format_of(f32)), format_of(type), rounding);
            };
            table.add(conversion('.' + to_string(rounding), type, f32), type, {f32, f32},
                      [=](Exact a, Exact b) { return half(a) << 16 | half(b); });
        }
    }
}

} // namespace

void add_conversion_forms(Table& table)
{
    for (const Type to : integer_types) {
        for (const Type from : integer_types) {
            add_between_integers(table, to, from);
        }
    }
    for (const bool has_sign : {false, true}) {
        for (const Type held : bit_types) {
            for (unsigned width = 8; width < width_of(held); width *= 2) {
                add_parts_of_registers(table, held, width, has_sign);
            }
        }
        for (const unsigned width : {2U, 4U, 8U, 16U}) {
            add_packing(table, width, has_sign);
        }
    }
    for (const Type real : {f16, f32, f64}) {
        for (const Rounding rounding : roundings) {
            for (const Type integer : integer_types) {
                if (rounding <= Rounding::rz || integer == s32 || integer == u64) {
                    add_with_integers(table, real, integer, rounding);
                }
            }
            for (const Type from : {f16, f32, f64}) {
                add_between_reals(table, real, from, rounding);
            }
        }
    }
    add_pairs_of_reals(table);
}

} // namespace cuconform::kit::ptx
