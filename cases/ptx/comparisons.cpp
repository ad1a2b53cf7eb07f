#include "kit/kit.hpp"

TABLE(.compiles = assemble_instructions, .shares_gpu = true);
ROW("ptx.setp.eq", check_instruction("setp.eq"),
    .says = "setp.eq tells whether one integer is equal to another.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.ne", check_instruction("setp.ne"),
    .says = "setp.ne tells whether one integer is other than another.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.lt", check_instruction("setp.lt"),
    .says = "setp.lt tells whether one integer is less than another.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.le", check_instruction("setp.le"),
    .says = "setp.le tells whether one integer is at most another.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.gt", check_instruction("setp.gt"),
    .says = "setp.gt tells whether one integer is greater than another.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.ge", check_instruction("setp.ge"),
    .says = "setp.ge tells whether one integer is at least another.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.unsigned", check_instruction("setp.unsigned"),
    .says = "setp with lo, ls, hi or hs compares integers as unsigned.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.combined", check_instruction("setp.combined"),
    .says = "setp combines its comparison with a predicate by and, or or xor.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.second", check_instruction("setp.second"),
    .says = "setp's second result combines the opposite of its comparison with a predicate.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.setp.ordered", check_instruction("setp.ordered"),
    .says = "An ordered comparison of reals is false if either is a NaN.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp"),
                ptx_isa("Half Precision Comparison Instructions: setp")});
ROW("ptx.setp.unordered", check_instruction("setp.unordered"),
    .says = "An unordered comparison of reals is true if either is a NaN.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp"),
                ptx_isa("Half Precision Comparison Instructions: setp")});
ROW("ptx.setp.nan", check_instruction("setp.nan"),
    .says = "setp.nan and setp.num tell whether either of two reals is a NaN.",
    .sources = {ptx_isa("Comparison and Selection Instructions: setp")});
ROW("ptx.set", check_instruction("set"),
    .says = "set gives all ones where a comparison holds, and else 0.",
    .sources = {ptx_isa("Comparison and Selection Instructions: set")});
ROW("ptx.set.float", check_instruction("set.float"),
    .says = "set into a float gives 1.0 where a comparison holds, and else 0.",
    .sources = {ptx_isa("Comparison and Selection Instructions: set")});
ROW("ptx.set.combined", check_instruction("set.combined"),
    .says = "set combines its comparison with a predicate by and, or or xor.",
    .sources = {ptx_isa("Comparison and Selection Instructions: set")});
ROW("ptx.testp", check_instruction("testp"),
    .says = "testp tells whether a real is finite, infinite, a number, normal or subnormal.",
    .sources = {ptx_isa("Floating Point Instructions: testp")});
ROW("ptx.selp", check_instruction("selp"), .says = "selp picks one of two values by a predicate.",
    .sources = {ptx_isa("Comparison and Selection Instructions: selp")});
ROW("ptx.slct", check_instruction("slct"),
    .says = "slct picks one of two values by the sign of a third.",
    .sources = {ptx_isa("Comparison and Selection Instructions: slct")});
ROW("ptx.guard", check_instruction("guard"),
    .says = "An instruction under a predicate takes effect just where that holds.",
    .sources = {ptx_isa("Predicated Execution")});
