#include "functions.cuh"

TABLE(.sources = {guide("Standard Functions")},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.float.erff", check_every_float(MATH(erff(x)), MATH(erf(x)), error_function, ulps(2)),
    .says = "erff is within 2 ulps, and right at its special values.",
    .sources = {math_reference("erff")});
ROW("math.float.erfcf",
    check_every_float(MATH(erfcf(x)), MATH(erfc(x)), complementary_error, ulps(4)),
    .says = "erfcf is within 4 ulps, and right at its special values.",
    .sources = {math_reference("erfcf")});
ROW("math.float.erfcxf", check_every_float(MATH(erfcxf(x)), MATH(erfcx(x)), scaled_error, ulps(4)),
    .says = "erfcxf is within 4 ulps, and right at its special values.",
    .sources = {math_reference("erfcxf")});
ROW("math.float.erfinvf",
    check_every_float(MATH(erfinvf(x)), MATH(erfinv(x)), inverse_error, ulps(2)),
    .says = "erfinvf is within 2 ulps, and right at its special values.",
    .sources = {math_reference("erfinvf")});
ROW("math.float.erfcinvf",
    check_every_float(MATH(erfcinvf(x)), MATH(erfcinv(x)), inverse_complementary_error, ulps(4)),
    .says = "erfcinvf is within 4 ulps, and right at its special values.",
    .sources = {math_reference("erfcinvf")});
ROW("math.float.normcdff",
    check_every_float(MATH(normcdff(x)), MATH(normcdf(x)), normal_probability, ulps(5)),
    .says = "normcdff is within 5 ulps, and right at its special values.",
    .sources = {math_reference("normcdff")});
ROW("math.float.normcdfinvf",
    check_every_float(MATH(normcdfinvf(x)), MATH(normcdfinv(x)), normal_quantile, ulps(5)),
    .says = "normcdfinvf is within 5 ulps, and right at its special values.",
    .sources = {math_reference("normcdfinvf")});
ROW("math.float.tgammaf",
    check_every_float(MATH(tgammaf(x)), MATH(tgamma(x)), gamma_function, ulps(5)),
    .says = "tgammaf is within 5 ulps, and right at its special values.",
    .sources = {math_reference("tgammaf")});
ROW("math.float.cyl-bessel-i0f",
    check_every_float(MATH(cyl_bessel_i0f(x)), MATH(cyl_bessel_i0(x)), bessel_function_i0, ulps(6)),
    .says = "cyl_bessel_i0f is within 6 ulps, and right at its special values.",
    .sources = {math_reference("cyl_bessel_i0f")});
ROW("math.float.cyl-bessel-i1f",
    check_every_float(MATH(cyl_bessel_i1f(x)), MATH(cyl_bessel_i1(x)), bessel_function_i1, ulps(6)),
    .says = "cyl_bessel_i1f is within 6 ulps, and right at its special values.",
    .sources = {math_reference("cyl_bessel_i1f")});
ROW("math.float.lgammaf",
    check_every_float(MATH(lgammaf(x)), MATH(lgamma(x)), log_gamma,
                      {unbounded, {-10.001, -2.264}, ulps(6)}),
    .says = "lgammaf is within 6 ulps outside -10.001 to -2.264, and right at its special values.",
    .sources = {math_reference("lgammaf")});
ROW("math.float.j0f",
    check_every_float(MATH(j0f(x)), MATH(j0(x)), bessel_function_j0,
                      {ulps(9), smaller_than(8), absolute_error(2.2e-6)}),
    .says = "j0f is within 9 ulps for |x| < 8, within 2.2e-6 elsewhere, and right at its special "
            "values.",
    .sources = {math_reference("j0f")});
ROW("math.float.j1f",
    check_every_float(MATH(j1f(x)), MATH(j1(x)), bessel_function_j1,
                      {ulps(9), smaller_than(8), absolute_error(2.2e-6)}),
    .says = "j1f is within 9 ulps for |x| < 8, within 2.2e-6 elsewhere, and right at its special "
            "values.",
    .sources = {math_reference("j1f")});
ROW("math.float.y0f",
    check_every_float(MATH(y0f(x)), MATH(y0(x)), bessel_function_y0,
                      {ulps(9), smaller_than(8), absolute_error(2.2e-6)}),
    .says = "y0f is within 9 ulps for |x| < 8, within 2.2e-6 elsewhere, and right at its special "
            "values.",
    .sources = {math_reference("y0f")});
ROW("math.float.y1f",
    check_every_float(MATH(y1f(x)), MATH(y1(x)), bessel_function_y1,
                      {ulps(9), smaller_than(8), absolute_error(2.2e-6)}),
    .says = "y1f is within 9 ulps for |x| < 8, within 2.2e-6 elsewhere, and right at its special "
            "values.",
    .sources = {math_reference("y1f")});
ROW("math.float.jnf",
    check_function(floats, MATH(jnf(128, x)), bessel_function_j128,
                   {absolute_error(2.2e-6), smaller_than(0x1p-24), absolute_error(2.2e-6)}),
    .says = "jnf of order 128 is within 2.2e-6, and right at its special values.",
    .sources = {math_reference("jnf")},
    .errata = {{.kind = ErratumKind::fault,
                .cause = "bessel-jn-nan",
                .correction = "jnf of order 128 can return a NaN for |x| below 2^-24, where the "
                              "true value rounds to 0.",
                .seen = {{"accuracy", "inf"}}}});
ROW("math.float.ynf",
    check_function(floats, MATH(ynf(16, x)), bessel_function_y16,
                   {ulps(42), smaller_than(16), absolute_error(2.2e-6)}),
    .says = "ynf of order 16 is within 42 ulps for |x| < 16, within 2.2e-6 elsewhere, and right at "
            "its special values.",
    .sources = {math_reference("ynf")});
