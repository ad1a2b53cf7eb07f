#include "kit/kit.hpp"

TABLE(.compiles = assemble_instructions, .shares_gpu = true);
ROW("ptx.cvt.widen", check_instruction("cvt.widen"),
    .says = "cvt to a wider integer extends by the sign of the source, or with zeros.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.narrow", check_instruction("cvt.narrow"),
    .says = "cvt to a narrower integer keeps the low bits.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.sat", check_instruction("cvt.sat"),
    .says = "cvt.sat gives the nearest integer that the destination can hold.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.part", check_instruction("cvt.part"),
    .says = "cvt from a type narrower than its register extends just the low bits.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt"),
                ptx_isa("Operand Size Exceeding Instruction-Type Size")});
ROW("ptx.cvt.sat.part", check_instruction("cvt.sat.part"),
    .says = "cvt.sat to a type narrower than its register clamps, and extends the result.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt"),
                ptx_isa("Operand Size Exceeding Instruction-Type Size")});
ROW("ptx.cvt.to-float", check_instruction("cvt.to-float"),
    .says = "cvt rounds an integer to a real as its modifier says.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.to-integer", check_instruction("cvt.to-integer"),
    .says = "cvt rounds a real to an integer as its modifier says, and clamps it.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.whole", check_instruction("cvt.whole"),
    .says = "cvt rounds a real to a whole one of its own type as its modifier says.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.narrow-float", check_instruction("cvt.narrow-float"),
    .says = "cvt rounds to a narrower real as its modifier says.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.widen-float", check_instruction("cvt.widen-float"),
    .says = "cvt to a wider real is exact.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.pair", check_instruction("cvt.pair"),
    .says = "cvt rounds two floats into a pair of halves or bfloats, the first one uppermost.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")});
ROW("ptx.cvt.pack", check_instruction("cvt.pack"),
    .says = "cvt.pack clamps two integers to 2, 4, 8 or 16 bits, and packs them.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cvt.pack")});
