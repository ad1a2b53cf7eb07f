#include "kit/ptx/type.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

struct TypeFacts {
    const char* name;
    unsigned width;
};

const TypeFacts& facts_of(Type type)
{
    static constexpr auto facts = std::to_array<TypeFacts>({{"pred", 1},
                                                            {"b16", 16},
                                                            {"u16", 16},
                                                            {"s16", 16},
                                                            {"b32", 32},
                                                            {"u32", 32},
                                                            {"s32", 32},
                                                            {"b64", 64},
                                                            {"u64", 64},
                                                            {"s64", 64},
                                                            {"u32", 32},
                                                            {"f16", 16},
                                                            {"f16x2", 32},
                                                            {"bf16", 16},
                                                            {"bf16x2", 32},
                                                            {"f32", 32},
                                                            {"f64", 64}});
    return facts.at(static_cast<std::size_t>(type));
}

} // namespace

std::string to_string(Type type)
{
    return facts_of(type).name;
}

unsigned width_of(Type type)
{
    return facts_of(type).width;
}

bool is_signed(Type type)
{
    return type == Type::s16 || type == Type::s32 || type == Type::s64;
}

bool is_real(Type type)
{
    return type >= Type::f16;
}

Type integer_type(unsigned width, bool has_sign)
{
    return *std::ranges::find_if(integer_types, [&](Type type) {
        return width_of(type) == width && is_signed(type) == has_sign;
    });
}

Bits low_bits(Exact number, unsigned width)
{
    return static_cast<Bits>(number) & (width < 64 ? (Bits{1} << width) - 1 : ~Bits{0});
}

Exact extended(Exact number, unsigned width, bool has_sign)
{
    if (!has_sign || width == 0) {
        return low_bits(number, width);
    }
    return static_cast<std::int64_t>(static_cast<Bits>(number) << (64 - width)) >> (64 - width);
}

Exact saturated(Exact number, unsigned width, bool has_sign)
{
    const Exact limit = Exact{1} << (has_sign ? width - 1 : width);
    return std::clamp(number, has_sign ? -limit : 0, limit - 1);
}

} // namespace cuconform::kit::ptx
