#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace cuconform::kit::ptx {

/// What a register holds, with zeros above its width.
using Bits = std::uint64_t;

/// A number that no sum or difference of two registers overflows.
__extension__ using Exact = __int128;

/// The ISA's types, and `count`: a u32 that is a number of bits, which has edges of its own.
enum class Type : std::uint8_t {
    pred,
    b16,
    u16,
    s16,
    b32,
    u32,
    s32,
    b64,
    u64,
    s64,
    count,
    f16,
    f16x2,
    bf16,
    bf16x2,
    f32,
    f64
};

inline constexpr std::array integer_types{Type::u16, Type::s16, Type::u32,
                                          Type::s32, Type::u64, Type::s64};
inline constexpr std::array bit_types{Type::b16, Type::b32, Type::b64};

/// "s32"
std::string to_string(Type type);

unsigned width_of(Type type);
bool is_signed(Type type);
bool is_real(Type type);

/// The integer type of that width and sign.
Type integer_type(unsigned width, bool has_sign);

/// The low bits of a number, as many as `width`.
Bits low_bits(Exact number, unsigned width);

/// What the low bits of a number mean, with a sign or without.
Exact extended(Exact number, unsigned width, bool has_sign);

/// The nearest number that fits.
Exact saturated(Exact number, unsigned width, bool has_sign);

} // namespace cuconform::kit::ptx
