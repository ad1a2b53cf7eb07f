#include "rounding.cuh"

TABLE(.sources = {guide("Intrinsic Functions")}, .shares_gpu = true);
ROW("math.rounded.fadd-rn", check_function(floats, MATH(__fadd_rn(x, y)), {"x + y"}, exactly()),
    .says = "__fadd_rn rounds the sum to nearest.", .sources = {math_reference("__fadd_rn")});
ROW("math.rounded.fadd-rz",
    check_function(floats, MATH(__fadd_rz(x, y)), {"x + y"}, exactly(ptx::Rounding::rz)),
    .says = "__fadd_rz rounds the sum toward zero.", .sources = {math_reference("__fadd_rz")});
ROW("math.rounded.fadd-ru",
    check_function(floats, MATH(__fadd_ru(x, y)), {"x + y"}, exactly(ptx::Rounding::rp)),
    .says = "__fadd_ru rounds the sum up.", .sources = {math_reference("__fadd_ru")});
ROW("math.rounded.fadd-rd",
    check_function(floats, MATH(__fadd_rd(x, y)), {"x + y"}, exactly(ptx::Rounding::rm)),
    .says = "__fadd_rd rounds the sum down.", .sources = {math_reference("__fadd_rd")});
ROW("math.rounded.fsub-rn", check_function(floats, MATH(__fsub_rn(x, y)), {"x - y"}, exactly()),
    .says = "__fsub_rn rounds the difference to nearest.",
    .sources = {math_reference("__fsub_rn")});
ROW("math.rounded.fsub-rz",
    check_function(floats, MATH(__fsub_rz(x, y)), {"x - y"}, exactly(ptx::Rounding::rz)),
    .says = "__fsub_rz rounds the difference toward zero.",
    .sources = {math_reference("__fsub_rz")});
ROW("math.rounded.fsub-ru",
    check_function(floats, MATH(__fsub_ru(x, y)), {"x - y"}, exactly(ptx::Rounding::rp)),
    .says = "__fsub_ru rounds the difference up.", .sources = {math_reference("__fsub_ru")});
ROW("math.rounded.fsub-rd",
    check_function(floats, MATH(__fsub_rd(x, y)), {"x - y"}, exactly(ptx::Rounding::rm)),
    .says = "__fsub_rd rounds the difference down.", .sources = {math_reference("__fsub_rd")});
ROW("math.rounded.fmul-rn", check_function(floats, MATH(__fmul_rn(x, y)), {"x * y"}, exactly()),
    .says = "__fmul_rn rounds the product to nearest.", .sources = {math_reference("__fmul_rn")});
ROW("math.rounded.fmul-rz",
    check_function(floats, MATH(__fmul_rz(x, y)), {"x * y"}, exactly(ptx::Rounding::rz)),
    .says = "__fmul_rz rounds the product toward zero.", .sources = {math_reference("__fmul_rz")});
ROW("math.rounded.fmul-ru",
    check_function(floats, MATH(__fmul_ru(x, y)), {"x * y"}, exactly(ptx::Rounding::rp)),
    .says = "__fmul_ru rounds the product up.", .sources = {math_reference("__fmul_ru")});
ROW("math.rounded.fmul-rd",
    check_function(floats, MATH(__fmul_rd(x, y)), {"x * y"}, exactly(ptx::Rounding::rm)),
    .says = "__fmul_rd rounds the product down.", .sources = {math_reference("__fmul_rd")});
ROW("math.rounded.fdiv-rn", check_function(floats, MATH(__fdiv_rn(x, y)), {"x / y"}, exactly()),
    .says = "__fdiv_rn rounds the quotient to nearest.", .sources = {math_reference("__fdiv_rn")});
ROW("math.rounded.fdiv-rz",
    check_function(floats, MATH(__fdiv_rz(x, y)), {"x / y"}, exactly(ptx::Rounding::rz)),
    .says = "__fdiv_rz rounds the quotient toward zero.", .sources = {math_reference("__fdiv_rz")});
ROW("math.rounded.fdiv-ru",
    check_function(floats, MATH(__fdiv_ru(x, y)), {"x / y"}, exactly(ptx::Rounding::rp)),
    .says = "__fdiv_ru rounds the quotient up.", .sources = {math_reference("__fdiv_ru")});
ROW("math.rounded.fdiv-rd",
    check_function(floats, MATH(__fdiv_rd(x, y)), {"x / y"}, exactly(ptx::Rounding::rm)),
    .says = "__fdiv_rd rounds the quotient down.", .sources = {math_reference("__fdiv_rd")});
ROW("math.rounded.fmaf-rn", check_function(floats, MATH(__fmaf_rn(x, y, z)), {"fma"}, exactly()),
    .says = "__fmaf_rn rounds the exact x·y + z to nearest.",
    .sources = {math_reference("__fmaf_rn")});
ROW("math.rounded.fmaf-rz",
    check_function(floats, MATH(__fmaf_rz(x, y, z)), {"fma"}, exactly(ptx::Rounding::rz)),
    .says = "__fmaf_rz rounds the exact x·y + z toward zero.",
    .sources = {math_reference("__fmaf_rz")});
ROW("math.rounded.fmaf-ru",
    check_function(floats, MATH(__fmaf_ru(x, y, z)), {"fma"}, exactly(ptx::Rounding::rp)),
    .says = "__fmaf_ru rounds the exact x·y + z up.", .sources = {math_reference("__fmaf_ru")});
ROW("math.rounded.fmaf-rd",
    check_function(floats, MATH(__fmaf_rd(x, y, z)), {"fma"}, exactly(ptx::Rounding::rm)),
    .says = "__fmaf_rd rounds the exact x·y + z down.", .sources = {math_reference("__fmaf_rd")});
ROW("math.rounded.frcp-rn",
    check_every_float(MATH(__frcp_rn(x)), MATH(as_float(ptx::Rounding::rn, 1 / x)), reciprocal,
                      exactly()),
    .says = "__frcp_rn rounds the reciprocal to nearest.",
    .sources = {math_reference("__frcp_rn")});
ROW("math.rounded.frcp-rz",
    check_every_float(MATH(__frcp_rz(x)), MATH(as_float(ptx::Rounding::rz, 1 / x)), reciprocal,
                      exactly()),
    .says = "__frcp_rz rounds the reciprocal toward zero.",
    .sources = {math_reference("__frcp_rz")});
ROW("math.rounded.frcp-ru",
    check_every_float(MATH(__frcp_ru(x)), MATH(as_float(ptx::Rounding::rp, 1 / x)), reciprocal,
                      exactly()),
    .says = "__frcp_ru rounds the reciprocal up.", .sources = {math_reference("__frcp_ru")});
ROW("math.rounded.frcp-rd",
    check_every_float(MATH(__frcp_rd(x)), MATH(as_float(ptx::Rounding::rm, 1 / x)), reciprocal,
                      exactly()),
    .says = "__frcp_rd rounds the reciprocal down.", .sources = {math_reference("__frcp_rd")});
ROW("math.rounded.fsqrt-rn",
    check_every_float(MATH(__fsqrt_rn(x)), MATH(as_float(ptx::Rounding::rn, sqrt(x))), square_root,
                      exactly()),
    .says = "__fsqrt_rn rounds the square root to nearest.",
    .sources = {math_reference("__fsqrt_rn")});
ROW("math.rounded.fsqrt-rz",
    check_every_float(MATH(__fsqrt_rz(x)), MATH(as_float(ptx::Rounding::rz, sqrt(x))), square_root,
                      exactly()),
    .says = "__fsqrt_rz rounds the square root toward zero.",
    .sources = {math_reference("__fsqrt_rz")});
ROW("math.rounded.fsqrt-ru",
    check_every_float(MATH(__fsqrt_ru(x)), MATH(as_float(ptx::Rounding::rp, sqrt(x))), square_root,
                      exactly()),
    .says = "__fsqrt_ru rounds the square root up.", .sources = {math_reference("__fsqrt_ru")});
ROW("math.rounded.fsqrt-rd",
    check_every_float(MATH(__fsqrt_rd(x)), MATH(as_float(ptx::Rounding::rm, sqrt(x))), square_root,
                      exactly()),
    .says = "__fsqrt_rd rounds the square root down.", .sources = {math_reference("__fsqrt_rd")});
ROW("math.rounded.dadd-rn", check_function(doubles, MATH(__dadd_rn(x, y)), {"x + y"}, exactly()),
    .says = "__dadd_rn rounds the sum to nearest.", .sources = {math_reference("__dadd_rn")});
ROW("math.rounded.dadd-rz",
    check_function(doubles, MATH(__dadd_rz(x, y)), {"x + y"}, exactly(ptx::Rounding::rz)),
    .says = "__dadd_rz rounds the sum toward zero.", .sources = {math_reference("__dadd_rz")});
ROW("math.rounded.dadd-ru",
    check_function(doubles, MATH(__dadd_ru(x, y)), {"x + y"}, exactly(ptx::Rounding::rp)),
    .says = "__dadd_ru rounds the sum up.", .sources = {math_reference("__dadd_ru")});
ROW("math.rounded.dadd-rd",
    check_function(doubles, MATH(__dadd_rd(x, y)), {"x + y"}, exactly(ptx::Rounding::rm)),
    .says = "__dadd_rd rounds the sum down.", .sources = {math_reference("__dadd_rd")});
ROW("math.rounded.dsub-rn", check_function(doubles, MATH(__dsub_rn(x, y)), {"x - y"}, exactly()),
    .says = "__dsub_rn rounds the difference to nearest.",
    .sources = {math_reference("__dsub_rn")});
ROW("math.rounded.dsub-rz",
    check_function(doubles, MATH(__dsub_rz(x, y)), {"x - y"}, exactly(ptx::Rounding::rz)),
    .says = "__dsub_rz rounds the difference toward zero.",
    .sources = {math_reference("__dsub_rz")});
ROW("math.rounded.dsub-ru",
    check_function(doubles, MATH(__dsub_ru(x, y)), {"x - y"}, exactly(ptx::Rounding::rp)),
    .says = "__dsub_ru rounds the difference up.", .sources = {math_reference("__dsub_ru")});
ROW("math.rounded.dsub-rd",
    check_function(doubles, MATH(__dsub_rd(x, y)), {"x - y"}, exactly(ptx::Rounding::rm)),
    .says = "__dsub_rd rounds the difference down.", .sources = {math_reference("__dsub_rd")});
ROW("math.rounded.dmul-rn", check_function(doubles, MATH(__dmul_rn(x, y)), {"x * y"}, exactly()),
    .says = "__dmul_rn rounds the product to nearest.", .sources = {math_reference("__dmul_rn")});
ROW("math.rounded.dmul-rz",
    check_function(doubles, MATH(__dmul_rz(x, y)), {"x * y"}, exactly(ptx::Rounding::rz)),
    .says = "__dmul_rz rounds the product toward zero.", .sources = {math_reference("__dmul_rz")});
ROW("math.rounded.dmul-ru",
    check_function(doubles, MATH(__dmul_ru(x, y)), {"x * y"}, exactly(ptx::Rounding::rp)),
    .says = "__dmul_ru rounds the product up.", .sources = {math_reference("__dmul_ru")});
ROW("math.rounded.dmul-rd",
    check_function(doubles, MATH(__dmul_rd(x, y)), {"x * y"}, exactly(ptx::Rounding::rm)),
    .says = "__dmul_rd rounds the product down.", .sources = {math_reference("__dmul_rd")});
ROW("math.rounded.ddiv-rn", check_function(doubles, MATH(__ddiv_rn(x, y)), {"x / y"}, exactly()),
    .says = "__ddiv_rn rounds the quotient to nearest.", .sources = {math_reference("__ddiv_rn")});
ROW("math.rounded.ddiv-rz",
    check_function(doubles, MATH(__ddiv_rz(x, y)), {"x / y"}, exactly(ptx::Rounding::rz)),
    .says = "__ddiv_rz rounds the quotient toward zero.", .sources = {math_reference("__ddiv_rz")});
ROW("math.rounded.ddiv-ru",
    check_function(doubles, MATH(__ddiv_ru(x, y)), {"x / y"}, exactly(ptx::Rounding::rp)),
    .says = "__ddiv_ru rounds the quotient up.", .sources = {math_reference("__ddiv_ru")});
ROW("math.rounded.ddiv-rd",
    check_function(doubles, MATH(__ddiv_rd(x, y)), {"x / y"}, exactly(ptx::Rounding::rm)),
    .says = "__ddiv_rd rounds the quotient down.", .sources = {math_reference("__ddiv_rd")});
ROW("math.rounded.fma-rn", check_function(doubles, MATH(__fma_rn(x, y, z)), {"fma"}, exactly()),
    .says = "__fma_rn rounds the exact x·y + z to nearest.",
    .sources = {math_reference("__fma_rn")});
ROW("math.rounded.fma-rz",
    check_function(doubles, MATH(__fma_rz(x, y, z)), {"fma"}, exactly(ptx::Rounding::rz)),
    .says = "__fma_rz rounds the exact x·y + z toward zero.",
    .sources = {math_reference("__fma_rz")});
ROW("math.rounded.fma-ru",
    check_function(doubles, MATH(__fma_ru(x, y, z)), {"fma"}, exactly(ptx::Rounding::rp)),
    .says = "__fma_ru rounds the exact x·y + z up.", .sources = {math_reference("__fma_ru")});
ROW("math.rounded.fma-rd",
    check_function(doubles, MATH(__fma_rd(x, y, z)), {"fma"}, exactly(ptx::Rounding::rm)),
    .says = "__fma_rd rounds the exact x·y + z down.", .sources = {math_reference("__fma_rd")});
ROW("math.rounded.drcp-rn", check_function(doubles, MATH(__drcp_rn(x)), reciprocal, exactly()),
    .says = "__drcp_rn rounds the reciprocal to nearest.",
    .sources = {math_reference("__drcp_rn")});
ROW("math.rounded.drcp-rz",
    check_function(doubles, MATH(__drcp_rz(x)), reciprocal, exactly(ptx::Rounding::rz)),
    .says = "__drcp_rz rounds the reciprocal toward zero.",
    .sources = {math_reference("__drcp_rz")});
ROW("math.rounded.drcp-ru",
    check_function(doubles, MATH(__drcp_ru(x)), reciprocal, exactly(ptx::Rounding::rp)),
    .says = "__drcp_ru rounds the reciprocal up.", .sources = {math_reference("__drcp_ru")});
ROW("math.rounded.drcp-rd",
    check_function(doubles, MATH(__drcp_rd(x)), reciprocal, exactly(ptx::Rounding::rm)),
    .says = "__drcp_rd rounds the reciprocal down.", .sources = {math_reference("__drcp_rd")});
ROW("math.rounded.dsqrt-rn", check_function(doubles, MATH(__dsqrt_rn(x)), square_root, exactly()),
    .says = "__dsqrt_rn rounds the square root to nearest.",
    .sources = {math_reference("__dsqrt_rn")});
ROW("math.rounded.dsqrt-rz",
    check_function(doubles, MATH(__dsqrt_rz(x)), square_root, exactly(ptx::Rounding::rz)),
    .says = "__dsqrt_rz rounds the square root toward zero.",
    .sources = {math_reference("__dsqrt_rz")});
ROW("math.rounded.dsqrt-ru",
    check_function(doubles, MATH(__dsqrt_ru(x)), square_root, exactly(ptx::Rounding::rp)),
    .says = "__dsqrt_ru rounds the square root up.", .sources = {math_reference("__dsqrt_ru")});
ROW("math.rounded.dsqrt-rd",
    check_function(doubles, MATH(__dsqrt_rd(x)), square_root, exactly(ptx::Rounding::rm)),
    .says = "__dsqrt_rd rounds the square root down.", .sources = {math_reference("__dsqrt_rd")});
ROW("math.rounded.frsqrt-rn",
    check_every_float(MATH(__frsqrt_rn(x)), MATH(rsqrt(x)), reciprocal_square_root, ulps(0)),
    .says = "__frsqrt_rn rounds the reciprocal square root to nearest.",
    .sources = {math_reference("__frsqrt_rn")});
