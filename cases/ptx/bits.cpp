#include "kit/kit.hpp"

TABLE(.compiles = assemble_instructions, .shares_gpu = true);
ROW("ptx.and", check_instruction("and"),
    .says = "and sets the bits that are set in both operands, of predicates too.",
    .sources = {ptx_isa("Logic and Shift Instructions: and")});
ROW("ptx.or", check_instruction("or"),
    .says = "or sets the bits that are set in either operand, of predicates too.",
    .sources = {ptx_isa("Logic and Shift Instructions: or")});
ROW("ptx.xor", check_instruction("xor"),
    .says = "xor sets the bits in which its operands differ, of predicates too.",
    .sources = {ptx_isa("Logic and Shift Instructions: xor")});
ROW("ptx.not", check_instruction("not"),
    .says = "not sets the bits that are clear in its operand, of predicates too.",
    .sources = {ptx_isa("Logic and Shift Instructions: not")});
ROW("ptx.cnot", check_instruction("cnot"),
    .says = "cnot gives 1 for zero, and 0 for anything else.",
    .sources = {ptx_isa("Logic and Shift Instructions: cnot")});
ROW("ptx.lop3", check_instruction("lop3"),
    .says = "lop3 combines three words bit by bit, as its truth table says.",
    .sources = {ptx_isa("Logic and Shift Instructions: lop3")});
ROW("ptx.shl", check_instruction("shl"),
    .says = "shl shifts left, and a count past the width gives 0.",
    .sources = {ptx_isa("Logic and Shift Instructions: shl")});
ROW("ptx.shr", check_instruction("shr"),
    .says = "shr shifts right, and fills with the sign or with zeros, also past the width.",
    .sources = {ptx_isa("Logic and Shift Instructions: shr")});
ROW("ptx.shf.l", check_instruction("shf.l"),
    .says =
        "shf.l gives the high word of two that are shifted left, by a clamped or wrapped count.",
    .sources = {ptx_isa("Logic and Shift Instructions: shf")});
ROW("ptx.shf.r", check_instruction("shf.r"),
    .says =
        "shf.r gives the low word of two that are shifted right, by a clamped or wrapped count.",
    .sources = {ptx_isa("Logic and Shift Instructions: shf")});
ROW("ptx.popc", check_instruction("popc"), .says = "popc counts the bits that are set.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: popc")});
ROW("ptx.clz", check_instruction("clz"), .says = "clz counts the leading zeros.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: clz")});
ROW("ptx.brev", check_instruction("brev"), .says = "brev reverses the order of the bits.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: brev")});
ROW("ptx.bfind", check_instruction("bfind"),
    .says = "bfind gives the place of the highest bit that is not a sign, or all ones.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: bfind")});
ROW("ptx.bfind.shiftamt", check_instruction("bfind.shiftamt"),
    .says =
        "bfind.shiftamt gives the shift that brings the highest bit other than a sign to the top.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: bfind")});
ROW("ptx.bfe", check_instruction("bfe"),
    .says = "bfe extracts a bit field, and extends it with its sign or with zeros.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: bfe")});
ROW("ptx.bfi", check_instruction("bfi"),
    .says = "bfi puts a bit field in place, as far as it fits.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: bfi")});
ROW("ptx.szext", check_instruction("szext"),
    .says = "szext extends a given number of low bits, with their sign or with zeros.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: szext")});
ROW("ptx.bmsk", check_instruction("bmsk"), .says = "bmsk makes a mask of a given start and length.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: bmsk")});
ROW("ptx.prmt", check_instruction("prmt"),
    .says = "prmt picks four of eight bytes, or their signs.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: prmt")});
ROW("ptx.prmt.modes", check_instruction("prmt.modes"),
    .says = "Each of the six modes of prmt picks the bytes that its table gives.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: prmt")});
ROW("ptx.mov.pack", check_instruction("mov.pack"),
    .says = "mov joins two registers into one of twice the width.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: mov")});
ROW("ptx.mov.unpack", check_instruction("mov.unpack"),
    .says = "mov gives either half of a register.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: mov")});
