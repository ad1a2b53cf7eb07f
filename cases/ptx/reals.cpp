#include "kit/kit.hpp"

TABLE(.compiles = assemble_instructions, .shares_gpu = true);
ROW("ptx.add.float", check_instruction("add.float"),
    .says = "add on floats and doubles rounds the exact sum once, in each of the four ways.",
    .sources = {ptx_isa("Floating Point Instructions: add")});
ROW("ptx.sub.float", check_instruction("sub.float"),
    .says = "sub on floats and doubles rounds the exact difference once, in each of the four ways.",
    .sources = {ptx_isa("Floating Point Instructions: sub")});
ROW("ptx.mul.float", check_instruction("mul.float"),
    .says = "mul on floats and doubles rounds the exact product once, in each of the four ways.",
    .sources = {ptx_isa("Floating Point Instructions: mul")});
ROW("ptx.fma.float", check_instruction("fma.float"),
    .says = "fma on floats and doubles rounds the exact product and sum once, in each of the four "
            "ways.",
    .sources = {ptx_isa("Floating Point Instructions: fma")});
ROW("ptx.div.float", check_instruction("div.float"),
    .says = "div on floats and doubles rounds the exact quotient once, in each of the four ways.",
    .sources = {ptx_isa("Floating Point Instructions: div")});
ROW("ptx.rcp.float", check_instruction("rcp.float"),
    .says = "rcp on floats and doubles rounds the exact reciprocal once, in each of the four ways.",
    .sources = {ptx_isa("Floating Point Instructions: rcp")});
ROW("ptx.sqrt.float", check_instruction("sqrt.float"),
    .says =
        "sqrt on floats and doubles rounds the exact square root once, in each of the four ways.",
    .sources = {ptx_isa("Floating Point Instructions: sqrt")});
ROW("ptx.neg.float", check_instruction("neg.float"),
    .says = "neg on floats and doubles changes the sign.",
    .sources = {ptx_isa("Floating Point Instructions: neg")});
ROW("ptx.abs.float", check_instruction("abs.float"),
    .says = "abs on floats and doubles clears the sign.",
    .sources = {ptx_isa("Floating Point Instructions: abs")});
ROW("ptx.min.float", check_instruction("min.float"),
    .says = "min on floats and doubles gives the lesser, with -0 below +0, and passes over a NaN.",
    .sources = {ptx_isa("Floating Point Instructions: min")});
ROW("ptx.max.float", check_instruction("max.float"),
    .says = "max on floats and doubles gives the greater, with +0 above -0, and passes over a NaN.",
    .sources = {ptx_isa("Floating Point Instructions: max")});
ROW("ptx.copysign", check_instruction("copysign"),
    .says = "copysign gives its second operand the sign of its first.",
    .sources = {ptx_isa("Floating Point Instructions: copysign")});
ROW("ptx.add.half", check_instruction("add.half"),
    .says = "add on halves and their pairs rounds the exact sum once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: add")});
ROW("ptx.sub.half", check_instruction("sub.half"),
    .says = "sub on halves and their pairs rounds the exact difference once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: sub")});
ROW("ptx.mul.half", check_instruction("mul.half"),
    .says = "mul on halves and their pairs rounds the exact product once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: mul")});
ROW("ptx.fma.half", check_instruction("fma.half"),
    .says = "fma on halves and their pairs rounds the exact product and sum once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: fma")});
ROW("ptx.neg.half", check_instruction("neg.half"),
    .says = "neg on halves and their pairs changes the sign.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: neg")});
ROW("ptx.abs.half", check_instruction("abs.half"),
    .says = "abs on halves and their pairs clears the sign.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: abs")});
ROW("ptx.min.half", check_instruction("min.half"),
    .says =
        "min on halves and their pairs gives the lesser, with -0 below +0, and passes over a NaN.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: min")});
ROW("ptx.max.half", check_instruction("max.half"),
    .says =
        "max on halves and their pairs gives the greater, with +0 above -0, and passes over a NaN.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: max")});
ROW("ptx.add.bfloat", check_instruction("add.bfloat"),
    .says = "add on bfloats and their pairs rounds the exact sum once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: add")});
ROW("ptx.sub.bfloat", check_instruction("sub.bfloat"),
    .says = "sub on bfloats and their pairs rounds the exact difference once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: sub")});
ROW("ptx.mul.bfloat", check_instruction("mul.bfloat"),
    .says = "mul on bfloats and their pairs rounds the exact product once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: mul")});
ROW("ptx.fma.bfloat", check_instruction("fma.bfloat"),
    .says = "fma on bfloats and their pairs rounds the exact product and sum once, to the nearest.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: fma")});
ROW("ptx.neg.bfloat", check_instruction("neg.bfloat"),
    .says = "neg on bfloats and their pairs changes the sign.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: neg")});
ROW("ptx.abs.bfloat", check_instruction("abs.bfloat"),
    .says = "abs on bfloats and their pairs clears the sign.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: abs")});
ROW("ptx.min.bfloat", check_instruction("min.bfloat"),
    .says =
        "min on bfloats and their pairs gives the lesser, with -0 below +0, and passes over a NaN.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: min")});
ROW("ptx.max.bfloat", check_instruction("max.bfloat"),
    .says = "max on bfloats and their pairs gives the greater, with +0 above -0, and passes over a "
            "NaN.",
    .sources = {ptx_isa("Half Precision Floating Point Instructions: max")});
ROW("ptx.ftz", check_instruction("ftz"),
    .says = "With .ftz, add, sub, mul and fma take subnormal operands and results for zeros of the "
            "same sign.",
    .sources = {ptx_isa("Floating Point Instructions: add"),
                ptx_isa("Half Precision Floating Point Instructions: add")});
ROW("ptx.sat", check_instruction("sat"),
    .says = "With .sat, add, sub, mul and fma clamp to between 0 and 1, and a NaN gives 0.",
    .sources = {ptx_isa("Floating Point Instructions: add"),
                ptx_isa("Half Precision Floating Point Instructions: add")});
