#include "kit/ptx/forms/bit.hpp"

#include <algorithm>
#include <bit>

namespace cuconform::kit::ptx {
namespace {

using enum Type;

/// A count of bits, which stops at `most`.
unsigned at_most(Exact amount, unsigned most)
{
    return static_cast<unsigned>(std::min<Exact>(amount, most));
}

/// A count of bits in the two modes of shf, szext and bmsk.
unsigned clamped_or_wrapped(Exact amount, const std::string& mode)
{
    return at_most(mode == "wrap" ? amount % 32 : amount, 32);
}

Exact ones(unsigned length)
{
    return (Exact{1} << length) - 1;
}

void add_logic(Table& table)
{
    for (const Type type : {pred, b16, b32, b64}) {
        table.row("and");
        table.add(typed("and", type), type, {type, type}, std::bit_and<Exact>{});
        table.row("or");
        table.add(typed("or", type), type, {type, type}, std::bit_or<Exact>{});
        table.row("xor");
        table.add(typed("xor", type), type, {type, type}, std::bit_xor<Exact>{});
        table.row("not");
        table.add(typed("not", type), type, {type},
                  [=](Exact a) { return a ^ ones(width_of(type)); });
    }
    table.row("cnot");
    for (const Type type : bit_types) {
        table.add(typed("cnot", type), type, {type}, [](Exact a) { return a == 0; });
    }
    table.row("lop3");
    for (const int truths : {0x01, 0x1e, 0x2d, 0x40, 0x80, 0x96, 0xb8, 0xca, 0xe8, 0xfe}) {
        const std::string last = std::to_string(truths);
        table
            .add("lop3.b32 " + last, b32, {b32, b32, b32},
                 [=](Exact a, Exact b, Exact c) {
                     Exact result = 0;
                     for (int line = 0; line < 8; ++line) {
                         const auto as = [&](int bit, Exact x) {
                             return (line & bit) != 0 ? x : ~x;
                         };
                         result |= (truths >> line & 1) != 0 ? as(4, a) & as(2, b) & as(1, c) : 0;
                     }
                     return result;
                 })
            .code = "lop3.b32 $0, $1, $2, $3, " + last + ';';
    }
}

void add_shifts(Table& table)
{
    table.row("shl");
    for (const Type type : bit_types) {
        table.add(typed("shl", type), type, {type, count},
                  [=](Exact a, Exact b) { return a << at_most(b, width_of(type)); });
    }
    table.row("shr");
    for (const Type type : integer_types) {
        table.add(typed("shr", type), type, {type, count},
                  [=](Exact a, Exact b) { return a >> at_most(b, width_of(type)); });
    }
    for (const std::string mode : {"clamp", "wrap"}) {
        table.row("shf.l");
        table.add("shf.l." + mode + ".b32", b32, {b32, b32, count}, [=](Exact a, Exact b, Exact c) {
            return (b << 32 | a) << clamped_or_wrapped(c, mode) >> 32;
        });
        table.row("shf.r");
        table.add("shf.r." + mode + ".b32", b32, {b32, b32, count}, [=](Exact a, Exact b, Exact c) {
            return (b << 32 | a) >> clamped_or_wrapped(c, mode);
        });
    }
}

int bits_needed(Exact a)
{
    return static_cast<int>(std::bit_width(static_cast<Bits>(a < 0 ? ~a : a)));
}

void add_counts(Table& table)
{
    for (const Type type : {b32, b64}) {
        const int width = static_cast<int>(width_of(type));
        table.row("popc");
        table.add(typed("popc", type), u32, {type},
                  [](Exact a) { return std::popcount(static_cast<Bits>(a)); });
        table.row("clz");
        table.add(typed("clz", type), u32, {type}, [=](Exact a) { return width - bits_needed(a); });
        table.row("brev");
        table.add(typed("brev", type), type, {type}, [=](Exact a) {
            Exact reversed = 0;
            for (int bit = 0; bit < width; ++bit) {
                reversed = reversed << 1 | (a >> bit & 1);
            }
            return reversed;
        });
    }
    for (const Type type : {u32, s32, u64, s64}) {
        const int width = static_cast<int>(width_of(type));
        table.row("bfind");
        table.add(typed("bfind", type), u32, {type}, [](Exact a) { return bits_needed(a) - 1; });
        table.row("bfind.shiftamt");
        table.add(typed("bfind.shiftamt", type), u32, {type},
                  [=](Exact a) { return bits_needed(a) == 0 ? -1 : width - bits_needed(a); });
    }
}

void add_fields(Table& table)
{
    constexpr int largest = 255; // of a position or a length
    table.row("bfe");
    for (const Type type : {u32, s32, u64, s64}) {
        table.add(typed("bfe", type), type, {type, count, count},
                  [=](Exact a, Exact start, Exact length) {
                      return start > largest || length > largest
                                 ? machine_specific
                                 : extended(a >> at_most(start, 64), at_most(length, 64),
                                            is_signed(type));
                  });
    }
    table.row("bfi");
    for (const Type type : {b32, b64}) {
        table.add(typed("bfi", type), type, {type, type, count, count},
                  [=](Exact field, Exact b, Exact start, Exact length) {
                      const Exact mask = ones(at_most(length, 64)) << at_most(start, 64);
                      return start > largest || length > largest
                                 ? machine_specific
                                 : (b & ~mask) | (field << at_most(start, 64) & mask);
                  });
    }
    for (const std::string mode : {"clamp", "wrap"}) {
        table.row("szext");
        for (const Type type : {u32, s32}) {
            table.add(typed("szext." + mode, type), type, {type, count}, [=](Exact a, Exact b) {
                return extended(a, clamped_or_wrapped(b, mode), is_signed(type));
            });
        }
        table.row("bmsk");
        table.add("bmsk." + mode + ".b32", b32, {count, count}, [=](Exact start, Exact length) {
            return ones(clamped_or_wrapped(length, mode)) << clamped_or_wrapped(start, mode);
        });
    }
}

/// Each hexadecimal digit of `choice` picks a byte, or from 8 on a byte's sign.
Exact permuted(Exact a, Exact b, Exact choice)
{
    Exact result = 0;
    for (int place = 0; place < 4; ++place) {
        const Exact digit = choice >> (4 * place) & 15;
        const Exact byte = extended((b << 32 | a) >> (8 * (digit & 7)), 8, true);
        result |= ((digit < 8 ? byte : byte >> 8) & 0xff) << (8 * place);
    }
    return result;
}

void add_permutations(Table& table)
{
    table.row("prmt");
    table.add("prmt.b32", b32, {b32, b32, b32}, permuted);

    table.row("prmt.modes");
    const auto add_mode = [&](const std::string& mode, std::array<int, 4> choices) {
        table.add("prmt.b32." + mode, b32, {b32, b32, count}, [=](Exact a, Exact b, Exact c) {
            return permuted(a, b, choices.at(low_bits(c, 2)));
        });
    };
    add_mode("f4e", {0x3210, 0x4321, 0x5432, 0x6543});
    add_mode("b4e", {0x5670, 0x6701, 0x7012, 0x0123});
    add_mode("rc8", {0x0000, 0x1111, 0x2222, 0x3333});
    add_mode("ecl", {0x3210, 0x3211, 0x3222, 0x3333});
    add_mode("ecr", {0x0000, 0x1110, 0x2210, 0x3210});
    add_mode("rc16", {0x1010, 0x3232, 0x1010, 0x3232});
}

void add_halves(Table& table, Type half, Type whole)
{
    const unsigned width = width_of(half);
    const std::string move = typed("mov", whole);
    table.row("mov.pack");
    table.add(move + " pack", whole, {half, half}, [=](Exact a, Exact b) { return b << width | a; })
        .code = move + " $0, {$1, $2};";
    table.row("mov.unpack");
    Form& low =
        table.add(move + " low", half, {whole}, [=](Exact a) { return low_bits(a, width); });
    low.code = move + " {$0, _}, $1;";
    Form& high = table.add(move + " high", half, {whole}, [=](Exact a) { return a >> width; });
    high.code = move + " {_, $0}, $1;";
    low.only_registers = high.only_registers = true;
}

} // namespace

void add_bit_forms(Table& table)
{
    add_logic(table);
    add_shifts(table);
    add_counts(table);
    add_fields(table);
    add_permutations(table);
    add_halves(table, b16, b32);
    add_halves(table, b32, b64);
}

} // namespace cuconform::kit::ptx
