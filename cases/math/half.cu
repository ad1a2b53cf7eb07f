#include "rounding.cuh"

#include <cuda_fp16.h>

namespace {

constexpr Precision<__half> halves{{5, 10}, "(__half)"};

} // namespace

TABLE(.sources = {guide("Mathematical Functions")},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.half.hexp", check_function(halves, MATH(hexp(x)), exponential, ulps(0)),
    .says = "hexp of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hexp(__half)")});
ROW("math.half.hexp2", check_function(halves, MATH(hexp2(x)), power_of_two, ulps(0)),
    .says = "hexp2 of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hexp2(__half)")});
ROW("math.half.hexp10", check_function(halves, MATH(hexp10(x)), power_of_ten, ulps(0)),
    .says = "hexp10 of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hexp10(__half)")});
ROW("math.half.hlog", check_function(halves, MATH(hlog(x)), logarithm, ulps(0)),
    .says = "hlog of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hlog(__half)")});
ROW("math.half.hlog2", check_function(halves, MATH(hlog2(x)), binary_logarithm, ulps(0)),
    .says = "hlog2 of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hlog2(__half)")});
ROW("math.half.hlog10", check_function(halves, MATH(hlog10(x)), decimal_logarithm, ulps(0)),
    .says = "hlog10 of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hlog10(__half)")});
ROW("math.half.hrsqrt", check_function(halves, MATH(hrsqrt(x)), reciprocal_square_root, ulps(0)),
    .says = "hrsqrt of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hrsqrt(__half)")});
ROW("math.half.hsin", check_function(halves, MATH(hsin(x)), sine, ulps(0)),
    .says = "hsin of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hsin(__half)")});
ROW("math.half.hcos", check_function(halves, MATH(hcos(x)), cosine, ulps(0)),
    .says = "hcos of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hcos(__half)")});
ROW("math.half.hsqrt", check_function(halves, MATH(hsqrt(x)), square_root, exactly()),
    .says = "hsqrt of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hsqrt(__half)")});
ROW("math.half.hrcp", check_function(halves, MATH(hrcp(x)), reciprocal, exactly()),
    .says = "hrcp of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("hrcp(__half)")});
ROW("math.half.hceil", check_function(halves, MATH(hceil(x)), rounded_up, exactly()),
    .says = "hceil of a half rounds up to a whole number.",
    .sources = {math_reference("hceil(__half)")});
ROW("math.half.hfloor", check_function(halves, MATH(hfloor(x)), rounded_down, exactly()),
    .says = "hfloor of a half rounds down to a whole number.",
    .sources = {math_reference("hfloor(__half)")});
ROW("math.half.htrunc", check_function(halves, MATH(htrunc(x)), rounded_to_zero, exactly()),
    .says = "htrunc of a half rounds toward zero to a whole number.",
    .sources = {math_reference("htrunc(__half)")});
ROW("math.half.hrint", check_function(halves, MATH(hrint(x)), rounded_half_even, exactly()),
    .says = "hrint of a half gives the nearest whole number, with ties to even.",
    .sources = {math_reference("hrint(__half)")});
ROW("math.half.habs", check_function(halves, MATH(__habs(x)), magnitude, exactly()),
    .says = "__habs of a half clears the sign, and changes nothing else.",
    .sources = {math_reference("__habs(__half)")});
ROW("math.half.hneg", check_function(halves, MATH(__hneg(x)), {"-x"}, exactly()),
    .says = "__hneg of a half turns the sign, and changes nothing else.",
    .sources = {math_reference("__hneg(__half)")});
ROW("math.half.hisinf", check_function(halves, MATH(__hisinf(x) != 0), {"isinf"}, exactly()),
    .says = "__hisinf of a half is nonzero for infinities alone.",
    .sources = {math_reference("__hisinf(__half)")});
ROW("math.half.hisnan", check_function(halves, MATH(__hisnan(x)), {"isnan"}, exactly()),
    .says = "__hisnan of a half is true of NaNs alone.",
    .sources = {math_reference("__hisnan(__half)")});
ROW("math.half.hadd", check_function(halves, MATH(__hadd(x, y)), {"x + y"}, exactly()),
    .says = "__hadd of half numbers rounds the sum to nearest.",
    .sources = {math_reference("__hadd(__half)")});
ROW("math.half.hsub", check_function(halves, MATH(__hsub(x, y)), {"x - y"}, exactly()),
    .says = "__hsub of half numbers rounds the difference to nearest.",
    .sources = {math_reference("__hsub(__half)")});
ROW("math.half.hmul", check_function(halves, MATH(__hmul(x, y)), {"x * y"}, exactly()),
    .says = "__hmul of half numbers rounds the product to nearest.",
    .sources = {math_reference("__hmul(__half)")});
ROW("math.half.hdiv", check_function(halves, MATH(__hdiv(x, y)), {"x / y"}, exactly()),
    .says = "__hdiv of half numbers rounds the quotient to nearest.",
    .sources = {math_reference("__hdiv(__half)")});
ROW("math.half.hfma", check_function(halves, MATH(__hfma(x, y, z)), {"fma"}, exactly()),
    .says = "__hfma of half numbers multiplies and adds with one rounding.",
    .sources = {math_reference("__hfma(__half)")});
ROW("math.half.hmax", check_function(halves, MATH(__hmax(x, y)), greater_one, ulps(0)),
    .says = "__hmax of half numbers gives the greater, and passes over a NaN.",
    .sources = {math_reference("__hmax(__half)")});
ROW("math.half.hmin", check_function(halves, MATH(__hmin(x, y)), lesser_one, ulps(0)),
    .says = "__hmin of half numbers gives the lesser, and passes over a NaN.",
    .sources = {math_reference("__hmin(__half)")});
ROW("math.half.hgt", check_function(halves, MATH(__hgt(x, y)), {"x > y"}, exactly()),
    .says = "__hgt of half numbers tells whether the first is greater, and is false with a NaN.",
    .sources = {math_reference("__hgt(__half)")});
ROW("math.half.hge", check_function(halves, MATH(__hge(x, y)), {"x >= y"}, exactly()),
    .says = "__hge of half numbers tells whether the first is greater or equal, and is false with "
            "a NaN.",
    .sources = {math_reference("__hge(__half)")});
ROW("math.half.hlt", check_function(halves, MATH(__hlt(x, y)), {"x < y"}, exactly()),
    .says = "__hlt of half numbers tells whether the first is less, and is false with a NaN.",
    .sources = {math_reference("__hlt(__half)")});
ROW("math.half.hle", check_function(halves, MATH(__hle(x, y)), {"x <= y"}, exactly()),
    .says =
        "__hle of half numbers tells whether the first is less or equal, and is false with a NaN.",
    .sources = {math_reference("__hle(__half)")});
ROW("math.half.hne", check_function(halves, MATH(__hne(x, y)), {"islessgreater"}, exactly()),
    .says = "__hne of half numbers tells whether the first is less or greater, and is false with a "
            "NaN.",
    .sources = {math_reference("__hne(__half)")});

ROW("math.convert.float2half-rn",
    check_every_float(MATH(__float2half_rn(x)), MATH(as_half(ptx::Rounding::rn, x)), unchanged,
                      exactly()),
    .says = "__float2half_rn rounds to nearest.", .sources = {math_reference("__float2half_rn")});
ROW("math.convert.float2half-rz",
    check_every_float(MATH(__float2half_rz(x)), MATH(as_half(ptx::Rounding::rz, x)), unchanged,
                      exactly()),
    .says = "__float2half_rz rounds toward zero.", .sources = {math_reference("__float2half_rz")});
ROW("math.convert.float2half-ru",
    check_every_float(MATH(__float2half_ru(x)), MATH(as_half(ptx::Rounding::rp, x)), unchanged,
                      exactly()),
    .says = "__float2half_ru rounds up.", .sources = {math_reference("__float2half_ru")});
ROW("math.convert.float2half-rd",
    check_every_float(MATH(__float2half_rd(x)), MATH(as_half(ptx::Rounding::rm, x)), unchanged,
                      exactly()),
    .says = "__float2half_rd rounds down.", .sources = {math_reference("__float2half_rd")});
ROW("math.convert.double2half",
    check_function(doubles, MATH(__double2half(x)), unchanged, exactly(), halves.format),
    .says = "__double2half rounds to nearest, and only once.",
    .sources = {math_reference("__double2half")});
ROW("math.convert.half2float",
    check_function(halves, MATH(__half2float(x)), unchanged, exactly(), floats.format),
    .says = "__half2float keeps the value.", .sources = {math_reference("__half2float")});
