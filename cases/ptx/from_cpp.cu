#include "kit/kit.hpp"

#include <cstdint>
#include <limits>

// One expression of `a` and `b`, which both the host's compiler and nvcc compile.
#define ON_BOTH(Type, ...)                                                                         \
    Type{}, [] __host__ __device__(Type a, Type b) -> long long {                                  \
        static_cast<void>(b);                                                                      \
        __VA_ARGS__;                                                                               \
    }

// The same for each integer that is narrower than an int, which the expression calls T.
#define ON_BOTH_AS(Type, ...)                                                                      \
    variant(#Type, [] {                                                                            \
        using T = Type;                                                                            \
        check_like_host(ON_BOTH(T, __VA_ARGS__));                                                  \
    })
#define FOR_NARROW(...)                                                                            \
    (ON_BOTH_AS(int8_t, __VA_ARGS__), ON_BOTH_AS(uint8_t, __VA_ARGS__),                            \
     ON_BOTH_AS(int16_t, __VA_ARGS__), ON_BOTH_AS(uint16_t, __VA_ARGS__))

namespace {

template <class Value, class Function>
__global__ void apply_to_pairs(Function function, const Value* a, const Value* b,
                               long long* results)
{
    const unsigned at = (blockIdx.x * blockDim.x) + threadIdx.x;
    results[at] = function(a[at], b[at]);
}

/// One of 256 values: every byte, and else those near zero, the limits and each power of two.
template <class Value>
Value near_an_edge(unsigned index)
{
    constexpr unsigned width = 8 * sizeof(Value);
    constexpr unsigned neighbours = 128 / width;
    const unsigned power = 1U << (index % width);
    const unsigned near = power + (index % 128 / width) - (neighbours / 2);
    const unsigned with_sign = index < 128 ? near : 0 - near;
    return static_cast<Value>(width == 8 ? index : with_sign);
}

template <class Value, class Function>
void check_like_host(Value /*type*/, Function function)
{
    constexpr unsigned count = 256;
    std::vector<Value> a;
    std::vector<Value> b;
    std::vector<long long> on_host;
    for (unsigned at = 0; at < count * count; ++at) {
        a.push_back(near_an_edge<Value>(at % count));
        b.push_back(near_an_edge<Value>(at / count));
        on_host.push_back(function(a.back(), b.back()));
    }
    on_host.back() = CONTROL(on_host.back(), on_host.back() + 1);
    const DeviceArray<long long> results(on_host.size());
    apply_to_pairs<<<count, count>>>(function, DeviceArray<Value>(a).data(),
                                     DeviceArray<Value>(b).data(), results.data());
    const std::vector<long long> on_gpu = results.read();
    if (const auto [wrong, right] = std::ranges::mismatch(on_gpu, on_host); wrong != on_gpu.end()) {
        const auto at = static_cast<std::size_t>(wrong - on_gpu.begin());
        evidence("the first wrong result",
                 text("a = ", a[at], " and b = ", b[at], " give ", *wrong, ", not ", *right));
    }
    CHECK(mismatches(on_gpu, on_host) == 0);
}

template <class T>
__host__ __device__ T clamped(int value)
{
    constexpr int least = std::is_signed_v<T> ? -(1 << ((8 * sizeof(T)) - 1)) : 0;
    constexpr int most = least + (1 << (8 * sizeof(T))) - 1;
    // NOLINTNEXTLINE(*-nested-conditional-operator): as programs write it
    return static_cast<T>(value < least ? least : value > most ? most : value);
}

template <class T>
__host__ __device__ T rotated(T value, unsigned places)
{
    constexpr unsigned width = 8 * sizeof(T);
    const unsigned bits = static_cast<std::make_unsigned_t<T>>(value);
    return static_cast<T>(bits << (places % width) | bits >> (width - (places % width)));
}

/// A byte of a word, through a pointer.
template <class Byte>
__host__ __device__ int byte_of(uint32_t word, uint32_t place)
{
    return reinterpret_cast<const Byte*>(&word)[place % 4];
}

__host__ __device__ uint32_t with_byte(uint32_t word, uint32_t place, uint32_t byte)
{
    reinterpret_cast<unsigned char*>(&word)[place % 4] = static_cast<unsigned char>(byte);
    return word;
}

/// As programs expand 4-bit weights: each indexes a table of bytes, and four are packed again.
__host__ __device__ uint32_t expanded(uint32_t indices)
{
    const int8_t table[16]{-128, -97, -64, -33, -17, -8, -2, -1, 0, 1, 3, 9, 31, 66, 100, 127};
    uint32_t packed = 0;
    for (unsigned place = 0; place < 4; ++place) {
        const auto* index = reinterpret_cast<const unsigned char*>(&indices) + place;
        packed |= uint32_t{static_cast<uint8_t>(table[*index & 15])} << (8 * place);
    }
    return packed;
}

/// The bits of the float that an 8-bit float with three bits of fraction stands for.
__host__ __device__ uint32_t from_8_bit_float(uint8_t bits)
{
    auto exponent = static_cast<int8_t>(bits >> 3 & 15);
    auto fraction = static_cast<uint8_t>(bits & 7);
    const uint32_t sign = (bits & 0x80U) << 24;
    if (exponent == 0 && fraction == 0) {
        return sign;
    }
    if (exponent == 0) {
        // NOLINTNEXTLINE(*-nested-conditional-operator): as programs write it
        const int places = fraction >= 4 ? 1 : fraction >= 2 ? 2 : 3;
        fraction = static_cast<uint8_t>(fraction << places & 7);
        exponent = static_cast<int8_t>(1 - places);
    }
    return sign | static_cast<uint32_t>(exponent + 120) << 23 | uint32_t{fraction} << 20;
}

/// The subnormal 8-bit float nearest to a half of less than 2^-6, with ties to even.
__host__ __device__ uint8_t to_8_bit_subnormal(uint16_t half)
{
    const auto exponent = static_cast<uint8_t>(half >> 10 & 7);
    const auto fraction = static_cast<uint16_t>((half & 1023) | (exponent == 0 ? 0 : 1024));
    const auto dropped = static_cast<uint8_t>(16 - (exponent == 0 ? 1 : exponent));
    const auto kept = static_cast<uint8_t>(fraction >> dropped);
    const auto rest = static_cast<uint16_t>(fraction & ((1 << dropped) - 1));
    const auto tie = static_cast<uint16_t>(1 << (dropped - 1));
    return static_cast<uint8_t>((half >> 8 & 0x80) | (kept + (rest + (kept & 1) > tie ? 1 : 0)));
}

template <class T>
struct Fields {
    T low : 3;
    T middle : 12;
    T flag : 2;
    T high : 15;
};

template <class T>
__host__ __device__ Fields<T> fields_of(uint32_t word)
{
    Fields<T> fields{};
    memcpy(&fields, &word, sizeof word);
    return fields;
}

template <class T>
__host__ __device__ long long sum_of_fields(uint32_t word)
{
    const Fields<T> fields = fields_of<T>(word);
    return fields.low + (16LL * fields.middle) - (0x10'0000LL * fields.flag) +
           (0x100'0000LL * fields.high);
}

template <class T>
__host__ __device__ uint32_t with_fields_changed(uint32_t word, uint32_t change)
{
    Fields<T> fields = fields_of<T>(word);
    fields.middle += static_cast<int16_t>(change);
    fields.low = fields.high >> 5;
    fields.flag = fields.middle < fields.high ? fields.low : 0;
    --fields.high;
    memcpy(&word, &fields, sizeof word);
    return word;
}

} // namespace

TABLE(.sources = {guide("C++ Language Support")},
      .remark = "The host's compiler gives the expected values, for 65,536 pairs: all pairs of "
                "bytes, and of wider values those near zero, the limits and each power of two.",
      .shares_gpu = true);
ROW("ptx.cpp.abs", FOR_NARROW(return a < 1 ? -a : a),
    .says = "The absolute value of a narrow integer is the same on the GPU as on the host.",
    .quick = true);
ROW("ptx.cpp.abs-narrowed", FOR_NARROW(return static_cast<T>(a - b < 0 ? b - a : a - b) >> 1),
    .says = "An absolute difference, cut to a narrow type and halved, is as on the host.");
ROW("ptx.cpp.negate", FOR_NARROW(return static_cast<T>(-a)),
    .says = "A narrow integer that is negated in its own type, and widened, is as on the host.",
    .errata = {
        {.kind = ErratumKind::fault,
         .cause = "negation-not-narrowed",
         .correction = "static_cast<int16_t>(-a) of -32768 becomes +32768 when it is widened. nvcc "
                       "emits neg.s16, and relies on upper bits that PTX leaves to the machine.",
         .seen = {{"int16_t"}}}});
ROW("ptx.cpp.min",
    FOR_NARROW(const T negated = static_cast<T>(-a); return negated < b ? negated : b),
    .says = "The lesser of a negated narrow integer and another is as on the host.",
    .errata = {{.when = {toolkit < "12.8"},
                .kind = ErratumKind::fault,
                .cause = "negation-not-narrowed",
                .correction = "The lesser of static_cast<int16_t>(-a) and b is b for a = -32768. "
                              "The negation is compared in 32 bits, where it is +32768.",
                .seen = {{"int16_t"}}}});
ROW("ptx.cpp.max",
    FOR_NARROW(const T size = static_cast<T>(a < 1 ? -a : a); return size > b ? size : b),
    .says = "The greater of a narrow absolute value and another integer is as on the host.");
ROW("ptx.cpp.wrap", FOR_NARROW(return static_cast<T>(a + b) < static_cast<T>(a - b)),
    .says = "Narrow sums and differences that wrap round compare as on the host.");
ROW("ptx.cpp.saturate", FOR_NARROW(return clamped<T>(a + b) - (3 * clamped<int8_t>(a - b))),
    .says = "Narrow sums and differences that are clamped to a type's limits are as on the host.");
ROW("ptx.cpp.multiply",
    FOR_NARROW(return static_cast<T>(1LL * a * b >> (8 * sizeof a)) ^ static_cast<T>(1LL * a * b)),
    .says = "Both halves of a product of narrow integers are as on the host.");
ROW("ptx.cpp.divide", FOR_NARROW(return b == 0 ? 0 : (static_cast<T>(a / b) * 0x10000LL) + (a % b)),
    .says = "Quotients and remainders of narrow integers are as on the host.");
ROW("ptx.cpp.divide-by-constant",
    FOR_NARROW(return static_cast<T>(a / 7) + static_cast<T>(b % -3) + static_cast<T>(a / -128)),
    .says = "Narrow integers that are divided by constants are as on the host.");
ROW("ptx.cpp.shift", FOR_NARROW(return static_cast<T>(a << (b & 7)) >> (b >> 3 & 15)),
    .says = "A narrow integer that is shifted left, cut and shifted right is as on the host.");
ROW("ptx.cpp.rotate", FOR_NARROW(return rotated<T>(a, b) - rotated<T>(b, 3)),
    .says = "Narrow integers are rotated as on the host.");
ROW("ptx.cpp.read-bytes",
    check_like_host(ON_BOTH(uint32_t,
                            return (byte_of<int8_t>(a, b) * 1000) + byte_of<uint8_t>(b, a))),
    .says =
        "A byte of a word that is read through a pointer is as on the host, with a sign or not.");
ROW("ptx.cpp.write-bytes",
    check_like_host(ON_BOTH(uint32_t, return with_byte(with_byte(a, b, b >> 2), 2, a))),
    .says = "A word whose bytes are written through a pointer is as on the host.");
ROW("ptx.cpp.byte-table",
    check_like_host(ON_BOTH(uint32_t, return expanded(a ^ (b * 0x0103'0507)))),
    .says = "Bytes that index a table of signed bytes give what they give on the host.");
ROW("ptx.cpp.from-fp8", check_like_host(ON_BOTH(uint8_t, return from_8_bit_float(a))),
    .says = "An 8-bit float that is widened in software, subnormals too, is as on the host.");
ROW("ptx.cpp.to-fp8", check_like_host(ON_BOTH(uint8_t, return to_8_bit_subnormal((a * 256) + b))),
    .says = "A half that is rounded in software to a subnormal 8-bit float is as on the host.");
ROW("ptx.cpp.read-bit-fields",
    check_like_host(ON_BOTH(uint32_t,
                            return sum_of_fields<int>(a + b) ^ sum_of_fields<unsigned>(b))),
    .says = "Signed and unsigned bit fields are read as on the host.");
ROW("ptx.cpp.write-bit-fields",
    check_like_host(ON_BOTH(uint32_t, return with_fields_changed<int>(a, b) -
                                             (3LL * with_fields_changed<unsigned>(b, a)))),
    .says = "Signed and unsigned bit fields are written as on the host.");
