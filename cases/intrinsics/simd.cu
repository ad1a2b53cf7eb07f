#include "operands.cuh"

namespace {

constexpr auto magnitude = [](Number a) { return std::abs(a); };
constexpr auto absolute_difference = [](Number a, Number b) { return std::abs(a - b); };
constexpr auto half_sum = [](Number a, Number b) { return (a + b) / 2; };
constexpr auto rounded_mean = [](Number a, Number b) { return (a + b + (a + b < 0 ? -1 : 1)) / 2; };

void check_saturating(auto on_gpu, Parts parts, auto formula)
{
    check_parts(on_gpu, parts, [=](Number a, Number b) {
        if constexpr (std::invocable<decltype(formula), Number>) {
            return saturated(formula(a), parts);
        } else {
            return saturated(formula(a, b), parts);
        }
    });
}

void check_masks(auto on_gpu, Parts parts, auto relation)
{
    check_parts(on_gpu, parts, [=](Number a, Number b) { return relation(a, b) ? -1 : 0; });
}

Model total_distance(Parts parts)
{
    return [=](Operands in) {
        Number total = 0;
        for (unsigned index = 0; index < parts.count; ++index) {
            total += std::abs(part_of(in.a, parts, index) - part_of(in.b, parts, index));
        }
        return static_cast<Word>(total);
    };
}

void check_equal_words_give_one(auto on_gpu)
{
    CHECK(results_of(on_gpu, {{0x1234'5678, 0x1234'5678}}).front() == 1);
}

} // namespace

TABLE();
ROW("intrinsics.simd.vadd2", check_parts(ON_GPU(__vadd2(a, b)), u16, std::plus{}),
    .says = "__vadd2 adds halfwords, and each sum wraps round.",
    .sources = {math_reference("__vadd2")});
ROW("intrinsics.simd.vsub2", check_parts(ON_GPU(__vsub2(a, b)), u16, std::minus{}),
    .says = "__vsub2 subtracts halfwords, and each difference wraps round.",
    .sources = {math_reference("__vsub2")});
ROW("intrinsics.simd.vsub4", check_parts(ON_GPU(__vsub4(a, b)), u8, std::minus{}),
    .says = "__vsub4 subtracts bytes, and each difference wraps round.",
    .sources = {math_reference("__vsub4")});
ROW("intrinsics.simd.vneg2", check_parts(ON_GPU(__vneg2(a)), s16, std::negate{}),
    .says = "__vneg2 negates each halfword.", .sources = {math_reference("__vneg2")});
ROW("intrinsics.simd.vneg4", check_parts(ON_GPU(__vneg4(a)), s8, std::negate{}),
    .says = "__vneg4 negates each byte.", .sources = {math_reference("__vneg4")});
ROW("intrinsics.simd.vabs2", check_parts(ON_GPU(__vabs2(a)), s16, magnitude),
    .says = "__vabs2 gives the absolute value of each halfword.",
    .sources = {math_reference("__vabs2")});
ROW("intrinsics.simd.vabs4", check_parts(ON_GPU(__vabs4(a)), s8, magnitude),
    .says = "__vabs4 gives the absolute value of each byte.",
    .sources = {math_reference("__vabs4")});
ROW("intrinsics.simd.vaddss2", check_saturating(ON_GPU(__vaddss2(a, b)), s16, std::plus{}),
    .says = "__vaddss2 adds signed halfwords, and each sum saturates.",
    .sources = {math_reference("__vaddss2")});
ROW("intrinsics.simd.vaddss4", check_saturating(ON_GPU(__vaddss4(a, b)), s8, std::plus{}),
    .says = "__vaddss4 adds signed bytes, and each sum saturates.",
    .sources = {math_reference("__vaddss4")});
ROW("intrinsics.simd.vaddus2", check_saturating(ON_GPU(__vaddus2(a, b)), u16, std::plus{}),
    .says = "__vaddus2 adds unsigned halfwords, and each sum saturates.",
    .sources = {math_reference("__vaddus2")});
ROW("intrinsics.simd.vaddus4", check_saturating(ON_GPU(__vaddus4(a, b)), u8, std::plus{}),
    .says = "__vaddus4 adds unsigned bytes, and each sum saturates.",
    .sources = {math_reference("__vaddus4")});
ROW("intrinsics.simd.vsubss2", check_saturating(ON_GPU(__vsubss2(a, b)), s16, std::minus{}),
    .says = "__vsubss2 subtracts signed halfwords, and each difference saturates.",
    .sources = {math_reference("__vsubss2")});
ROW("intrinsics.simd.vsubss4", check_saturating(ON_GPU(__vsubss4(a, b)), s8, std::minus{}),
    .says = "__vsubss4 subtracts signed bytes, and each difference saturates.",
    .sources = {math_reference("__vsubss4")});
ROW("intrinsics.simd.vsubus2", check_saturating(ON_GPU(__vsubus2(a, b)), u16, std::minus{}),
    .says = "__vsubus2 subtracts unsigned halfwords, and each difference saturates.",
    .sources = {math_reference("__vsubus2")});
ROW("intrinsics.simd.vnegss2", check_saturating(ON_GPU(__vnegss2(a)), s16, std::negate{}),
    .says = "__vnegss2 negates each halfword, and the most negative saturates.",
    .sources = {math_reference("__vnegss2")});
ROW("intrinsics.simd.vnegss4", check_saturating(ON_GPU(__vnegss4(a)), s8, std::negate{}),
    .says = "__vnegss4 negates each byte, and the most negative saturates.",
    .sources = {math_reference("__vnegss4")});
ROW("intrinsics.simd.vabsss2", check_saturating(ON_GPU(__vabsss2(a)), s16, magnitude),
    .says = "__vabsss2 gives the absolute value of each halfword, and the most negative saturates.",
    .sources = {math_reference("__vabsss2")});
ROW("intrinsics.simd.vabsss4", check_saturating(ON_GPU(__vabsss4(a)), s8, magnitude),
    .says = "__vabsss4 gives the absolute value of each byte, and the most negative saturates.",
    .sources = {math_reference("__vabsss4")});
ROW("intrinsics.simd.vmins2", check_parts(ON_GPU(__vmins2(a, b)), s16, std::ranges::min),
    .says = "__vmins2 gives the lesser of each pair of signed halfwords.",
    .sources = {math_reference("__vmins2")});
ROW("intrinsics.simd.vmins4", check_parts(ON_GPU(__vmins4(a, b)), s8, std::ranges::min),
    .says = "__vmins4 gives the lesser of each pair of signed bytes.",
    .sources = {math_reference("__vmins4")});
ROW("intrinsics.simd.vminu2", check_parts(ON_GPU(__vminu2(a, b)), u16, std::ranges::min),
    .says = "__vminu2 gives the lesser of each pair of unsigned halfwords.",
    .sources = {math_reference("__vminu2")});
ROW("intrinsics.simd.vminu4", check_parts(ON_GPU(__vminu4(a, b)), u8, std::ranges::min),
    .says = "__vminu4 gives the lesser of each pair of unsigned bytes.",
    .sources = {math_reference("__vminu4")});
ROW("intrinsics.simd.vmaxs2", check_parts(ON_GPU(__vmaxs2(a, b)), s16, std::ranges::max),
    .says = "__vmaxs2 gives the greater of each pair of signed halfwords.",
    .sources = {math_reference("__vmaxs2")});
ROW("intrinsics.simd.vmaxu2", check_parts(ON_GPU(__vmaxu2(a, b)), u16, std::ranges::max),
    .says = "__vmaxu2 gives the greater of each pair of unsigned halfwords.",
    .sources = {math_reference("__vmaxu2")});
ROW("intrinsics.simd.vmaxu4", check_parts(ON_GPU(__vmaxu4(a, b)), u8, std::ranges::max),
    .says = "__vmaxu4 gives the greater of each pair of unsigned bytes.",
    .sources = {math_reference("__vmaxu4")});
ROW("intrinsics.simd.vabsdiffs2", check_parts(ON_GPU(__vabsdiffs2(a, b)), s16, absolute_difference),
    .says = "__vabsdiffs2 gives the distance within each pair of signed halfwords.",
    .sources = {math_reference("__vabsdiffs2")});
ROW("intrinsics.simd.vabsdiffs4", check_parts(ON_GPU(__vabsdiffs4(a, b)), s8, absolute_difference),
    .says = "__vabsdiffs4 gives the distance within each pair of signed bytes.",
    .sources = {math_reference("__vabsdiffs4")});
ROW("intrinsics.simd.vabsdiffu2", check_parts(ON_GPU(__vabsdiffu2(a, b)), u16, absolute_difference),
    .says = "__vabsdiffu2 gives the distance within each pair of unsigned halfwords.",
    .sources = {math_reference("__vabsdiffu2")});
ROW("intrinsics.simd.vsads2", check_words(ON_GPU(__vsads2(a, b)), s16, total_distance(s16)),
    .says = "__vsads2 sums the distances within the pairs of signed halfwords.",
    .sources = {math_reference("__vsads2")});
ROW("intrinsics.simd.vsads4", check_words(ON_GPU(__vsads4(a, b)), s8, total_distance(s8)),
    .says = "__vsads4 sums the distances within the pairs of signed bytes.",
    .sources = {math_reference("__vsads4")});
ROW("intrinsics.simd.vsadu2", check_words(ON_GPU(__vsadu2(a, b)), u16, total_distance(u16)),
    .says = "__vsadu2 sums the distances within the pairs of unsigned halfwords.",
    .sources = {math_reference("__vsadu2")});
ROW("intrinsics.simd.vsadu4", check_words(ON_GPU(__vsadu4(a, b)), u8, total_distance(u8)),
    .says = "__vsadu4 sums the distances within the pairs of unsigned bytes.",
    .sources = {math_reference("__vsadu4")});
ROW("intrinsics.simd.vhaddu2", check_parts(ON_GPU(__vhaddu2(a, b)), u16, half_sum),
    .says = "__vhaddu2 averages each pair of unsigned halfwords, and drops a half.",
    .sources = {math_reference("__vhaddu2")});
ROW("intrinsics.simd.vhaddu4", check_parts(ON_GPU(__vhaddu4(a, b)), u8, half_sum),
    .says = "__vhaddu4 averages each pair of unsigned bytes, and drops a half.",
    .sources = {math_reference("__vhaddu4")});

TABLE(.sources = {ptx_isa(
          "SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")},
      .remark = "The reference does not say which way a half is rounded. PTX's vavrg2 and vavrg4 "
                "round it away from zero.");
ROW("intrinsics.simd.vavgs2", check_parts(ON_GPU(__vavgs2(a, b)), s16, rounded_mean),
    .says = "__vavgs2 gives the rounded average of each pair of signed halfwords.",
    .sources = {math_reference("__vavgs2")});
ROW("intrinsics.simd.vavgs4", check_parts(ON_GPU(__vavgs4(a, b)), s8, rounded_mean),
    .says = "__vavgs4 gives the rounded average of each pair of signed bytes.",
    .sources = {math_reference("__vavgs4")});
ROW("intrinsics.simd.vavgu2", check_parts(ON_GPU(__vavgu2(a, b)), u16, rounded_mean),
    .says = "__vavgu2 gives the rounded average of each pair of unsigned halfwords.",
    .sources = {math_reference("__vavgu2")});
ROW("intrinsics.simd.vavgu4", check_parts(ON_GPU(__vavgu4(a, b)), u8, rounded_mean),
    .says = "__vavgu4 gives the rounded average of each pair of unsigned bytes.",
    .sources = {math_reference("__vavgu4")});

TABLE();
ROW("intrinsics.simd.vcmpeq2", check_masks(ON_GPU(__vcmpeq2(a, b)), u16, std::equal_to{}),
    .says = "__vcmpeq2 gives 0xFFFF for each halfword where a == b, and else 0.",
    .sources = {math_reference("__vcmpeq2")});
ROW("intrinsics.simd.vcmpeq4", check_masks(ON_GPU(__vcmpeq4(a, b)), u8, std::equal_to{}),
    .says = "__vcmpeq4 gives 0xFF for each byte where a == b, and else 0.",
    .sources = {math_reference("__vcmpeq4")});
ROW("intrinsics.simd.vcmpne2", check_masks(ON_GPU(__vcmpne2(a, b)), u16, std::not_equal_to{}),
    .says = "__vcmpne2 gives 0xFFFF for each halfword where a != b, and else 0.",
    .sources = {math_reference("__vcmpne2")});
ROW("intrinsics.simd.vcmpne4", check_masks(ON_GPU(__vcmpne4(a, b)), u8, std::not_equal_to{}),
    .says = "__vcmpne4 gives 0xFF for each byte where a != b, and else 0.",
    .sources = {math_reference("__vcmpne4")});
ROW("intrinsics.simd.vcmplts2", check_masks(ON_GPU(__vcmplts2(a, b)), s16, std::less{}),
    .says = "__vcmplts2 gives 0xFFFF for each signed halfword where a < b, and else 0.",
    .sources = {math_reference("__vcmplts2")});
ROW("intrinsics.simd.vcmplts4", check_masks(ON_GPU(__vcmplts4(a, b)), s8, std::less{}),
    .says = "__vcmplts4 gives 0xFF for each signed byte where a < b, and else 0.",
    .sources = {math_reference("__vcmplts4")});
ROW("intrinsics.simd.vcmpltu2", check_masks(ON_GPU(__vcmpltu2(a, b)), u16, std::less{}),
    .says = "__vcmpltu2 gives 0xFFFF for each unsigned halfword where a < b, and else 0.",
    .sources = {math_reference("__vcmpltu2")});
ROW("intrinsics.simd.vcmples2", check_masks(ON_GPU(__vcmples2(a, b)), s16, std::less_equal{}),
    .says = "__vcmples2 gives 0xFFFF for each signed halfword where a <= b, and else 0.",
    .sources = {math_reference("__vcmples2")});
ROW("intrinsics.simd.vcmples4", check_masks(ON_GPU(__vcmples4(a, b)), s8, std::less_equal{}),
    .says = "__vcmples4 gives 0xFF for each signed byte where a <= b, and else 0.",
    .sources = {math_reference("__vcmples4")});
ROW("intrinsics.simd.vcmpleu2", check_masks(ON_GPU(__vcmpleu2(a, b)), u16, std::less_equal{}),
    .says = "__vcmpleu2 gives 0xFFFF for each unsigned halfword where a <= b, and else 0.",
    .sources = {math_reference("__vcmpleu2")});
ROW("intrinsics.simd.vcmpleu4", check_masks(ON_GPU(__vcmpleu4(a, b)), u8, std::less_equal{}),
    .says = "__vcmpleu4 gives 0xFF for each unsigned byte where a <= b, and else 0.",
    .sources = {math_reference("__vcmpleu4")});
ROW("intrinsics.simd.vcmpgts2", check_masks(ON_GPU(__vcmpgts2(a, b)), s16, std::greater{}),
    .says = "__vcmpgts2 gives 0xFFFF for each signed halfword where a > b, and else 0.",
    .sources = {math_reference("__vcmpgts2")});
ROW("intrinsics.simd.vcmpgts4", check_masks(ON_GPU(__vcmpgts4(a, b)), s8, std::greater{}),
    .says = "__vcmpgts4 gives 0xFF for each signed byte where a > b, and else 0.",
    .sources = {math_reference("__vcmpgts4")});
ROW("intrinsics.simd.vcmpgtu2", check_masks(ON_GPU(__vcmpgtu2(a, b)), u16, std::greater{}),
    .says = "__vcmpgtu2 gives 0xFFFF for each unsigned halfword where a > b, and else 0.",
    .sources = {math_reference("__vcmpgtu2")});
ROW("intrinsics.simd.vcmpgtu4", check_masks(ON_GPU(__vcmpgtu4(a, b)), u8, std::greater{}),
    .says = "__vcmpgtu4 gives 0xFF for each unsigned byte where a > b, and else 0.",
    .sources = {math_reference("__vcmpgtu4")});
ROW("intrinsics.simd.vcmpges2", check_masks(ON_GPU(__vcmpges2(a, b)), s16, std::greater_equal{}),
    .says = "__vcmpges2 gives 0xFFFF for each signed halfword where a >= b, and else 0.",
    .sources = {math_reference("__vcmpges2")});
ROW("intrinsics.simd.vcmpges4", check_masks(ON_GPU(__vcmpges4(a, b)), s8, std::greater_equal{}),
    .says = "__vcmpges4 gives 0xFF for each signed byte where a >= b, and else 0.",
    .sources = {math_reference("__vcmpges4")});
ROW("intrinsics.simd.vcmpgeu2", check_masks(ON_GPU(__vcmpgeu2(a, b)), u16, std::greater_equal{}),
    .says = "__vcmpgeu2 gives 0xFFFF for each unsigned halfword where a >= b, and else 0.",
    .sources = {math_reference("__vcmpgeu2")});
ROW("intrinsics.simd.vcmpgeu4", check_masks(ON_GPU(__vcmpgeu4(a, b)), u8, std::greater_equal{}),
    .says = "__vcmpgeu4 gives 0xFF for each unsigned byte where a >= b, and else 0.",
    .sources = {math_reference("__vcmpgeu4")});

TABLE(.sources = {ptx_isa("SIMD Video Instructions: vset2"),
                  ptx_isa("SIMD Video Instructions: vset4")},
      .remark =
          "The reference speaks of a single 1, which intrinsics.simd.set-returns-one tries. Here "
          "each part has its own, as from PTX's vset2 and vset4. Sign and relation are read from "
          "the name, since the reference mixes up those of __vsetles2 and __vsetleu2.");
ROW("intrinsics.simd.vseteq2", check_parts(ON_GPU(__vseteq2(a, b)), u16, std::equal_to{}),
    .says = "__vseteq2 gives 1 for each halfword where a == b, and else 0.",
    .sources = {math_reference("__vseteq2")});
ROW("intrinsics.simd.vseteq4", check_parts(ON_GPU(__vseteq4(a, b)), u8, std::equal_to{}),
    .says = "__vseteq4 gives 1 for each byte where a == b, and else 0.",
    .sources = {math_reference("__vseteq4")});
ROW("intrinsics.simd.vsetne2", check_parts(ON_GPU(__vsetne2(a, b)), u16, std::not_equal_to{}),
    .says = "__vsetne2 gives 1 for each halfword where a != b, and else 0.",
    .sources = {math_reference("__vsetne2")});
ROW("intrinsics.simd.vsetne4", check_parts(ON_GPU(__vsetne4(a, b)), u8, std::not_equal_to{}),
    .says = "__vsetne4 gives 1 for each byte where a != b, and else 0.",
    .sources = {math_reference("__vsetne4")});
ROW("intrinsics.simd.vsetlts2", check_parts(ON_GPU(__vsetlts2(a, b)), s16, std::less{}),
    .says = "__vsetlts2 gives 1 for each signed halfword where a < b, and else 0.",
    .sources = {math_reference("__vsetlts2")});
ROW("intrinsics.simd.vsetlts4", check_parts(ON_GPU(__vsetlts4(a, b)), s8, std::less{}),
    .says = "__vsetlts4 gives 1 for each signed byte where a < b, and else 0.",
    .sources = {math_reference("__vsetlts4")});
ROW("intrinsics.simd.vsetltu2", check_parts(ON_GPU(__vsetltu2(a, b)), u16, std::less{}),
    .says = "__vsetltu2 gives 1 for each unsigned halfword where a < b, and else 0.",
    .sources = {math_reference("__vsetltu2")});
ROW("intrinsics.simd.vsetltu4", check_parts(ON_GPU(__vsetltu4(a, b)), u8, std::less{}),
    .says = "__vsetltu4 gives 1 for each unsigned byte where a < b, and else 0.",
    .sources = {math_reference("__vsetltu4")});
ROW("intrinsics.simd.vsetles2", check_parts(ON_GPU(__vsetles2(a, b)), s16, std::less_equal{}),
    .says = "__vsetles2 gives 1 for each signed halfword where a <= b, and else 0.",
    .sources = {math_reference("__vsetles2")});
ROW("intrinsics.simd.vsetles4", check_parts(ON_GPU(__vsetles4(a, b)), s8, std::less_equal{}),
    .says = "__vsetles4 gives 1 for each signed byte where a <= b, and else 0.",
    .sources = {math_reference("__vsetles4")});
ROW("intrinsics.simd.vsetleu2", check_parts(ON_GPU(__vsetleu2(a, b)), u16, std::less_equal{}),
    .says = "__vsetleu2 gives 1 for each unsigned halfword where a <= b, and else 0.",
    .sources = {math_reference("__vsetleu2")});
ROW("intrinsics.simd.vsetleu4", check_parts(ON_GPU(__vsetleu4(a, b)), u8, std::less_equal{}),
    .says = "__vsetleu4 gives 1 for each unsigned byte where a <= b, and else 0.",
    .sources = {math_reference("__vsetleu4")});
ROW("intrinsics.simd.vsetgts2", check_parts(ON_GPU(__vsetgts2(a, b)), s16, std::greater{}),
    .says = "__vsetgts2 gives 1 for each signed halfword where a > b, and else 0.",
    .sources = {math_reference("__vsetgts2")});
ROW("intrinsics.simd.vsetgts4", check_parts(ON_GPU(__vsetgts4(a, b)), s8, std::greater{}),
    .says = "__vsetgts4 gives 1 for each signed byte where a > b, and else 0.",
    .sources = {math_reference("__vsetgts4")});
ROW("intrinsics.simd.vsetgtu2", check_parts(ON_GPU(__vsetgtu2(a, b)), u16, std::greater{}),
    .says = "__vsetgtu2 gives 1 for each unsigned halfword where a > b, and else 0.",
    .sources = {math_reference("__vsetgtu2")});
ROW("intrinsics.simd.vsetgtu4", check_parts(ON_GPU(__vsetgtu4(a, b)), u8, std::greater{}),
    .says = "__vsetgtu4 gives 1 for each unsigned byte where a > b, and else 0.",
    .sources = {math_reference("__vsetgtu4")});
ROW("intrinsics.simd.vsetges2", check_parts(ON_GPU(__vsetges2(a, b)), s16, std::greater_equal{}),
    .says = "__vsetges2 gives 1 for each signed halfword where a >= b, and else 0.",
    .sources = {math_reference("__vsetges2")});
ROW("intrinsics.simd.vsetges4", check_parts(ON_GPU(__vsetges4(a, b)), s8, std::greater_equal{}),
    .says = "__vsetges4 gives 1 for each signed byte where a >= b, and else 0.",
    .sources = {math_reference("__vsetges4")});
ROW("intrinsics.simd.vsetgeu2", check_parts(ON_GPU(__vsetgeu2(a, b)), u16, std::greater_equal{}),
    .says = "__vsetgeu2 gives 1 for each unsigned halfword where a >= b, and else 0.",
    .sources = {math_reference("__vsetgeu2")});
ROW("intrinsics.simd.vsetgeu4", check_parts(ON_GPU(__vsetgeu4(a, b)), u8, std::greater_equal{}),
    .says = "__vsetgeu4 gives 1 for each unsigned byte where a >= b, and else 0.",
    .sources = {math_reference("__vsetgeu4")});

CLAIM("intrinsics.simd.set-returns-one",
      .says = "__vseteq2 and __vseteq4 return 1 if all parts of their operands are equal.",
      .sources = {math_reference("__vseteq2"), math_reference("__vseteq4")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The __vset functions put a 1 in each part that compares true, so "
                                "equal words give 0x00010001 or 0x01010101.",
                  .seen = {{"halfwords", "65537"}, {"bytes", "16843009"}}}})
{
    variant("halfwords", [] { check_equal_words_give_one(ON_GPU(__vseteq2(a, b))); });
    variant("bytes", [] { check_equal_words_give_one(ON_GPU(__vseteq4(a, b))); });
}
