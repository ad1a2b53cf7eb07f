#include "functions.cuh"

TABLE(.sources = {guide("Standard Functions")}, .shares_gpu = true);
ROW("math.double.sqrt", check_function(doubles, MATH(sqrt(x)), square_root, exactly()),
    .says = "sqrt rounds the square root correctly.", .sources = {math_reference("sqrt")});
ROW("math.double.fabs", check_function(doubles, MATH(fabs(x)), magnitude, exactly()),
    .says = "fabs clears the sign, and changes nothing else.", .sources = {math_reference("fabs")});
ROW("math.double.ceil", check_function(doubles, MATH(ceil(x)), rounded_up, exactly()),
    .says = "ceil rounds up to a whole number.", .sources = {math_reference("ceil")});
ROW("math.double.floor", check_function(doubles, MATH(floor(x)), rounded_down, exactly()),
    .says = "floor rounds down to a whole number.", .sources = {math_reference("floor")});
ROW("math.double.trunc", check_function(doubles, MATH(trunc(x)), rounded_to_zero, exactly()),
    .says = "trunc rounds toward zero to a whole number.", .sources = {math_reference("trunc")});
ROW("math.double.round", check_function(doubles, MATH(round(x)), rounded_half_away, exactly()),
    .says = "round gives the nearest whole number, with ties away from zero.",
    .sources = {math_reference("round")});
ROW("math.double.rint", check_function(doubles, MATH(rint(x)), rounded_half_even, exactly()),
    .says = "rint gives the nearest whole number, with ties to even.",
    .sources = {math_reference("rint")});
ROW("math.double.nearbyint",
    check_function(doubles, MATH(nearbyint(x)), rounded_half_even, exactly()),
    .says = "nearbyint gives the nearest whole number, with ties to even.",
    .sources = {math_reference("nearbyint")});
ROW("math.double.logb", check_function(doubles, MATH(logb(x)), real_exponent, exactly()),
    .says = "logb gives the exponent as a real number.", .sources = {math_reference("logb")});
ROW("math.double.ilogb", check_function(doubles, MATH(ilogb(x)), whole_exponent, exactly()),
    .says = "ilogb gives the exponent, INT_MIN for zero and NaN, and INT_MAX for infinity.",
    .sources = {math_reference("ilogb")});
ROW("math.double.lrint",
    check_function(doubles, MATH(lrint(x)), {"lrint"},
                   {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "lrint gives the nearest integer where that fits, with ties to even.",
    .sources = {math_reference("lrint")});
ROW("math.double.llrint",
    check_function(doubles, MATH(llrint(x)), {"lrint"},
                   {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "llrint gives the nearest integer where that fits, with ties to even.",
    .sources = {math_reference("llrint")});
ROW("math.double.lround",
    check_function(doubles, MATH(lround(x)), {"lround"},
                   {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "lround gives the nearest integer where that fits, with ties away from zero.",
    .sources = {math_reference("lround")});
ROW("math.double.llround",
    check_function(doubles, MATH(llround(x)), {"lround"},
                   {exactly(), smaller_than(0x1p63), unbounded}),
    .says = "llround gives the nearest integer where that fits, with ties away from zero.",
    .sources = {math_reference("llround")});
ROW("math.double.frexp.significand",
    check_function(doubles, MATH(frexp(x, &n)), significand_part, exactly()),
    .says = "frexp returns the significand, scaled to lie from a half to below 1.",
    .sources = {math_reference("frexp")});
ROW("math.double.frexp.exponent",
    check_function(doubles, MATH(frexp(x, &n), n), {"frexp's exponent"},
                   {exactly(), smaller_than(INFINITY), unbounded}),
    .says = "frexp stores the exponent that goes with its result, and 0 for zero.",
    .sources = {math_reference("frexp")});
ROW("math.double.modf.fraction",
    check_function(doubles, MATH(modf(x, &z)), fractional_part, exactly()),
    .says = "modf returns the fractional part, with the sign of its argument.",
    .sources = {math_reference("modf")});
ROW("math.double.modf.whole",
    check_function(doubles, MATH(modf(x, &z), z), rounded_to_zero, exactly()),
    .says = "modf stores the whole part, with the sign of its argument.",
    .sources = {math_reference("modf")});
ROW("math.double.isfinite",
    check_function(doubles, MATH(isfinite(x) != 0), {"isfinite"}, exactly()),
    .says = "isfinite of a double is true of all but infinities and NaNs.",
    .sources = {math_reference("isfinite")});
ROW("math.double.isinf", check_function(doubles, MATH(isinf(x) != 0), {"isinf"}, exactly()),
    .says = "isinf of a double is true of infinities alone.", .sources = {math_reference("isinf")});
ROW("math.double.isnan", check_function(doubles, MATH(isnan(x) != 0), {"isnan"}, exactly()),
    .says = "isnan of a double is true of NaNs alone.", .sources = {math_reference("isnan")});
ROW("math.double.signbit",
    check_function(doubles, MATH(signbit(x) != 0), {"signbit"},
                   {exactly(), {-INFINITY, INFINITY}, unbounded}),
    .says = "signbit of a double is true where the sign is set, of -0 too.",
    .sources = {math_reference("signbit")});
ROW("math.double.ldexp",
    check_function(doubles, MATH(ldexp(x, static_cast<int>(y))), scaled_by_two, exactly()),
    .says = "ldexp multiplies by a power of two, and rounds correctly.",
    .sources = {math_reference("ldexp")});
ROW("math.double.scalbn",
    check_function(doubles, MATH(scalbn(x, static_cast<int>(y))), scaled_by_two, exactly()),
    .says = "scalbn multiplies by a power of two, and rounds correctly.",
    .sources = {math_reference("scalbn")});
ROW("math.double.scalbln",
    check_function(doubles, MATH(scalbln(x, static_cast<long>(y))), scaled_by_two, exactly()),
    .says = "scalbln multiplies by a power of two, and rounds correctly.",
    .sources = {math_reference("scalbln")});
ROW("math.double.fma", check_function(doubles, MATH(fma(x, y, z)), fused_multiply_add, exactly()),
    .says = "fma multiplies and adds with one rounding.", .sources = {math_reference("fma")});
ROW("math.double.fmax", check_function(doubles, MATH(fmax(x, y)), greater_one, ulps(0)),
    .says = "fmax gives the greater argument, and passes over a NaN.",
    .sources = {math_reference("fmax")});
ROW("math.double.fmin", check_function(doubles, MATH(fmin(x, y)), lesser_one, ulps(0)),
    .says = "fmin gives the lesser argument, and passes over a NaN.",
    .sources = {math_reference("fmin")});
ROW("math.double.fdim", check_function(doubles, MATH(fdim(x, y)), positive_difference, exactly()),
    .says = "fdim gives x - y where that is positive, and otherwise +0.",
    .sources = {math_reference("fdim")});
ROW("math.double.fmod", check_function(doubles, MATH(fmod(x, y)), truncated_remainder, exactly()),
    .says = "fmod gives the exact remainder of a quotient that is rounded toward zero.",
    .sources = {math_reference("fmod")});
ROW("math.double.remainder",
    check_function(doubles, MATH(remainder(x, y)), nearest_remainder, exactly()),
    .says = "remainder gives the exact remainder of a quotient that is rounded to nearest.",
    .sources = {math_reference("remainder")});
ROW("math.double.nextafter",
    check_function(doubles, MATH(nextafter(x, y)), {"nextafter"}, exactly()),
    .says = "nextafter gives the neighbour of x on the side of y.",
    .sources = {math_reference("nextafter")});
ROW("math.double.copysign",
    check_function(doubles, MATH(copysign(x, y)), {"copysign"},
                   {exactly(), {0, INFINITY, true}, unbounded}),
    .says = "copysign gives the size of x with the sign of y.",
    .sources = {math_reference("copysign")});
ROW("math.double.remquo.remainder",
    check_function(doubles, MATH(remquo(x, y, &n)), nearest_remainder, exactly()),
    .says = "remquo returns the exact remainder of a quotient that is rounded to nearest.",
    .sources = {math_reference("remquo")});
ROW("math.double.remquo.quotient",
    check_function(doubles, MATH(z = remquo(x, y, &n), isnan(z) ? 0 : n % 8), {"remquo's quotient"},
                   exactly()),
    .says = "remquo stores the sign and the last three bits of the quotient.",
    .sources = {math_reference("remquo")});
