#include "functions.cuh"

TABLE(.sources = {guide("Standard Functions")}, .shares_gpu = true);
ROW("math.float.sqrtf", check_every_float(MATH(sqrtf(x)), MATH(sqrt(x)), square_root, exactly()),
    .says = "sqrtf rounds the square root correctly.", .sources = {math_reference("sqrtf")});
ROW("math.float.fabsf", check_every_float(MATH(fabsf(x)), MATH(fabs(x)), magnitude, exactly()),
    .says = "fabsf clears the sign, and changes nothing else.",
    .sources = {math_reference("fabsf")});
ROW("math.float.ceilf", check_every_float(MATH(ceilf(x)), MATH(ceil(x)), rounded_up, exactly()),
    .says = "ceilf rounds up to a whole number.", .sources = {math_reference("ceilf")});
ROW("math.float.floorf",
    check_every_float(MATH(floorf(x)), MATH(floor(x)), rounded_down, exactly()),
    .says = "floorf rounds down to a whole number.", .sources = {math_reference("floorf")});
ROW("math.float.truncf",
    check_every_float(MATH(truncf(x)), MATH(trunc(x)), rounded_to_zero, exactly()),
    .says = "truncf rounds toward zero to a whole number.", .sources = {math_reference("truncf")});
ROW("math.float.roundf",
    check_every_float(MATH(roundf(x)), MATH(round(x)), rounded_half_away, exactly()),
    .says = "roundf gives the nearest whole number, with ties away from zero.",
    .sources = {math_reference("roundf")});
ROW("math.float.rintf",
    check_every_float(MATH(rintf(x)), MATH(rint(x)), rounded_half_even, exactly()),
    .says = "rintf gives the nearest whole number, with ties to even.",
    .sources = {math_reference("rintf")});
ROW("math.float.nearbyintf",
    check_every_float(MATH(nearbyintf(x)), MATH(nearbyint(x)), rounded_half_even, exactly()),
    .says = "nearbyintf gives the nearest whole number, with ties to even.",
    .sources = {math_reference("nearbyintf")});
ROW("math.float.logbf", check_every_float(MATH(logbf(x)), MATH(logb(x)), real_exponent, exactly()),
    .says = "logbf gives the exponent as a real number.", .sources = {math_reference("logbf")});
ROW("math.float.ilogbf",
    check_every_float(MATH(ilogbf(x)), MATH(ilogb(x)), whole_exponent, exactly()),
    .says = "ilogbf gives the exponent, INT_MIN for zero and NaN, and INT_MAX for infinity.",
    .sources = {math_reference("ilogbf")});
ROW("math.float.lrintf",
    check_every_float(MATH(lrintf(x)), MATH(rint(x) + 0.0), {},
                      {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "lrintf gives the nearest integer where that fits, with ties to even.",
    .sources = {math_reference("lrintf")});
ROW("math.float.llrintf",
    check_every_float(MATH(llrintf(x)), MATH(rint(x) + 0.0), {},
                      {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "llrintf gives the nearest integer where that fits, with ties to even.",
    .sources = {math_reference("llrintf")});
ROW("math.float.lroundf",
    check_every_float(MATH(lroundf(x)), MATH(round(x) + 0.0), {},
                      {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "lroundf gives the nearest integer where that fits, with ties away from zero.",
    .sources = {math_reference("lroundf")});
ROW("math.float.llroundf",
    check_every_float(MATH(llroundf(x)), MATH(round(x) + 0.0), {},
                      {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "llroundf gives the nearest integer where that fits, with ties away from zero.",
    .sources = {math_reference("llroundf")});
ROW("math.float.frexpf.significand",
    check_every_float(MATH(frexpf(x, &n)), MATH(frexp(x, &n)), significand_part, exactly()),
    .says = "frexpf returns the significand, scaled to lie from a half to below 1.",
    .sources = {math_reference("frexpf")});
ROW("math.float.frexpf.exponent",
    check_every_float(MATH(frexpf(x, &n), n), MATH(frexp(x, &n), n), {},
                      {exactly(), smaller_than(INFINITY), unbounded}),
    .says = "frexpf stores the exponent that goes with its result, and 0 for zero.",
    .sources = {math_reference("frexpf")});
ROW("math.float.modff.fraction",
    check_every_float(MATH(modff(x, &z)), MATH(modf(x, &z)), fractional_part, exactly()),
    .says = "modff returns the fractional part, with the sign of its argument.",
    .sources = {math_reference("modff")});
ROW("math.float.modff.whole",
    check_every_float(MATH(modff(x, &z), z), MATH(trunc(x)), rounded_to_zero, exactly()),
    .says = "modff stores the whole part, with the sign of its argument.",
    .sources = {math_reference("modff")});
ROW("math.float.isfinite",
    check_every_float(MATH(isfinite(x) != 0), MATH(isfinite(x) != 0), {}, exactly()),
    .says = "isfinite of a float is true of all but infinities and NaNs.",
    .sources = {math_reference("isfinite")});
ROW("math.float.isinf", check_every_float(MATH(isinf(x) != 0), MATH(isinf(x) != 0), {}, exactly()),
    .says = "isinf of a float is true of infinities alone.", .sources = {math_reference("isinf")});
ROW("math.float.isnan", check_every_float(MATH(isnan(x) != 0), MATH(isnan(x) != 0), {}, exactly()),
    .says = "isnan of a float is true of NaNs alone.", .sources = {math_reference("isnan")});
ROW("math.float.signbit",
    check_every_float(MATH(signbit(x) != 0), MATH(signbit(x) != 0), {},
                      {exactly(), {-INFINITY, INFINITY}, unbounded}),
    .says = "signbit of a float is true where the sign is set, of -0 too.",
    .sources = {math_reference("signbit")});
ROW("math.float.ldexpf",
    check_function(floats, MATH(ldexpf(x, static_cast<int>(y))), scaled_by_two, exactly()),
    .says = "ldexpf multiplies by a power of two, and rounds correctly.",
    .sources = {math_reference("ldexpf")});
ROW("math.float.scalbnf",
    check_function(floats, MATH(scalbnf(x, static_cast<int>(y))), scaled_by_two, exactly()),
    .says = "scalbnf multiplies by a power of two, and rounds correctly.",
    .sources = {math_reference("scalbnf")});
ROW("math.float.scalblnf",
    check_function(floats, MATH(scalblnf(x, static_cast<long>(y))), scaled_by_two, exactly()),
    .says = "scalblnf multiplies by a power of two, and rounds correctly.",
    .sources = {math_reference("scalblnf")});
ROW("math.float.fmaf", check_function(floats, MATH(fmaf(x, y, z)), fused_multiply_add, exactly()),
    .says = "fmaf multiplies and adds with one rounding.", .sources = {math_reference("fmaf")});
ROW("math.float.fmaxf", check_function(floats, MATH(fmaxf(x, y)), greater_one, ulps(0)),
    .says = "fmaxf gives the greater argument, and passes over a NaN.",
    .sources = {math_reference("fmaxf")});
ROW("math.float.fminf", check_function(floats, MATH(fminf(x, y)), lesser_one, ulps(0)),
    .says = "fminf gives the lesser argument, and passes over a NaN.",
    .sources = {math_reference("fminf")});
ROW("math.float.fdimf", check_function(floats, MATH(fdimf(x, y)), positive_difference, exactly()),
    .says = "fdimf gives x - y where that is positive, and otherwise +0.",
    .sources = {math_reference("fdimf")});
ROW("math.float.fmodf", check_function(floats, MATH(fmodf(x, y)), truncated_remainder, exactly()),
    .says = "fmodf gives the exact remainder of a quotient that is rounded toward zero.",
    .sources = {math_reference("fmodf")});
ROW("math.float.remainderf",
    check_function(floats, MATH(remainderf(x, y)), nearest_remainder, exactly()),
    .says = "remainderf gives the exact remainder of a quotient that is rounded to nearest.",
    .sources = {math_reference("remainderf")});
ROW("math.float.nextafterf",
    check_function(floats, MATH(nextafterf(x, y)), {"nextafterf"}, exactly()),
    .says = "nextafterf gives the neighbour of x on the side of y.",
    .sources = {math_reference("nextafterf")});
ROW("math.float.copysignf",
    check_function(floats, MATH(copysignf(x, y)), {"copysign"},
                   {exactly(), {0, INFINITY, true}, unbounded}),
    .says = "copysignf gives the size of x with the sign of y.",
    .sources = {math_reference("copysignf")});
ROW("math.float.remquof.remainder",
    check_function(floats, MATH(remquof(x, y, &n)), nearest_remainder, exactly()),
    .says = "remquof returns the exact remainder of a quotient that is rounded to nearest.",
    .sources = {math_reference("remquof")});
ROW("math.float.remquof.quotient",
    check_function(floats, MATH(z = remquof(x, y, &n), isnan(z) ? 0 : n % 8), {"remquo's quotient"},
                   exactly()),
    .says = "remquof stores the sign and the last three bits of the quotient.",
    .sources = {math_reference("remquof")});
ROW("math.float.fdividef", check_function(floats, MATH(fdividef(x, y)), {"x / y"}, exactly()),
    .says = "fdividef rounds the quotient correctly, unless a flag asks for speed.",
    .sources = {math_reference("fdividef")});
