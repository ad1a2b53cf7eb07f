#include "operands.cuh"

#include <bit>

namespace {

/// The upper half of the product, by long multiplication in digits of 32 bits.
Word high_product(Operands in)
{
    const auto digit = [](Word word, unsigned index) {
        return (word >> (32 * index)) & 0xFFFF'FFFFU;
    };
    const Word lower =
        (digit(in.a, 1) * digit(in.b, 0)) + digit(digit(in.a, 0) * digit(in.b, 0), 1);
    const Word middle = (digit(in.a, 0) * digit(in.b, 1)) + digit(lower, 0);
    return (digit(in.a, 1) * digit(in.b, 1)) + digit(lower, 1) + digit(middle, 1);
}

/// A negative factor, read as unsigned, is 2^64 too large.
Word signed_high_product(Operands in)
{
    return high_product(in) - ((in.a >> 63U) * in.b) - ((in.b >> 63U) * in.a);
}

Number product_of_24_bits(Number a, Number b)
{
    constexpr Parts s24{1, 24, true};
    return part_of(a, s24) * part_of(b, s24);
}

Word bits_reversed(Operands in)
{
    Word reversed = 0;
    for (unsigned bit = 0; bit < 64; ++bit) {
        reversed = (reversed << 1U) | ((in.a >> bit) & 1U);
    }
    return reversed;
}

/// The base is b % 32, and the offset c % 16 - 8.
Number nth_set_bit(Number mask, Number b, Number c)
{
    const Number offset = (c % 16) - 8;
    if (offset == 0) {
        return (mask >> (b % 32)) % 2 == 1 ? b % 32 : -1;
    }
    Number to_find = std::abs(offset);
    for (Number bit = b % 32; bit >= 0 && bit < 32; bit += offset > 0 ? 1 : -1) {
        to_find -= (mask >> bit) % 2;
        if (to_find == 0) {
            return bit;
        }
    }
    return -1;
}

template <class Value>
__device__ Value as(Word word)
{
    Value value{};
    memcpy(&value, &word, sizeof value);
    return value;
}

/// c, plus the products of a's parts with b's bytes from `first_byte` on.
Model dot_product(Parts parts, unsigned first_byte)
{
    return [=](Operands in) {
        Word total = in.c;
        for (unsigned index = 0; index < parts.count; ++index) {
            total += part_of(in.a, parts, index) *
                     part_of(in.b, parts.is_signed ? s8 : u8, first_byte + index);
        }
        return total & all_ones(u32);
    };
}

/// Calls one overload of __dp2a_lo or __dp2a_hi.
template <class Halfwords, class Bytes, class Total>
void check_two_way_product(bool is_high)
{
    const auto on_gpu = [is_high] __device__(Word a, Word b, Word c) {
        return is_high ? __dp2a_hi(as<Halfwords>(a), as<Bytes>(b), as<Total>(c))
                       : __dp2a_lo(as<Halfwords>(a), as<Bytes>(b), as<Total>(c));
    };
    check_words(on_gpu, u8, dot_product(std::is_signed_v<Total> ? s16 : u16, is_high ? 2 : 0));
}

void check_two_way_products(bool is_high)
{
    variant("int", [&] { check_two_way_product<int, int, int>(is_high); });
    variant("unsigned", [&] { check_two_way_product<unsigned, unsigned, unsigned>(is_high); });
    variant("short2", [&] { check_two_way_product<short2, char4, int>(is_high); });
    variant("ushort2", [&] { check_two_way_product<ushort2, uchar4, unsigned>(is_high); });
}

} // namespace

TABLE();
ROW("intrinsics.integer.clzll",
    check_words(ON_GPU(__clzll(a)), u64, [](Operands in) { return std::countl_zero(in.a); }),
    .says = "__clzll counts the leading zeros of 64 bits.", .sources = {math_reference("__clzll")});
ROW("intrinsics.integer.ffsll",
    check_words(ON_GPU(__ffsll(a)), u64,
                [](Operands in) { return (std::countr_zero(in.a) + 1) % 65; }),
    .says = "__ffsll gives the place of the lowest one in 64 bits, counting from 1, or 0 for none.",
    .sources = {math_reference("__ffsll")});
ROW("intrinsics.integer.popcll",
    check_words(ON_GPU(__popcll(a)), u64, [](Operands in) { return std::popcount(in.a); }),
    .says = "__popcll counts the ones in 64 bits.", .sources = {math_reference("__popcll")});
ROW("intrinsics.integer.brevll", check_words(ON_GPU(__brevll(a)), u64, bits_reversed),
    .says = "__brevll reverses the order of 64 bits.", .sources = {math_reference("__brevll")});
ROW("intrinsics.integer.mul64hi", check_words(ON_GPU(__mul64hi(a, b)), u64, signed_high_product),
    .says = "__mul64hi gives the upper half of a signed product of 128 bits.",
    .sources = {math_reference("__mul64hi")});
ROW("intrinsics.integer.umul64hi", check_words(ON_GPU(__umul64hi(a, b)), u64, high_product),
    .says = "__umul64hi gives the upper half of an unsigned product of 128 bits.",
    .sources = {math_reference("__umul64hi")});
ROW("intrinsics.integer.mul24", check_parts(ON_GPU(__mul24(a, b)), s32, product_of_24_bits),
    .says = "__mul24 gives the low 32 bits of a product, and ignores the top byte of each factor.",
    .sources = {math_reference("__mul24")}, .remark = "Bit 23 is read as the sign.");
ROW("intrinsics.integer.urhadd",
    check_parts(ON_GPU(__urhadd(a, b)), u32, [](Number a, Number b) { return (a + b + 1) / 2; }),
    .says = "__urhadd halves an unsigned sum upwards, with no overflow on the way.",
    .sources = {math_reference("__urhadd")});
ROW("intrinsics.integer.fns",
    check_parts(ON_GPU(__fns(a, b % 32, static_cast<int>(c % 16) - 8)), u32, nth_set_bit),
    .says = "__fns finds the nth one upwards or downwards from a bit, or gives all ones if there "
            "are too few.",
    .sources = {math_reference("__fns"), ptx_isa("Integer Arithmetic Instructions: fns")});
ROW("intrinsics.integer.dp2a-lo", check_two_way_products(false),
    .says = "__dp2a_lo adds to a word the products of two halfwords with the lower two bytes of "
            "another word.",
    .sources = {math_reference("__dp2a_lo")});
ROW("intrinsics.integer.dp2a-hi", check_two_way_products(true),
    .says = "__dp2a_hi adds to a word the products of two halfwords with the upper two bytes of "
            "another word.",
    .sources = {math_reference("__dp2a_hi")});

CLAIM("intrinsics.integer.dp4a-vectors",
      .says = "__dp4a takes its bytes as a char4 or a uchar4 too, with or without signs as the "
              "type says.",
      .sources = {math_reference("__dp4a")})
{
    variant("char4", [] {
        check_words(ON_GPU(__dp4a(as<char4>(a), as<char4>(b), as<int>(c))), s8, dot_product(s8, 0));
    });
    variant("uchar4", [] {
        check_words(ON_GPU(__dp4a(as<uchar4>(a), as<uchar4>(b), as<unsigned>(c))), u8,
                    dot_product(u8, 0));
    });
}
