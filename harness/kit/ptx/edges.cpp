#include "kit/ptx/edges.hpp"

#include "kit/ptx/real.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::kit::ptx {
namespace {

using Edges = std::array<Exact, edge_count>;

Edges integer_edges(Type type)
{
    constexpr Exact min32 = -0x8000'0000L;
    constexpr Exact min64 = -(Exact{1} << 63);
    // clang-format off
    switch (type) {
    case Type::count:
        return {0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 23, 24, 25,
                30, 31, 32, 33, 40, 47, 48, 56, 63, 64, 65, 128, 255, 256, min32, -1};
    case Type::b16:
        return {0, 1, 2, 3, 7, 8, 15, 16, 100, 127, 128, 129, 181, 254, 255, 256,
                -1, -2, -3, -127, -128, -129, -255, -256, 0x1234, 0x4000, 0x5555, 0x7ffe,
                0x7fff, 0x8000, 0x8001, 0x8080};
    case Type::b32:
        return {0, 1, 2, 3, 31, 127, 128, 255, 256, 0x7fff, 0x8000, 0xffff, 0x10000, 0x7fffff,
                0xffffff, 0x1000001, -1, -2, -128, -129, -0x8000, -0x10000, -0x800000,
                0x40000000, -min32 - 1, min32, min32 + 1, 0x12345678, 0x7f80ff01, 0x7fff8000,
                0x80007fff, 0x80808080};
    default:
        return {0, 1, 2, 3, 63, 128, 255, 0x8000, 0xffff, 0x10000, -min32 - 1, -min32,
                0xffffffff, 0x100000000, 0x100000001, 0x20000000000001, -1, -2, -128, -0x8000,
                min32, min32 - 1, -0xffffffffL, -0x100000000, -min64 / 2, -min64 - 1, min64,
                min64 + 1, 0x0123456789abcdef, 0x7fffffff80000000, 0x800000007fffffff,
                0x8000008000000001};
    }
    // clang-format on
}

/// Beside those of the format are ties and limits of the conversions.
Edges real_edges(RealFormat format)
{
    const auto bits = [&](double value) { return Exact{bits_of(value, format)}; };
    const Exact minus = bits(-0.0);
    const Exact normal = bits(smallest_normal(format));
    const Exact infinity = bits(HUGE_VAL);
    // clang-format off
    return {0, minus, 1, minus | 1, normal - 1, normal, minus | normal, infinity - 1,
            minus | (infinity - 1), infinity, minus | infinity, bits(std::nan("")),
            bits(1), bits(-1), bits(1) + 1, bits(1) - 1, bits(0.5), bits(-0.5), bits(2), bits(-1.5),
            bits(2.5), bits(3), bits(0.1), bits(std::ldexp(1, -format.fraction_bits - 1)),
            bits(255.5), bits(1 + 0x1p-11), bits(-32768.5), bits(65520), bits(0x1p-25),
            bits(0x1p31), bits(-0x1p63), bits(0x1p64)};
    // clang-format on
}

Bits edge(Type type, std::size_t index)
{
    if (type == Type::pred) {
        return index % 2;
    }
    if (!is_real(type)) {
        return low_bits(integer_edges(type).at(index), width_of(type));
    }
    const RealFormat format = format_of(type);
    const Edges edges = real_edges(format);
    const Exact other_half = edges.at(((index * 5) + 12) % edge_count) << width_of(format);
    return low_bits(other_half | edges.at(index), width_of(type));
}

constexpr std::array input_types{Type::pred,   Type::b16, Type::b32,   Type::b64,
                                 Type::count,  Type::f16, Type::f16x2, Type::bf16,
                                 Type::bf16x2, Type::f32, Type::f64};

Bits input_for(Type type, std::size_t slot, std::size_t thread, Random& random)
{
    if (slot < 2) {
        return edge(type, slot == 0 ? thread % edge_count : thread / edge_count);
    }
    return type != Type::count && random.in_percent(30) ? low_bits(random.next(), width_of(type))
                                                        : some_constant(type, random);
}

} // namespace

Bits Random::next()
{
    state_ += 0x9e3779b97f4a7c15; // SplitMix64
    Bits mixed = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

Type input_type(Type type)
{
    const bool is_integer = std::ranges::count(integer_types, type) > 0;
    return is_integer ? bit_types.at(width_of(type) / 32) : type;
}

const std::vector<Bits>& all_inputs()
{
    static const std::vector<Bits> all = [] {
        std::vector<Bits> inputs;
        Random random{0};
        for (const Type type : input_types) {
            for (std::size_t place = 0; place < slots * threads; ++place) {
                inputs.push_back(input_for(type, place / threads, place % threads, random));
            }
        }
        return inputs;
    }();
    return all;
}

std::size_t place_of_input(Type type, std::size_t slot)
{
    const auto before = std::ranges::find(input_types, input_type(type)) - input_types.begin();
    return ((static_cast<std::size_t>(before) * slots) + slot) * threads;
}

std::span<const Bits> inputs_of(Type type, std::size_t slot)
{
    return std::span{all_inputs()}.subspan(place_of_input(type, slot), threads);
}

Bits some_constant(Type type, Random& random)
{
    const unsigned width = width_of(type);
    if (is_real(type) || type == Type::pred || random.in_percent(65)) {
        return edge(input_type(type), random.below(edge_count));
    }
    if (type == Type::count) {
        return random.below(66);
    }
    const Exact power = Exact{1} << random.below(width);
    const Exact lower = Exact{1} << random.below(width);
    const auto small = static_cast<Exact>(random.below(40)) - 8;
    return low_bits(
        random.one_of(std::array{power, power - 1, power + 1, -power, power - lower, small}),
        width);
}

} // namespace cuconform::kit::ptx
