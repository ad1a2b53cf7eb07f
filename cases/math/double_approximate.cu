#include "functions.cuh"

TABLE(.sources = {guide("Standard Functions")},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.double.exp", check_function(doubles, MATH(exp(x)), exponential, ulps(1)),
    .says = "exp is within 1 ulp, and right at its special values.",
    .sources = {math_reference("exp")}, .quick = true);
ROW("math.double.exp2", check_function(doubles, MATH(exp2(x)), power_of_two, ulps(1)),
    .says = "exp2 is within 1 ulp, and right at its special values.",
    .sources = {math_reference("exp2")});
ROW("math.double.exp10", check_function(doubles, MATH(exp10(x)), power_of_ten, ulps(1)),
    .says = "exp10 is within 1 ulp, and right at its special values.",
    .sources = {math_reference("exp10")});
ROW("math.double.expm1", check_function(doubles, MATH(expm1(x)), exponential_minus_one, ulps(1)),
    .says = "expm1 is within 1 ulp, and right at its special values.",
    .sources = {math_reference("expm1")});
ROW("math.double.log", check_function(doubles, MATH(log(x)), logarithm, ulps(1)),
    .says = "log is within 1 ulp, and right at its special values.",
    .sources = {math_reference("log")});
ROW("math.double.log2", check_function(doubles, MATH(log2(x)), binary_logarithm, ulps(1)),
    .says = "log2 is within 1 ulp, and right at its special values.",
    .sources = {math_reference("log2")});
ROW("math.double.log10", check_function(doubles, MATH(log10(x)), decimal_logarithm, ulps(1)),
    .says = "log10 is within 1 ulp, and right at its special values.",
    .sources = {math_reference("log10")});
ROW("math.double.log1p", check_function(doubles, MATH(log1p(x)), logarithm_of_one_plus, ulps(1)),
    .says = "log1p is within 1 ulp, and right at its special values.",
    .sources = {math_reference("log1p")});
ROW("math.double.rsqrt", check_function(doubles, MATH(rsqrt(x)), reciprocal_square_root, ulps(1)),
    .says = "rsqrt is within 1 ulp, and right at its special values.",
    .sources = {math_reference("rsqrt")});
ROW("math.double.cbrt", check_function(doubles, MATH(cbrt(x)), cube_root, ulps(1)),
    .says = "cbrt is within 1 ulp, and right at its special values.",
    .sources = {math_reference("cbrt")});
ROW("math.double.rcbrt", check_function(doubles, MATH(rcbrt(x)), reciprocal_cube_root, ulps(1)),
    .says = "rcbrt is within 1 ulp, and right at its special values.",
    .sources = {math_reference("rcbrt")});
ROW("math.double.sin", check_function(doubles, MATH(sin(x)), sine, ulps(2)),
    .says = "sin is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sin")});
ROW("math.double.cos", check_function(doubles, MATH(cos(x)), cosine, ulps(2)),
    .says = "cos is within 2 ulps, and right at its special values.",
    .sources = {math_reference("cos")});
ROW("math.double.tan", check_function(doubles, MATH(tan(x)), tangent, ulps(2)),
    .says = "tan is within 2 ulps, and right at its special values.",
    .sources = {math_reference("tan")});
ROW("math.double.sinpi", check_function(doubles, MATH(sinpi(x)), sine_of_pi_times, ulps(2)),
    .says = "sinpi is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sinpi")});
ROW("math.double.cospi", check_function(doubles, MATH(cospi(x)), cosine_of_pi_times, ulps(2)),
    .says = "cospi is within 2 ulps, and right at its special values.",
    .sources = {math_reference("cospi")});
ROW("math.double.asin", check_function(doubles, MATH(asin(x)), arc_sine, ulps(2)),
    .says = "asin is within 2 ulps, and right at its special values.",
    .sources = {math_reference("asin")});
ROW("math.double.acos", check_function(doubles, MATH(acos(x)), arc_cosine, ulps(2)),
    .says = "acos is within 2 ulps, and right at its special values.",
    .sources = {math_reference("acos")});
ROW("math.double.atan", check_function(doubles, MATH(atan(x)), arc_tangent, ulps(2)),
    .says = "atan is within 2 ulps, and right at its special values.",
    .sources = {math_reference("atan")});
ROW("math.double.sinh", check_function(doubles, MATH(sinh(x)), hyperbolic_sine, ulps(2)),
    .says = "sinh is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sinh")});
ROW("math.double.cosh", check_function(doubles, MATH(cosh(x)), hyperbolic_cosine, ulps(1)),
    .says = "cosh is within 1 ulp, and right at its special values.",
    .sources = {math_reference("cosh")});
ROW("math.double.tanh", check_function(doubles, MATH(tanh(x)), hyperbolic_tangent, ulps(1)),
    .says = "tanh is within 1 ulp, and right at its special values.",
    .sources = {math_reference("tanh")});
ROW("math.double.asinh", check_function(doubles, MATH(asinh(x)), area_sine, ulps(3)),
    .says = "asinh is within 3 ulps, and right at its special values.",
    .sources = {math_reference("asinh")});
ROW("math.double.acosh", check_function(doubles, MATH(acosh(x)), area_cosine, ulps(3)),
    .says = "acosh is within 3 ulps, and right at its special values.",
    .sources = {math_reference("acosh")});
ROW("math.double.atanh", check_function(doubles, MATH(atanh(x)), area_tangent, ulps(2)),
    .says = "atanh is within 2 ulps, and right at its special values.",
    .sources = {math_reference("atanh")});
ROW("math.double.sincos.sine", check_function(doubles, MATH(sincos(x, &z, &w), z), sine, ulps(2)),
    .says = "The sine from sincos is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sincos")});
ROW("math.double.sincos.cosine",
    check_function(doubles, MATH(sincos(x, &z, &w), w), cosine, ulps(2)),
    .says = "The cosine from sincos is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sincos")});
ROW("math.double.sincospi.sine",
    check_function(doubles, MATH(sincospi(x, &z, &w), z), sine_of_pi_times, ulps(2)),
    .says = "The sine from sincospi is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sincospi")});
ROW("math.double.sincospi.cosine",
    check_function(doubles, MATH(sincospi(x, &z, &w), w), cosine_of_pi_times, ulps(2)),
    .says = "The cosine from sincospi is within 2 ulps, and right at its special values.",
    .sources = {math_reference("sincospi")});
ROW("math.double.pow", check_function(doubles, MATH(pow(x, y)), general_power, ulps(2)),
    .says = "pow is within 2 ulps, and right at its special values.",
    .sources = {math_reference("pow")});
ROW("math.double.atan2", check_function(doubles, MATH(atan2(x, y)), angle_of_point, ulps(2)),
    .says = "atan2 is within 2 ulps, and right at its special values.",
    .sources = {math_reference("atan2")});
ROW("math.double.hypot", check_function(doubles, MATH(hypot(x, y)), length_2d, ulps(2)),
    .says = "hypot is within 2 ulps, and right at its special values.",
    .sources = {math_reference("hypot")});
ROW("math.double.rhypot",
    check_function(doubles, MATH(rhypot(x, y)), reciprocal_length_2d, ulps(1)),
    .says = "rhypot is within 1 ulp, and right at its special values.",
    .sources = {math_reference("rhypot")});
ROW("math.double.norm3d", check_function(doubles, MATH(norm3d(x, y, z)), length_3d, ulps(2)),
    .says = "norm3d is within 2 ulps, and right at its special values.",
    .sources = {math_reference("norm3d")});
ROW("math.double.rnorm3d",
    check_function(doubles, MATH(rnorm3d(x, y, z)), reciprocal_length_3d, ulps(1)),
    .says = "rnorm3d is within 1 ulp, and right at its special values.",
    .sources = {math_reference("rnorm3d")});
ROW("math.double.norm4d", check_function(doubles, MATH(norm4d(x, y, z, w)), length_4d, ulps(2)),
    .says = "norm4d is within 2 ulps, and right at its special values.",
    .sources = {math_reference("norm4d")});
ROW("math.double.rnorm4d",
    check_function(doubles, MATH(rnorm4d(x, y, z, w)), reciprocal_length_4d, ulps(1)),
    .says = "rnorm4d is within 1 ulp, and right at its special values.",
    .sources = {math_reference("rnorm4d")});
ROW("math.double.norm",
    check_function(doubles, MATH(norm(3, Triple<double>{{x, y, z}}.values)), length_3d, unbounded),
    .says = "norm, which has no bound, is right at its special values.",
    .sources = {math_reference("norm")});
ROW("math.double.rnorm",
    check_function(doubles, MATH(rnorm(3, Triple<double>{{x, y, z}}.values)), reciprocal_length_3d,
                   unbounded),
    .says = "rnorm, which has no bound, is right at its special values.",
    .sources = {math_reference("rnorm")});
ROW("math.double.erf", check_function(doubles, MATH(erf(x)), error_function, ulps(2)),
    .says = "erf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("erf")});
ROW("math.double.erfc", check_function(doubles, MATH(erfc(x)), complementary_error, ulps(5)),
    .says = "erfc is within 5 ulps, and right at its special values.",
    .sources = {math_reference("erfc")});
ROW("math.double.erfcx", check_function(doubles, MATH(erfcx(x)), scaled_error, ulps(4)),
    .says = "erfcx is within 4 ulps, and right at its special values.",
    .sources = {math_reference("erfcx")});
ROW("math.double.erfinv", check_function(doubles, MATH(erfinv(x)), inverse_error, ulps(5)),
    .says = "erfinv is within 5 ulps, and right at its special values.",
    .sources = {math_reference("erfinv")});
ROW("math.double.erfcinv",
    check_function(doubles, MATH(erfcinv(x)), inverse_complementary_error, ulps(6)),
    .says = "erfcinv is within 6 ulps, and right at its special values.",
    .sources = {math_reference("erfcinv")});
ROW("math.double.normcdf", check_function(doubles, MATH(normcdf(x)), normal_probability, ulps(5)),
    .says = "normcdf is within 5 ulps, and right at its special values.",
    .sources = {math_reference("normcdf")});
ROW("math.double.normcdfinv",
    check_function(doubles, MATH(normcdfinv(x)), normal_quantile, ulps(8)),
    .says = "normcdfinv is within 8 ulps, and right at its special values.",
    .sources = {math_reference("normcdfinv")});
ROW("math.double.tgamma", check_function(doubles, MATH(tgamma(x)), gamma_function, ulps(10)),
    .says = "tgamma is within 10 ulps, and right at its special values.",
    .sources = {math_reference("tgamma")});
ROW("math.double.cyl-bessel-i0",
    check_function(doubles, MATH(cyl_bessel_i0(x)), bessel_function_i0, ulps(6)),
    .says = "cyl_bessel_i0 is within 6 ulps, and right at its special values.",
    .sources = {math_reference("cyl_bessel_i0")});
ROW("math.double.cyl-bessel-i1",
    check_function(doubles, MATH(cyl_bessel_i1(x)), bessel_function_i1, ulps(6)),
    .says = "cyl_bessel_i1 is within 6 ulps, and right at its special values.",
    .sources = {math_reference("cyl_bessel_i1")});
ROW("math.double.lgamma",
    check_function(doubles, MATH(lgamma(x)), log_gamma, {unbounded, {-23.0001, -2.2637}, ulps(4)}),
    .says = "lgamma is within 4 ulps outside -23.0001 to -2.2637, and right at its special values.",
    .sources = {math_reference("lgamma")});
ROW("math.double.j0",
    check_function(doubles, MATH(j0(x)), bessel_function_j0,
                   {ulps(7), smaller_than(8), absolute_error(5e-12)}),
    .says =
        "j0 is within 7 ulps for |x| < 8, within 5e-12 elsewhere, and right at its special values.",
    .sources = {math_reference("j0")});
ROW("math.double.j1",
    check_function(doubles, MATH(j1(x)), bessel_function_j1,
                   {ulps(7), smaller_than(8), absolute_error(5e-12)}),
    .says =
        "j1 is within 7 ulps for |x| < 8, within 5e-12 elsewhere, and right at its special values.",
    .sources = {math_reference("j1")});
ROW("math.double.y0",
    check_function(doubles, MATH(y0(x)), bessel_function_y0,
                   {ulps(7), smaller_than(8), absolute_error(5e-12)}),
    .says =
        "y0 is within 7 ulps for |x| < 8, within 5e-12 elsewhere, and right at its special values.",
    .sources = {math_reference("y0")});
ROW("math.double.y1",
    check_function(doubles, MATH(y1(x)), bessel_function_y1,
                   {ulps(7), smaller_than(8), absolute_error(5e-12)}),
    .says =
        "y1 is within 7 ulps for |x| < 8, within 5e-12 elsewhere, and right at its special values.",
    .sources = {math_reference("y1")});
ROW("math.double.jn",
    check_function(doubles, MATH(jn(128, x)), bessel_function_j128,
                   {absolute_error(5e-12), smaller_than(0x1p-24), absolute_error(5e-12)}),
    .says = "jn of order 128 is within 5e-12, and right at its special values.",
    .sources = {math_reference("jn")},
    .errata = {{.kind = ErratumKind::fault,
                .cause = "bessel-jn-nan",
                .correction = "jn of order 128 can return a NaN for |x| below 2^-24, where the "
                              "true value rounds to 0.",
                .seen = {{"accuracy", "inf"}}}});
ROW("math.double.yn",
    check_function(doubles, MATH(yn(16, x)), bessel_function_y16,
                   {unbounded, {-24, 24}, absolute_error(5e-12)}),
    .says = "yn of order 16 is within 5e-12 for |x| > 24, and right at its special values.",
    .sources = {math_reference("yn")},
    .errata = {
        {.kind = ErratumKind::fault,
         .correction =
             "yn of order 16 returns +inf for -0. Its reference lists -inf, which ynf returns.",
         .seen = {{"special values", "inf"}}}});
