#include "kit/kit.hpp"

TABLE(.compiles = assemble_instructions, .shares_gpu = true);
ROW("ptx.add.16x2", check_instruction("add.16x2"),
    .says = "add on pairs of 16-bit integers adds each half apart.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: add")});
ROW("ptx.min.16x2", check_instruction("min.16x2"),
    .says = "min on pairs of 16-bit integers gives the lesser of each half.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: min")});
ROW("ptx.max.16x2", check_instruction("max.16x2"),
    .says = "max on pairs of 16-bit integers gives the greater of each half.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: max")});
ROW("ptx.dp4a", check_instruction("dp4a"),
    .says = "dp4a adds four products of bytes to an integer.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: dp4a")});
ROW("ptx.dp2a", check_instruction("dp2a"),
    .says = "dp2a adds two products of a 16-bit half and a byte to an integer.",
    .sources = {ptx_isa("Integer Arithmetic Instructions: dp2a")});
ROW("ptx.vadd2", check_instruction("vadd2"),
    .says = "vadd2 gives the sum of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")});
ROW("ptx.vsub2", check_instruction("vsub2"),
    .says = "vsub2 gives the difference of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")});
ROW("ptx.vabsdiff2", check_instruction("vabsdiff2"),
    .says = "vabsdiff2 gives the distance of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")});
ROW("ptx.vmin2", check_instruction("vmin2"),
    .says = "vmin2 gives the lesser of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")});
ROW("ptx.vmax2", check_instruction("vmax2"),
    .says = "vmax2 gives the greater of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")});
ROW("ptx.vavrg2", check_instruction("vavrg2"),
    .says = "vavrg2 gives the mean, rounded away from zero, of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2")});
ROW("ptx.vset2", check_instruction("vset2"),
    .says = "vset2 gives 1 or 0 for a comparison of each pair of 16-bit halves.",
    .sources = {ptx_isa("SIMD Video Instructions: vset2")});
ROW("ptx.vadd4", check_instruction("vadd4"), .says = "vadd4 gives the sum of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4")});
ROW("ptx.vsub4", check_instruction("vsub4"),
    .says = "vsub4 gives the difference of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4")});
ROW("ptx.vabsdiff4", check_instruction("vabsdiff4"),
    .says = "vabsdiff4 gives the distance of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4")});
ROW("ptx.vmin4", check_instruction("vmin4"),
    .says = "vmin4 gives the lesser of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4")});
ROW("ptx.vmax4", check_instruction("vmax4"),
    .says = "vmax4 gives the greater of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4")});
ROW("ptx.vavrg4", check_instruction("vavrg4"),
    .says = "vavrg4 gives the mean, rounded away from zero, of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4")});
ROW("ptx.vset4", check_instruction("vset4"),
    .says = "vset4 gives 1 or 0 for a comparison of each pair of bytes.",
    .sources = {ptx_isa("SIMD Video Instructions: vset4")});
ROW("ptx.vadd", check_instruction("vadd"),
    .says = "vadd gives the clamped sum of a chosen half and a chosen byte.",
    .sources = {ptx_isa("Scalar Video Instructions: vadd, vsub, vabsdiff, vmin, vmax")});
ROW("ptx.vsub", check_instruction("vsub"),
    .says = "vsub gives the clamped difference of a chosen half and a chosen byte.",
    .sources = {ptx_isa("Scalar Video Instructions: vadd, vsub, vabsdiff, vmin, vmax")});
ROW("ptx.vabsdiff", check_instruction("vabsdiff"),
    .says = "vabsdiff gives the clamped distance of a chosen half and a chosen byte.",
    .sources = {ptx_isa("Scalar Video Instructions: vadd, vsub, vabsdiff, vmin, vmax")});
ROW("ptx.vmin", check_instruction("vmin"),
    .says = "vmin gives the lesser of a chosen half and a chosen byte.",
    .sources = {ptx_isa("Scalar Video Instructions: vadd, vsub, vabsdiff, vmin, vmax")});
ROW("ptx.vmax", check_instruction("vmax"),
    .says = "vmax gives the greater of a chosen half and a chosen byte.",
    .sources = {ptx_isa("Scalar Video Instructions: vadd, vsub, vabsdiff, vmin, vmax")});
