#include "rounding.cuh"

#include <cuda_bf16.h>

namespace {

constexpr Precision<__nv_bfloat16> bfloats{{8, 7}, "(__nv_bfloat16)"};

} // namespace

TABLE(.sources = {guide("Mathematical Functions")},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.bfloat16.hexp", check_function(bfloats, MATH(hexp(x)), {"exp"}, ulps(0)),
    .says = "hexp of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hexp(__nv_bfloat16)")});
ROW("math.bfloat16.hexp2", check_function(bfloats, MATH(hexp2(x)), {"exp2"}, ulps(0)),
    .says = "hexp2 of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hexp2(__nv_bfloat16)")});
ROW("math.bfloat16.hexp10", check_function(bfloats, MATH(hexp10(x)), {"exp10"}, ulps(0)),
    .says = "hexp10 of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hexp10(__nv_bfloat16)")});
ROW("math.bfloat16.hlog", check_function(bfloats, MATH(hlog(x)), {"log"}, ulps(0)),
    .says = "hlog of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hlog(__nv_bfloat16)")});
ROW("math.bfloat16.hlog2", check_function(bfloats, MATH(hlog2(x)), {"log2"}, ulps(0)),
    .says = "hlog2 of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hlog2(__nv_bfloat16)")});
ROW("math.bfloat16.hlog10", check_function(bfloats, MATH(hlog10(x)), {"log10"}, ulps(0)),
    .says = "hlog10 of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hlog10(__nv_bfloat16)")});
ROW("math.bfloat16.hrsqrt", check_function(bfloats, MATH(hrsqrt(x)), {"rsqrt"}, ulps(0)),
    .says = "hrsqrt of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hrsqrt(__nv_bfloat16)")});
ROW("math.bfloat16.hsin", check_function(bfloats, MATH(hsin(x)), {"sin"}, ulps(0)),
    .says = "hsin of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hsin(__nv_bfloat16)")});
ROW("math.bfloat16.hcos", check_function(bfloats, MATH(hcos(x)), {"cos"}, ulps(0)),
    .says = "hcos of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hcos(__nv_bfloat16)")});
ROW("math.bfloat16.hsqrt", check_function(bfloats, MATH(hsqrt(x)), {"sqrt"}, exactly()),
    .says = "hsqrt of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hsqrt(__nv_bfloat16)")});
ROW("math.bfloat16.hrcp", check_function(bfloats, MATH(hrcp(x)), {"1 / x"}, exactly()),
    .says = "hrcp of a bfloat16 is correctly rounded.",
    .sources = {math_reference("hrcp(__nv_bfloat16)")});
ROW("math.bfloat16.hceil", check_function(bfloats, MATH(hceil(x)), {"ceil"}, exactly()),
    .says = "hceil of a bfloat16 rounds up to a whole number.",
    .sources = {math_reference("hceil(__nv_bfloat16)")});
ROW("math.bfloat16.hfloor", check_function(bfloats, MATH(hfloor(x)), {"floor"}, exactly()),
    .says = "hfloor of a bfloat16 rounds down to a whole number.",
    .sources = {math_reference("hfloor(__nv_bfloat16)")});
ROW("math.bfloat16.htrunc", check_function(bfloats, MATH(htrunc(x)), {"trunc"}, exactly()),
    .says = "htrunc of a bfloat16 rounds toward zero to a whole number.",
    .sources = {math_reference("htrunc(__nv_bfloat16)")});
ROW("math.bfloat16.hrint", check_function(bfloats, MATH(hrint(x)), {"rint"}, exactly()),
    .says = "hrint of a bfloat16 gives the nearest whole number, with ties to even.",
    .sources = {math_reference("hrint(__nv_bfloat16)")});
ROW("math.bfloat16.habs", check_function(bfloats, MATH(__habs(x)), {"fabs"}, exactly()),
    .says = "__habs of a bfloat16 clears the sign, and changes nothing else.",
    .sources = {math_reference("__habs(__nv_bfloat16)")});
ROW("math.bfloat16.hneg", check_function(bfloats, MATH(__hneg(x)), {"-x"}, exactly()),
    .says = "__hneg of a bfloat16 turns the sign, and changes nothing else.",
    .sources = {math_reference("__hneg(__nv_bfloat16)")});
ROW("math.bfloat16.hisinf", check_function(bfloats, MATH(__hisinf(x) != 0), {"isinf"}, exactly()),
    .says = "__hisinf of a bfloat16 is nonzero for infinities alone.",
    .sources = {math_reference("__hisinf(__nv_bfloat16)")});
ROW("math.bfloat16.hisnan", check_function(bfloats, MATH(__hisnan(x)), {"isnan"}, exactly()),
    .says = "__hisnan of a bfloat16 is true of NaNs alone.",
    .sources = {math_reference("__hisnan(__nv_bfloat16)")});
ROW("math.bfloat16.hadd", check_function(bfloats, MATH(__hadd(x, y)), {"x + y"}, exactly()),
    .says = "__hadd of bfloat16 numbers rounds the sum to nearest.",
    .sources = {math_reference("__hadd(__nv_bfloat16)")});
ROW("math.bfloat16.hsub", check_function(bfloats, MATH(__hsub(x, y)), {"x - y"}, exactly()),
    .says = "__hsub of bfloat16 numbers rounds the difference to nearest.",
    .sources = {math_reference("__hsub(__nv_bfloat16)")});
ROW("math.bfloat16.hmul", check_function(bfloats, MATH(__hmul(x, y)), {"x * y"}, exactly()),
    .says = "__hmul of bfloat16 numbers rounds the product to nearest.",
    .sources = {math_reference("__hmul(__nv_bfloat16)")});
ROW("math.bfloat16.hdiv", check_function(bfloats, MATH(__hdiv(x, y)), {"x / y"}, exactly()),
    .says = "__hdiv of bfloat16 numbers rounds the quotient to nearest.",
    .sources = {math_reference("__hdiv(__nv_bfloat16)")});
ROW("math.bfloat16.hfma", check_function(bfloats, MATH(__hfma(x, y, z)), {"fma"}, exactly()),
    .says = "__hfma of bfloat16 numbers multiplies and adds with one rounding.",
    .sources = {math_reference("__hfma(__nv_bfloat16)")});
ROW("math.bfloat16.hmax", check_function(bfloats, MATH(__hmax(x, y)), greater_one, ulps(0)),
    .says = "__hmax of bfloat16 numbers gives the greater, and passes over a NaN.",
    .sources = {math_reference("__hmax(__nv_bfloat16)")});
ROW("math.bfloat16.hmin", check_function(bfloats, MATH(__hmin(x, y)), lesser_one, ulps(0)),
    .says = "__hmin of bfloat16 numbers gives the lesser, and passes over a NaN.",
    .sources = {math_reference("__hmin(__nv_bfloat16)")});
ROW("math.bfloat16.hgt", check_function(bfloats, MATH(__hgt(x, y)), {"x > y"}, exactly()),
    .says =
        "__hgt of bfloat16 numbers tells whether the first is greater, and is false with a NaN.",
    .sources = {math_reference("__hgt(__nv_bfloat16)")});
ROW("math.bfloat16.hge", check_function(bfloats, MATH(__hge(x, y)), {"x >= y"}, exactly()),
    .says = "__hge of bfloat16 numbers tells whether the first is greater or equal, and is false "
            "with a NaN.",
    .sources = {math_reference("__hge(__nv_bfloat16)")});
ROW("math.bfloat16.hlt", check_function(bfloats, MATH(__hlt(x, y)), {"x < y"}, exactly()),
    .says = "__hlt of bfloat16 numbers tells whether the first is less, and is false with a NaN.",
    .sources = {math_reference("__hlt(__nv_bfloat16)")});
ROW("math.bfloat16.hle", check_function(bfloats, MATH(__hle(x, y)), {"x <= y"}, exactly()),
    .says = "__hle of bfloat16 numbers tells whether the first is less or equal, and is false with "
            "a NaN.",
    .sources = {math_reference("__hle(__nv_bfloat16)")});
ROW("math.bfloat16.hne", check_function(bfloats, MATH(__hne(x, y)), {"islessgreater"}, exactly()),
    .says = "__hne of bfloat16 numbers tells whether the first is less or greater, and is false "
            "with a NaN.",
    .sources = {math_reference("__hne(__nv_bfloat16)")});

ROW("math.convert.float2bfloat16-rn",
    check_every_float(MATH(__float2bfloat16_rn(x)), MATH(as_bfloat16(ptx::Rounding::rn, x)),
                      unchanged, exactly()),
    .says = "__float2bfloat16_rn rounds to nearest.",
    .sources = {math_reference("__float2bfloat16_rn")});
ROW("math.convert.float2bfloat16-rz",
    check_every_float(MATH(__float2bfloat16_rz(x)), MATH(as_bfloat16(ptx::Rounding::rz, x)),
                      unchanged, exactly()),
    .says = "__float2bfloat16_rz rounds toward zero.",
    .sources = {math_reference("__float2bfloat16_rz")});
ROW("math.convert.float2bfloat16-ru",
    check_every_float(MATH(__float2bfloat16_ru(x)), MATH(as_bfloat16(ptx::Rounding::rp, x)),
                      unchanged, exactly()),
    .says = "__float2bfloat16_ru rounds up.", .sources = {math_reference("__float2bfloat16_ru")});
ROW("math.convert.float2bfloat16-rd",
    check_every_float(MATH(__float2bfloat16_rd(x)), MATH(as_bfloat16(ptx::Rounding::rm, x)),
                      unchanged, exactly()),
    .says = "__float2bfloat16_rd rounds down.", .sources = {math_reference("__float2bfloat16_rd")});
ROW("math.convert.double2bfloat16",
    check_function(doubles, MATH(__double2bfloat16(x)), unchanged, exactly(), bfloats.format),
    .says = "__double2bfloat16 rounds to nearest, and only once.",
    .sources = {math_reference("__double2bfloat16")});
ROW("math.convert.bfloat162float",
    check_function(bfloats, MATH(__bfloat162float(x)), unchanged, exactly(), floats.format),
    .says = "__bfloat162float keeps the value.", .sources = {math_reference("__bfloat162float")});
