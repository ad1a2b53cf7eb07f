#include "operands.cuh"

// Built for an older GPU, these functions are made of min, max and the SIMD intrinsics. From sm_90
// on they have instructions of their own.

/// The result, and from bit 32 up a flag for each part.
#define WITH_FLAG(function)                                                                        \
    [] __device__(Word a, Word b, Word /*c*/) {                                                    \
        bool flag = false;                                                                         \
        const unsigned result = function(a, b, &flag);                                             \
        return with_flags(result, flag, false);                                                    \
    }

#define WITH_TWO_FLAGS(function)                                                                   \
    [] __device__(Word a, Word b, Word /*c*/) {                                                    \
        bool low = false;                                                                          \
        bool high = false;                                                                         \
        const unsigned result = function(a, b, &high, &low);                                       \
        return with_flags(result, low, high);                                                      \
    }

namespace {

__device__ Word with_flags(unsigned result, bool low, bool high)
{
    return result | (low ? Word{1} << 32U : 0) | (high ? Word{1} << 48U : 0);
}

using Formula = Number (*)(Number, Number, Number);

Number max_of_two(Number a, Number b, Number /*c*/)
{
    return std::max(a, b);
}

Number min_of_two(Number a, Number b, Number /*c*/)
{
    return std::min(a, b);
}

Number max_of_three(Number a, Number b, Number c)
{
    return std::max({a, b, c});
}

Number min_of_three(Number a, Number b, Number c)
{
    return std::min({a, b, c});
}

Number max_with_sum(Number a, Number b, Number c)
{
    return std::max(a + b, c);
}

Number min_with_sum(Number a, Number b, Number c)
{
    return std::min(a + b, c);
}

auto relu(Formula formula)
{
    return [=](Number a, Number b, Number c) { return std::max(formula(a, b, c), Number{0}); };
}

void check_sums(auto on_gpu, Parts parts, auto formula)
{
    const Model overflows =
        part_by_part(parts, [=](Number a, Number b) { return saturated(a + b, parts) != a + b; });
    std::vector<Operands> operands = operands_for(parts);
    std::erase_if(operands, [&](Operands in) { return overflows(in) != 0; });
    check_results(results_of(on_gpu, operands), operands, part_by_part(parts, formula));
}

/// `is_chosen` tells whether a part of a is the result, as it is in a tie.
void check_choice(auto on_gpu, Parts parts, auto is_chosen)
{
    const Model chosen =
        part_by_part(parts, [=](Number a, Number b) { return is_chosen(a, b) ? a : b; });
    const Model flags = part_by_part(parts, is_chosen);
    check_words(on_gpu, parts, [&](Operands in) { return chosen(in) | (flags(in) << 32U); });
}

} // namespace

TABLE(.sources = {guide("DPX")});
ROW("intrinsics.dpx.vimax-s32-relu",
    check_parts(ON_GPU(__vimax_s32_relu(a, b)), s32, relu(max_of_two)),
    .says = "__vimax_s32_relu gives the greater of two signed words, or 0 if that is negative.",
    .sources = {math_reference("__vimax_s32_relu")});
ROW("intrinsics.dpx.vimax-s16x2-relu",
    check_parts(ON_GPU(__vimax_s16x2_relu(a, b)), s16, relu(max_of_two)),
    .says =
        "__vimax_s16x2_relu gives the greater of two signed halfwords, or 0 if that is negative.",
    .sources = {math_reference("__vimax_s16x2_relu")});
ROW("intrinsics.dpx.vimax3-s32", check_parts(ON_GPU(__vimax3_s32(a, b, c)), s32, max_of_three),
    .says = "__vimax3_s32 gives the greatest of three signed words.",
    .sources = {math_reference("__vimax3_s32")});
ROW("intrinsics.dpx.vimax3-u32", check_parts(ON_GPU(__vimax3_u32(a, b, c)), u32, max_of_three),
    .says = "__vimax3_u32 gives the greatest of three unsigned words.",
    .sources = {math_reference("__vimax3_u32")});
ROW("intrinsics.dpx.vimax3-s16x2", check_parts(ON_GPU(__vimax3_s16x2(a, b, c)), s16, max_of_three),
    .says = "__vimax3_s16x2 gives the greatest of three signed halfwords.",
    .sources = {math_reference("__vimax3_s16x2")});
ROW("intrinsics.dpx.vimax3-u16x2", check_parts(ON_GPU(__vimax3_u16x2(a, b, c)), u16, max_of_three),
    .says = "__vimax3_u16x2 gives the greatest of three unsigned halfwords.",
    .sources = {math_reference("__vimax3_u16x2")});
ROW("intrinsics.dpx.vimax3-s32-relu",
    check_parts(ON_GPU(__vimax3_s32_relu(a, b, c)), s32, relu(max_of_three)),
    .says = "__vimax3_s32_relu gives the greatest of three signed words, or 0 if that is negative.",
    .sources = {math_reference("__vimax3_s32_relu")});
ROW("intrinsics.dpx.vimax3-s16x2-relu",
    check_parts(ON_GPU(__vimax3_s16x2_relu(a, b, c)), s16, relu(max_of_three)),
    .says = "__vimax3_s16x2_relu gives the greatest of three signed halfwords, or 0 if that is "
            "negative.",
    .sources = {math_reference("__vimax3_s16x2_relu")});
ROW("intrinsics.dpx.vimin-s32-relu",
    check_parts(ON_GPU(__vimin_s32_relu(a, b)), s32, relu(min_of_two)),
    .says = "__vimin_s32_relu gives the lesser of two signed words, or 0 if that is negative.",
    .sources = {math_reference("__vimin_s32_relu")});
ROW("intrinsics.dpx.vimin-s16x2-relu",
    check_parts(ON_GPU(__vimin_s16x2_relu(a, b)), s16, relu(min_of_two)),
    .says =
        "__vimin_s16x2_relu gives the lesser of two signed halfwords, or 0 if that is negative.",
    .sources = {math_reference("__vimin_s16x2_relu")});
ROW("intrinsics.dpx.vimin3-s32", check_parts(ON_GPU(__vimin3_s32(a, b, c)), s32, min_of_three),
    .says = "__vimin3_s32 gives the least of three signed words.",
    .sources = {math_reference("__vimin3_s32")});
ROW("intrinsics.dpx.vimin3-u32", check_parts(ON_GPU(__vimin3_u32(a, b, c)), u32, min_of_three),
    .says = "__vimin3_u32 gives the least of three unsigned words.",
    .sources = {math_reference("__vimin3_u32")});
ROW("intrinsics.dpx.vimin3-s16x2", check_parts(ON_GPU(__vimin3_s16x2(a, b, c)), s16, min_of_three),
    .says = "__vimin3_s16x2 gives the least of three signed halfwords.",
    .sources = {math_reference("__vimin3_s16x2")});
ROW("intrinsics.dpx.vimin3-u16x2", check_parts(ON_GPU(__vimin3_u16x2(a, b, c)), u16, min_of_three),
    .says = "__vimin3_u16x2 gives the least of three unsigned halfwords.",
    .sources = {math_reference("__vimin3_u16x2")});
ROW("intrinsics.dpx.vimin3-s32-relu",
    check_parts(ON_GPU(__vimin3_s32_relu(a, b, c)), s32, relu(min_of_three)),
    .says = "__vimin3_s32_relu gives the least of three signed words, or 0 if that is negative.",
    .sources = {math_reference("__vimin3_s32_relu")});
ROW("intrinsics.dpx.vimin3-s16x2-relu",
    check_parts(ON_GPU(__vimin3_s16x2_relu(a, b, c)), s16, relu(min_of_three)),
    .says =
        "__vimin3_s16x2_relu gives the least of three signed halfwords, or 0 if that is negative.",
    .sources = {math_reference("__vimin3_s16x2_relu")});
ROW("intrinsics.dpx.vibmax-s32", check_choice(WITH_FLAG(__vibmax_s32), s32, std::greater_equal{}),
    .says = "__vibmax_s32 gives the greater of two signed words, and tells whether a >= b.",
    .sources = {math_reference("__vibmax_s32")});
ROW("intrinsics.dpx.vibmax-u32", check_choice(WITH_FLAG(__vibmax_u32), u32, std::greater_equal{}),
    .says = "__vibmax_u32 gives the greater of two unsigned words, and tells whether a >= b.",
    .sources = {math_reference("__vibmax_u32")});
ROW("intrinsics.dpx.vibmax-s16x2",
    check_choice(WITH_TWO_FLAGS(__vibmax_s16x2), s16, std::greater_equal{}),
    .says = "__vibmax_s16x2 gives the greater of two signed halfwords, and tells whether a >= b.",
    .sources = {math_reference("__vibmax_s16x2")});
ROW("intrinsics.dpx.vibmax-u16x2",
    check_choice(WITH_TWO_FLAGS(__vibmax_u16x2), u16, std::greater_equal{}),
    .says = "__vibmax_u16x2 gives the greater of two unsigned halfwords, and tells whether a >= b.",
    .sources = {math_reference("__vibmax_u16x2")});
ROW("intrinsics.dpx.vibmin-s32", check_choice(WITH_FLAG(__vibmin_s32), s32, std::less_equal{}),
    .says = "__vibmin_s32 gives the lesser of two signed words, and tells whether a <= b.",
    .sources = {math_reference("__vibmin_s32")});
ROW("intrinsics.dpx.vibmin-u32", check_choice(WITH_FLAG(__vibmin_u32), u32, std::less_equal{}),
    .says = "__vibmin_u32 gives the lesser of two unsigned words, and tells whether a <= b.",
    .sources = {math_reference("__vibmin_u32")});
ROW("intrinsics.dpx.vibmin-s16x2",
    check_choice(WITH_TWO_FLAGS(__vibmin_s16x2), s16, std::less_equal{}),
    .says = "__vibmin_s16x2 gives the lesser of two signed halfwords, and tells whether a <= b.",
    .sources = {math_reference("__vibmin_s16x2")});
ROW("intrinsics.dpx.vibmin-u16x2",
    check_choice(WITH_TWO_FLAGS(__vibmin_u16x2), u16, std::less_equal{}),
    .says = "__vibmin_u16x2 gives the lesser of two unsigned halfwords, and tells whether a <= b.",
    .sources = {math_reference("__vibmin_u16x2")});

TABLE(.sources = {guide("DPX")},
      .remark = "No text says what becomes of a sum that overflows, so none is tried.");
ROW("intrinsics.dpx.viaddmax-s32", check_sums(ON_GPU(__viaddmax_s32(a, b, c)), s32, max_with_sum),
    .says = "__viaddmax_s32 gives the greater of a + b and c, in signed words.",
    .sources = {math_reference("__viaddmax_s32")});
ROW("intrinsics.dpx.viaddmax-u32", check_sums(ON_GPU(__viaddmax_u32(a, b, c)), u32, max_with_sum),
    .says = "__viaddmax_u32 gives the greater of a + b and c, in unsigned words.",
    .sources = {math_reference("__viaddmax_u32")});
ROW("intrinsics.dpx.viaddmax-s16x2",
    check_sums(ON_GPU(__viaddmax_s16x2(a, b, c)), s16, max_with_sum),
    .says = "__viaddmax_s16x2 gives the greater of a + b and c, in signed halfwords.",
    .sources = {math_reference("__viaddmax_s16x2")});
ROW("intrinsics.dpx.viaddmax-u16x2",
    check_sums(ON_GPU(__viaddmax_u16x2(a, b, c)), u16, max_with_sum),
    .says = "__viaddmax_u16x2 gives the greater of a + b and c, in unsigned halfwords.",
    .sources = {math_reference("__viaddmax_u16x2")});
ROW("intrinsics.dpx.viaddmax-s32-relu",
    check_sums(ON_GPU(__viaddmax_s32_relu(a, b, c)), s32, relu(max_with_sum)),
    .says = "__viaddmax_s32_relu gives the greater of a + b and c, in signed words, or 0 if that "
            "is negative.",
    .sources = {math_reference("__viaddmax_s32_relu")});
ROW("intrinsics.dpx.viaddmax-s16x2-relu",
    check_sums(ON_GPU(__viaddmax_s16x2_relu(a, b, c)), s16, relu(max_with_sum)),
    .says = "__viaddmax_s16x2_relu gives the greater of a + b and c, in signed halfwords, or 0 if "
            "that is negative.",
    .sources = {math_reference("__viaddmax_s16x2_relu")});
ROW("intrinsics.dpx.viaddmin-s32", check_sums(ON_GPU(__viaddmin_s32(a, b, c)), s32, min_with_sum),
    .says = "__viaddmin_s32 gives the lesser of a + b and c, in signed words.",
    .sources = {math_reference("__viaddmin_s32")});
ROW("intrinsics.dpx.viaddmin-u32", check_sums(ON_GPU(__viaddmin_u32(a, b, c)), u32, min_with_sum),
    .says = "__viaddmin_u32 gives the lesser of a + b and c, in unsigned words.",
    .sources = {math_reference("__viaddmin_u32")});
ROW("intrinsics.dpx.viaddmin-s16x2",
    check_sums(ON_GPU(__viaddmin_s16x2(a, b, c)), s16, min_with_sum),
    .says = "__viaddmin_s16x2 gives the lesser of a + b and c, in signed halfwords.",
    .sources = {math_reference("__viaddmin_s16x2")});
ROW("intrinsics.dpx.viaddmin-u16x2",
    check_sums(ON_GPU(__viaddmin_u16x2(a, b, c)), u16, min_with_sum),
    .says = "__viaddmin_u16x2 gives the lesser of a + b and c, in unsigned halfwords.",
    .sources = {math_reference("__viaddmin_u16x2")});
ROW("intrinsics.dpx.viaddmin-s32-relu",
    check_sums(ON_GPU(__viaddmin_s32_relu(a, b, c)), s32, relu(min_with_sum)),
    .says = "__viaddmin_s32_relu gives the lesser of a + b and c, in signed words, or 0 if that is "
            "negative.",
    .sources = {math_reference("__viaddmin_s32_relu")});
ROW("intrinsics.dpx.viaddmin-s16x2-relu",
    check_sums(ON_GPU(__viaddmin_s16x2_relu(a, b, c)), s16, relu(min_with_sum)),
    .says = "__viaddmin_s16x2_relu gives the lesser of a + b and c, in signed halfwords, or 0 if "
            "that is negative.",
    .sources = {math_reference("__viaddmin_s16x2_relu")});
