#include "functions.cuh"

TABLE(.sources = {guide("Standard Functions")},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.float.expf", check_every_float(MATH(expf(x)), MATH(exp(x)), exponential, ulps(2)),
    .says = "expf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("expf")});
ROW("math.float.exp2f", check_every_float(MATH(exp2f(x)), MATH(exp2(x)), power_of_two, ulps(2)),
    .says = "exp2f is within 2 ulps, and right at its special values.",
    .sources = {math_reference("exp2f")});
ROW("math.float.exp10f", check_every_float(MATH(exp10f(x)), MATH(exp10(x)), power_of_ten, ulps(2)),
    .says = "exp10f is within 2 ulps, and right at its special values.",
    .sources = {math_reference("exp10f")});
ROW("math.float.expm1f",
    check_every_float(MATH(expm1f(x)), MATH(expm1(x)), exponential_minus_one, ulps(1)),
    .says = "expm1f is within 1 ulp, and right at its special values.",
    .sources = {math_reference("expm1f")});
ROW("math.float.logf", check_every_float(MATH(logf(x)), MATH(log(x)), logarithm, ulps(1)),
    .says = "logf is within 1 ulp, and right at its special values.",
    .sources = {math_reference("logf")});
ROW("math.float.log2f", check_every_float(MATH(log2f(x)), MATH(log2(x)), binary_logarithm, ulps(1)),
    .says = "log2f is within 1 ulp, and right at its special values.",
    .sources = {math_reference("log2f")});
ROW("math.float.log10f",
    check_every_float(MATH(log10f(x)), MATH(log10(x)), decimal_logarithm, ulps(2)),
    .says = "log10f is within 2 ulps, and right at its special values.",
    .sources = {math_reference("log10f")});
ROW("math.float.log1pf",
    check_every_float(MATH(log1pf(x)), MATH(log1p(x)), logarithm_of_one_plus, ulps(1)),
    .says = "log1pf is within 1 ulp, and right at its special values.",
    .sources = {math_reference("log1pf")});
ROW("math.float.rsqrtf",
    check_every_float(MATH(rsqrtf(x)), MATH(rsqrt(x)), reciprocal_square_root, ulps(2)),
    .says = "rsqrtf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("rsqrtf")});
ROW("math.float.cbrtf", check_every_float(MATH(cbrtf(x)), MATH(cbrt(x)), cube_root, ulps(1)),
    .says = "cbrtf is within 1 ulp, and right at its special values.",
    .sources = {math_reference("cbrtf")});
ROW("math.float.rcbrtf",
    check_every_float(MATH(rcbrtf(x)), MATH(rcbrt(x)), reciprocal_cube_root, ulps(1)),
    .says = "rcbrtf is within 1 ulp, and right at its special values.",
    .sources = {math_reference("rcbrtf")});
ROW("math.float.sinf", check_every_float(MATH(sinf(x)), MATH(sin(x)), sine, ulps(2)),
    .says = "sinf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sinf")});
ROW("math.float.cosf", check_every_float(MATH(cosf(x)), MATH(cos(x)), cosine, ulps(2)),
    .says = "cosf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("cosf")});
ROW("math.float.tanf", check_every_float(MATH(tanf(x)), MATH(tan(x)), tangent, ulps(4)),
    .says = "tanf is within 4 ulps, and right at its special values.",
    .sources = {math_reference("tanf")});
ROW("math.float.sinpif",
    check_every_float(MATH(sinpif(x)), MATH(sinpi(x)), sine_of_pi_times, ulps(1)),
    .says = "sinpif is within 1 ulp, and right at its special values.",
    .sources = {math_reference("sinpif")});
ROW("math.float.cospif",
    check_every_float(MATH(cospif(x)), MATH(cospi(x)), cosine_of_pi_times, ulps(1)),
    .says = "cospif is within 1 ulp, and right at its special values.",
    .sources = {math_reference("cospif")});
ROW("math.float.asinf", check_every_float(MATH(asinf(x)), MATH(asin(x)), arc_sine, ulps(2)),
    .says = "asinf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("asinf")});
ROW("math.float.acosf", check_every_float(MATH(acosf(x)), MATH(acos(x)), arc_cosine, ulps(2)),
    .says = "acosf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("acosf")});
ROW("math.float.atanf", check_every_float(MATH(atanf(x)), MATH(atan(x)), arc_tangent, ulps(2)),
    .says = "atanf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("atanf")});
ROW("math.float.sinhf", check_every_float(MATH(sinhf(x)), MATH(sinh(x)), hyperbolic_sine, ulps(3)),
    .says = "sinhf is within 3 ulps, and right at its special values.",
    .sources = {math_reference("sinhf")});
ROW("math.float.coshf",
    check_every_float(MATH(coshf(x)), MATH(cosh(x)), hyperbolic_cosine, ulps(2)),
    .says = "coshf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("coshf")});
ROW("math.float.tanhf",
    check_every_float(MATH(tanhf(x)), MATH(tanh(x)), hyperbolic_tangent, ulps(2)),
    .says = "tanhf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("tanhf")});
ROW("math.float.asinhf", check_every_float(MATH(asinhf(x)), MATH(asinh(x)), area_sine, ulps(3)),
    .says = "asinhf is within 3 ulps, and right at its special values.",
    .sources = {math_reference("asinhf")});
ROW("math.float.acoshf", check_every_float(MATH(acoshf(x)), MATH(acosh(x)), area_cosine, ulps(4)),
    .says = "acoshf is within 4 ulps, and right at its special values.",
    .sources = {math_reference("acoshf")});
ROW("math.float.atanhf", check_every_float(MATH(atanhf(x)), MATH(atanh(x)), area_tangent, ulps(3)),
    .says = "atanhf is within 3 ulps, and right at its special values.",
    .sources = {math_reference("atanhf")});
ROW("math.float.sincosf.sine",
    check_every_float(MATH(sincosf(x, &z, &w), z), MATH(sin(x)), sine, ulps(2)),
    .says = "The sine from sincosf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sincosf")});
ROW("math.float.sincosf.cosine",
    check_every_float(MATH(sincosf(x, &z, &w), w), MATH(cos(x)), cosine, ulps(2)),
    .says = "The cosine from sincosf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sincosf")});
ROW("math.float.sincospif.sine",
    check_every_float(MATH(sincospif(x, &z, &w), z), MATH(sinpi(x)), sine_of_pi_times, ulps(1)),
    .says = "The sine from sincospif is within 1 ulp, and right at its special values.",
    .sources = {math_reference("sincospif")});
ROW("math.float.sincospif.cosine",
    check_every_float(MATH(sincospif(x, &z, &w), w), MATH(cospi(x)), cosine_of_pi_times, ulps(1)),
    .says = "The cosine from sincospif is within 1 ulp, and right at its special values.",
    .sources = {math_reference("sincospif")});
ROW("math.float.powf", check_function(floats, MATH(powf(x, y)), general_power, ulps(4)),
    .says = "powf is within 4 ulps, and right at its special values.",
    .sources = {math_reference("powf")});
ROW("math.float.atan2f", check_function(floats, MATH(atan2f(x, y)), angle_of_point, ulps(3)),
    .says = "atan2f is within 3 ulps, and right at its special values.",
    .sources = {math_reference("atan2f")});
ROW("math.float.hypotf", check_function(floats, MATH(hypotf(x, y)), length_2d, ulps(3)),
    .says = "hypotf is within 3 ulps, and right at its special values.",
    .sources = {math_reference("hypotf")});
ROW("math.float.rhypotf",
    check_function(floats, MATH(rhypotf(x, y)), reciprocal_length_2d, ulps(2)),
    .says = "rhypotf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("rhypotf")});
ROW("math.float.norm3df", check_function(floats, MATH(norm3df(x, y, z)), length_3d, ulps(3)),
    .says = "norm3df is within 3 ulps, and right at its special values.",
    .sources = {math_reference("norm3df")});
ROW("math.float.rnorm3df",
    check_function(floats, MATH(rnorm3df(x, y, z)), reciprocal_length_3d, ulps(2)),
    .says = "rnorm3df is within 2 ulps, and right at its special values.",
    .sources = {math_reference("rnorm3df")});
ROW("math.float.norm4df", check_function(floats, MATH(norm4df(x, y, z, w)), length_4d, ulps(3)),
    .says = "norm4df is within 3 ulps, and right at its special values.",
    .sources = {math_reference("norm4df")});
ROW("math.float.rnorm4df",
    check_function(floats, MATH(rnorm4df(x, y, z, w)), reciprocal_length_4d, ulps(2)),
    .says = "rnorm4df is within 2 ulps, and right at its special values.",
    .sources = {math_reference("rnorm4df")});
ROW("math.float.normf",
    check_function(floats, MATH(normf(3, Triple<float>{{x, y, z}}.values)), length_3d, unbounded),
    .says = "normf, which has no bound, is right at its special values.",
    .sources = {math_reference("normf")});
ROW("math.float.rnormf",
    check_function(floats, MATH(rnormf(3, Triple<float>{{x, y, z}}.values)), reciprocal_length_3d,
                   unbounded),
    .says = "rnormf, which has no bound, is right at its special values.",
    .sources = {math_reference("rnormf")});
