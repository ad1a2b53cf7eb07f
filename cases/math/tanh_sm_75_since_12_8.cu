#include "functions.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

TABLE(.sources = {guide("Mathematical Functions")}, .needs = {toolkit >= "12.8"},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.fast.tanhf",
    check_every_float(MATH(__tanhf(x)), MATH(tanh(x)), hyperbolic_tangent, relative_error(0x1p-11)),
    .says = "__tanhf has a relative error of at most 2^-11, and is right at its special values.",
    .sources = {math_reference("__tanhf")});
ROW("math.half.htanh",
    check_function(Precision<__half>{{5, 10}, "(__half)"}, MATH(htanh(x)), hyperbolic_tangent,
                   ulps(0)),
    .says = "htanh of a half is correctly rounded, and right at its special values.",
    .sources = {math_reference("htanh(__half)")});
ROW("math.half.htanh-approx",
    check_function(Precision<__half>{{5, 10}, "(__half)"}, MATH(htanh_approx(x)),
                   hyperbolic_tangent, ulps(1)),
    .says = "htanh_approx of a half is within 1 ulp, and right at its special values.",
    .sources = {math_reference("htanh_approx(__half)")});
ROW("math.bfloat16.htanh",
    check_function(Precision<__nv_bfloat16>{{8, 7}, "(__nv_bfloat16)"}, MATH(htanh(x)),
                   hyperbolic_tangent, ulps(0)),
    .says = "htanh of a bfloat16 is correctly rounded, and right at its special values.",
    .sources = {math_reference("htanh(__nv_bfloat16)")});
ROW("math.bfloat16.htanh-approx",
    check_function(Precision<__nv_bfloat16>{{8, 7}, "(__nv_bfloat16)"}, MATH(htanh_approx(x)),
                   hyperbolic_tangent, ulps(1)),
    .says = "htanh_approx of a bfloat16 is within 1 ulp, and right at its special values.",
    .sources = {math_reference("htanh_approx(__nv_bfloat16)")});
