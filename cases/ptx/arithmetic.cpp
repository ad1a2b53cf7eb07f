#include "kit/kit.hpp"

TABLE(.compiles = assemble_instructions, .shares_gpu = true);
ROW("ptx.add", check_instruction("add"),
    .says = "add gives the sum of two integers, cut to their width.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: add")}, .quick = true);
ROW("ptx.sub", check_instruction("sub"),
    .says = "sub gives the difference of two integers, cut to their width.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: sub")});
ROW("ptx.add.sat", check_instruction("add.sat"),
    .says = "add.sat gives the sum, clamped to 32 signed bits.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: add")});
ROW("ptx.sub.sat", check_instruction("sub.sat"),
    .says = "sub.sat gives the difference, clamped to 32 signed bits.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: sub")});
ROW("ptx.sad", check_instruction("sad"),
    .says = "sad adds the distance between two integers to a third.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: sad")});
ROW("ptx.mul.lo", check_instruction("mul.lo"), .says = "mul.lo gives the low half of the product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mul")});
ROW("ptx.mad.lo", check_instruction("mad.lo"),
    .says = "mad.lo adds a third integer to the low half of the product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad")});
ROW("ptx.mul.hi", check_instruction("mul.hi"), .says = "mul.hi gives the high half of the product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mul")});
ROW("ptx.mad.hi", check_instruction("mad.hi"),
    .says = "mad.hi adds a third integer to the high half of the product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad")});
ROW("ptx.mul.wide", check_instruction("mul.wide"), .says = "mul.wide gives the whole product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mul")});
ROW("ptx.mad.wide", check_instruction("mad.wide"),
    .says = "mad.wide adds a third integer to the whole product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad")});
ROW("ptx.mad.hi.sat", check_instruction("mad.hi.sat"),
    .says = "mad.hi.sat adds to the high half of the product, and clamps the sum.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad")});
ROW("ptx.mul24.lo", check_instruction("mul24.lo"),
    .says = "mul24.lo gives the low 32 bits of the product of two 24-bit integers.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mul24")});
ROW("ptx.mad24.lo", check_instruction("mad24.lo"),
    .says = "mad24.lo adds a third integer to the low 32 bits of a 48-bit product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad24")});
ROW("ptx.mul24.hi", check_instruction("mul24.hi"),
    .says = "mul24.hi gives the high 32 bits of the product of two 24-bit integers.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mul24")});
ROW("ptx.mad24.hi", check_instruction("mad24.hi"),
    .says = "mad24.hi adds a third integer to the high 32 bits of a 48-bit product.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad24")});
ROW("ptx.mad24.hi.sat", check_instruction("mad24.hi.sat"),
    .says = "mad24.hi.sat adds to the high 32 bits of a 48-bit product, and clamps the sum.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: mad24")});
ROW("ptx.div", check_instruction("div"), .says = "div gives the quotient of two integers.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: div")});
ROW("ptx.rem", check_instruction("rem"), .says = "rem gives the remainder of a division.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: rem")});
ROW("ptx.neg", check_instruction("neg"), .says = "neg gives the opposite of an integer.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: neg")});
ROW("ptx.abs", check_instruction("abs"), .says = "abs gives the absolute value of an integer.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: abs")});
ROW("ptx.min", check_instruction("min"),
    .says = "min gives the lesser of two signed or unsigned integers.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: min")});
ROW("ptx.min.relu", check_instruction("min.relu"),
    .says = "min.relu gives the lesser of two integers, or 0 if that is negative.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: min")});
ROW("ptx.max", check_instruction("max"),
    .says = "max gives the greater of two signed or unsigned integers.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: max")});
ROW("ptx.max.relu", check_instruction("max.relu"),
    .says = "max.relu gives the greater of two integers, or 0 if that is negative.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: max")});
ROW("ptx.addc", check_instruction("addc"), .says = "addc adds the carry that add.cc left.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: addc"),
                ptx_isa("Extended-Precision Arithmetic Instructions: add.cc")});
ROW("ptx.subc", check_instruction("subc"), .says = "subc subtracts the borrow that sub.cc left.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: subc"),
                ptx_isa("Extended-Precision Arithmetic Instructions: sub.cc")});
ROW("ptx.addc.cc", check_instruction("addc.cc"),
    .says = "addc.cc both uses a carry and leaves one.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: addc")});
ROW("ptx.subc.cc", check_instruction("subc.cc"),
    .says = "subc.cc both uses a borrow and leaves one.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: subc")});
ROW("ptx.mad.lo.cc", check_instruction("mad.lo.cc"),
    .says = "mad.lo.cc leaves the carry of its sum with the low half of a product.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: mad.cc")});
ROW("ptx.madc.lo", check_instruction("madc.lo"),
    .says = "madc.lo adds an integer and a carry to the low half of a product.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: madc")});
ROW("ptx.mad.hi.cc", check_instruction("mad.hi.cc"),
    .says = "mad.hi.cc leaves the carry of its sum with the high half of a product.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: mad.cc")});
ROW("ptx.madc.hi", check_instruction("madc.hi"),
    .says = "madc.hi adds an integer and a carry to the high half of a product.",
    .sources = {ptx_isa("Extended-Precision Arithmetic Instructions: madc")});
