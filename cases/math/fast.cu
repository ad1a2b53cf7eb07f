#include "functions.cuh"

TABLE(.sources = {guide("Intrinsic Functions")},
      .remark = "The bounds are those that the guide of toolkit 13.1 gives.", .shares_gpu = true);
ROW("math.fast.expf", check_every_float(MATH(__expf(x)), MATH(exp(x)), {}, ulps(2, 1.173)),
    .says = "__expf is within 2 + ⌊1.173 |x|⌋ ulps.", .sources = {math_reference("__expf")});
ROW("math.fast.exp10f", check_every_float(MATH(__exp10f(x)), MATH(exp10(x)), {}, ulps(2, 2.97)),
    .says = "__exp10f is within 2 + ⌊2.97 |x|⌋ ulps.", .sources = {math_reference("__exp10f")});
ROW("math.fast.logf",
    check_every_float(MATH(__logf(x)), MATH(log(x)), {},
                      {absolute_error(std::exp2(-21.41)), {0.5, 2}, ulps(3)}),
    .says = "__logf is within 2^-21.41 from 0.5 to 2, and within 3 ulps elsewhere.",
    .sources = {math_reference("__logf")});
ROW("math.fast.log2f",
    check_every_float(MATH(__log2f(x)), MATH(log2(x)), {},
                      {absolute_error(0x1p-22), {0.5, 2}, ulps(2)}),
    .says = "__log2f is within 2^-22 from 0.5 to 2, and within 2 ulps elsewhere.",
    .sources = {math_reference("__log2f")});
ROW("math.fast.log10f",
    check_every_float(MATH(__log10f(x)), MATH(log10(x)), {},
                      {absolute_error(0x1p-24), {0.5, 2}, ulps(3)}),
    .says = "__log10f is within 2^-24 from 0.5 to 2, and within 3 ulps elsewhere.",
    .sources = {math_reference("__log10f")},
    .errata = {{.kind = ErratumKind::implied,
                .correction = "The error of __log10f reaches 6.49e-8, which is 9% over 2^-24. The "
                              "guide calls its bounds not guaranteed.",
                .seen = {{"accuracy"}}}});
ROW("math.fast.sinf",
    check_every_float(MATH(__sinf(x)), MATH(sin(x)), {},
                      {absolute_error(std::exp2(-21.41)), {-M_PI, M_PI}, unbounded}),
    .says = "__sinf is within 2^-21.41 from -π to π.", .sources = {math_reference("__sinf")});
ROW("math.fast.cosf",
    check_every_float(MATH(__cosf(x)), MATH(cos(x)), {},
                      {absolute_error(std::exp2(-21.41)), {-M_PI, M_PI}, unbounded}),
    .says = "__cosf is within 2^-21.41 from -π to π.", .sources = {math_reference("__cosf")},
    .errata = {{.kind = ErratumKind::implied,
                .cause = "fast-cosine-bound",
                .correction = "The error of the fast cosine reaches 4.04e-7, or 2^-21.24. The "
                              "guide calls its bounds not guaranteed.",
                .seen = {{"accuracy"}}}});
ROW("math.fast.sincosf.sine",
    check_every_float(MATH(__sincosf(x, &z, &w), z), MATH(sin(x)), {},
                      {absolute_error(std::exp2(-21.41)), {-M_PI, M_PI}, unbounded}),
    .says = "The sine from __sincosf is within 2^-21.41 from -π to π.",
    .sources = {math_reference("__sincosf")});
ROW("math.fast.sincosf.cosine",
    check_every_float(MATH(__sincosf(x, &z, &w), w), MATH(cos(x)), {},
                      {absolute_error(std::exp2(-21.41)), {-M_PI, M_PI}, unbounded}),
    .says = "The cosine from __sincosf is within 2^-21.41 from -π to π.",
    .sources = {math_reference("__sincosf")},
    .errata = {{.kind = ErratumKind::implied,
                .cause = "fast-cosine-bound",
                .correction = "The error of the fast cosine reaches 4.04e-7, or 2^-21.24. The "
                              "guide calls its bounds not guaranteed.",
                .seen = {{"accuracy"}}}});
ROW("math.fast.tanf",
    check_every_float(MATH(__tanf(x)),
                      MATH(__fdividef(__sinf(static_cast<float>(x)),
                                      __cosf(static_cast<float>(x)))),
                      {}, ulps(0)),
    .says = "__tanf is the fast quotient of the fast sine and cosine.",
    .sources = {math_reference("__tanf")});
ROW("math.fast.powf",
    check_every_float(MATH(__powf(x, 2.5F)), MATH(exp2f(2.5F * __log2f(static_cast<float>(x)))), {},
                      ulps(0)),
    .says = "__powf raises 2 to the product of its exponent and the fast logarithm of its base.",
    .sources = {math_reference("__powf")});
ROW("math.fast.saturatef",
    check_every_float(MATH(__saturatef(x)), MATH(x > 0 ? fmin(x, 1.0) : 0.0), {}, exactly()),
    .says = "__saturatef clamps to the range from +0 to 1, and gives +0 for a NaN.",
    .sources = {math_reference("__saturatef")});
ROW("math.fast.fdividef",
    check_function(floats, MATH(__fdividef(x, y)),
                   {"x / y", {{{INFINITY, 0x1.8p126}, NAN}, {{0x1p127, 0x1.8p126}, 0}}},
                   {ulps(2), {0x1p-126, 0x1p126, true}, unbounded}),
    .says = "__fdividef is within 2 ulps for |y| from 2^-126 to 2^126, and above that gives 0, or "
            "a NaN for infinity.",
    .sources = {math_reference("__fdividef")});
