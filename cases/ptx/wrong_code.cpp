#include "kit/kit.hpp"

namespace {

/// A family of wrong code, which has a claim for each of the two compilers.
struct Family {
    const char* name{};
    const char* says{};
    PtxExample example{};
    const char* correction{};
};

constexpr Family packed_add{
    .name = "packed-add",
    .says = "add.s16x2 adds a constant also where only one half of the sum is used.",
    .example = {.code = "mov.b32 r1, 255; add.s16x2 r2, x, r1; cvt.u32.u16 result, r2;",
                .x = 2,
                .result = 257,
                .since = 90},
    .correction = "add.s16x2 and add.u16x2 drop a constant if only one half of the sum is used."};

constexpr Family saturating_sum{
    .name = "saturating-sum",
    .says = "add.sat.s32 clamps its sum also where an operand is itself a sum.",
    .example = {.code = "add.s32 r1, x, 0x40000000; add.sat.s32 result, r1, 0x40000000;",
                .x = 1,
                .result = 0x7fffffff},
    .correction = "add.sat.s32 and sub.sat.s32 are merged with an add, sub or mad before them, and "
                  "lose their clamp."};

constexpr Family borrow{
    .name = "borrow",
    .says = "sub.cc leaves no borrow when it subtracts 0 from the high half of a product.",
    .example = {.code = "mul.hi.u32 r1, x, x; sub.cc.u32 r2, r1, y; subc.u32 result, 0, 0;",
                .x = 2,
                .result = 0},
    .correction = "sub.cc leaves a borrow when it subtracts 0, if it is merged with a mul.hi or "
                  "abs before it."};

constexpr Family signed_field{
    .name = "signed-field",
    .says = "bfe.s32 gives the sign of its operand for a constant start past bit 31.",
    .example = {.code = "bfe.s32 result, x, 40, 8;", .x = 0, .result = 0},
    .correction =
        "bfe.s32 with a constant start past bit 31 gives -1 for an operand that is not negative."};

constexpr Family long_field{
    .name = "long-field",
    .says = "bfi.b32 inserts as much as fits of a field with a constant length of 32 or more.",
    .example = {.code = "bfi.b32 result, x, y, 30, 32;", .x = 2, .result = 0x80000000},
    .correction = "bfi.b32 takes a constant length modulo 32, and so inserts too little."};

constexpr Family long_shift{
    .name = "long-shift",
    .says = "shl.b64 by a constant of 64 or more gives 0, also of a product.",
    .example = {.code = "mul.wide.u32 d1, x, 2; shl.b64 d2, d1, 64; cvt.u32.u64 result, d2;",
                .x = 1,
                .result = 0},
    .correction = "shl.b64 takes a constant count modulo 64 after a product with a constant, or a "
                  "choice of constants."};

constexpr Family narrow_shift{
    .name = "narrow-shift",
    .says = "A 16-bit shift by a constant of 65,536 or more shifts every bit out.",
    .example = {.code = "cvt.u16.u32 h1, x; shr.u16 h2, h1, 0x10000; cvt.u32.u16 result, h2;",
                .x = 1,
                .result = 0},
    .correction = "shl and shr on 16 bits use only the low 16 bits of a constant count."};

constexpr Family float_count{
    .name = "float-count",
    .says = "shl.b64 takes its count from the bits of a register, also if a float instruction "
            "wrote them.",
    .example = {.code =
                    "abs.f32 r1, x; cvt.u64.u32 d1, y; shl.b64 d2, d1, r1; cvt.u32.u64 result, d2;",
                .x = 1,
                .y = 3,
                .result = 6},
    .correction = "shl and shr on 64 bits convert a count that a float instruction wrote, and do "
                  "not take its bits."};

constexpr Family narrow_cnot{
    .name = "narrow-cnot",
    .says = "cnot.b32 of 0 is 1, also as the count of a 16-bit shift.",
    .example =
        {.code = "cnot.b32 r1, x; cvt.u16.u32 h1, y; shl.b16 h2, h1, r1; cvt.u32.u16 result, h2;",
         .x = 0,
         .y = 1,
         .result = 2},
    .correction =
        "The 1 from cnot.b32 is another value to a 16-bit shift or cvt.sat that uses it."};

constexpr Family high_half{
    .name = "high-half",
    .says = "mov gives 0 as the high half of a 16-bit value that was loaded and widened.",
    .example = {.code = "ld.global.u16 h1, [%0+8]; cvt.u32.u16 r1, h1; mov.b32 {_, h2}, r1; "
                        "cvt.u32.u16 result, h2;",
                .x = 1,
                .result = 0},
    .correction =
        "mov.b32 gives the low half for the high one, of a value that cvt widened or clamped."};

constexpr Family permuted_sign{
    .name = "permuted-sign",
    .says = "prmt.b32 gives a byte's sign also where a mask then keeps only that byte.",
    .example = {.code = "prmt.b32 r1, x, y, 8; and.b32 result, r1, 0xff;",
                .x = 0x80,
                .result = 0xff},
    .correction = "prmt.b32 gives 0 for a byte's sign if and.b32 then keeps only that byte."};

constexpr Family saturated_half{
    .name = "saturated-half",
    .says =
        "A negative result of cvt.sat.s16 has 16 bits to an instruction that takes it as unsigned.",
    .example = {.code = "cvt.sat.s16.s32 h1, x; cvt.u32.u16 result, h1;",
                .x = 0xffffffff,
                .result = 0xffff},
    .correction = "A negative result of cvt.sat.s16 keeps 32 bits of sign, which cvt.u32.u16 and "
                  "mul.wide.u16 then see."};

constexpr Family widened_shift{
    .name = "widened-shift",
    .says = "cvt.s64.u32 extends with zeros, also where a shift follows.",
    .example = {.code = "cvt.s64.u32 d1, x; shl.b64 d2, d1, 1; mov.b64 {_, result}, d2;",
                .x = 0xffffffff,
                .result = 1},
    .correction = "cvt.s64.u32 extends with the sign if shl.b64 by a constant follows."};

constexpr Family compared_set{
    .name = "compared-set",
    .says = "No unsigned value is less than 0, not even the all ones of a set.",
    .example = {.code = "set.eq.u32.s32 r1, x, y; setp.lt.u32 p, r1, 0; selp.b32 result, 1, 0, p;",
                .result = 0},
    .correction = "setp.lt.u32 finds the all ones that set gives less than 0."};

constexpr Family compared_min{
    .name = "compared-min",
    .says = "The lesser of 0 and a 16-bit constant differs from that constant.",
    .example = {.code = "ld.global.u16 h1, [%0+8]; min.u16 h2, 0x81, h1; setp.eq.u16 p, 0x81, h2; "
                        "selp.b32 result, 1, 0, p;",
                .result = 0},
    .correction = "setp.eq.u16 finds the result of min.u16 equal to its constant, though the other "
                  "operand is less."};

constexpr Family negated_float{
    .name = "negated-float",
    .says = "neg.s16 negates the bits of a half as an integer.",
    .example = {.code = "set.gt.f32.u32 r1, x, y; cvt.rp.f16.f32 h1, r1; neg.s16 h2, h1; "
                        "cvt.u32.u16 result, h2; rcp.rp.f32 r2, x; st.global.b32 [%0+8], r2;",
                .x = 1,
                .result = 0xc400},
    .correction = "neg.s16 negates a half that set gave as a float, in a kernel that also has an "
                  "rcp.rp.f32. In such a kernel neg, abs and cvt can all take the result of set or "
                  "cnot for another type."};

constexpr Family packed_abs{
    .name = "packed-abs",
    .says = "abs.f16x2 clears the signs of both halves, also after an abs.f32.",
    .example = {.code = "abs.f32 r1, x; abs.f16x2 result, r1;",
                .x = 0x3c00bc00,
                .result = 0x3c003c00},
    .correction =
        "abs.f16x2 and abs.bf16x2 are dropped after abs.f32, which leaves the low half its sign."};

constexpr Family clamped_float{
    .name = "clamped-float",
    .says = "min.f32 gives the lesser of its operands, also if an integer add.sat wrote one.",
    .example = {.code = "add.sat.s32 r1, x, y; min.f32 result, r1, 0f40000000;",
                .x = 0x40800000,
                .result = 0x40000000},
    .correction = "min and max of floats take an integer that was clamped with .sat to lie between "
                  "0.0 and 1.0, and are dropped."};

constexpr Family least_constant{
    .name = "least-constant",
    .says = "sub.sat.s32 of the least integer from 0 gives the greatest.",
    .example = {.code = "sub.sat.s32 result, x, 0x80000000;", .result = 0x7fffffff},
    .correction = "sub.sat.s32 adds the constant 0x80000000 where it should subtract it."};

void assemble_examples()
{
    for (const Family& family :
         {packed_add, saturating_sum, borrow, signed_field, long_field, long_shift, narrow_shift,
          float_count, narrow_cnot, high_half, permuted_sign, saturated_half, widened_shift,
          compared_set, compared_min, negated_float, packed_abs, clamped_float, least_constant}) {
        assemble_example(family.example);
    }
}

std::string statement(PtxCompiler compiler, const Family& family)
{
    return text(compiler == PtxCompiler::ptxas ? "From ptxas: " : "From the driver's JIT: ",
                family.says);
}

auto erratum(PtxCompiler compiler, const Family& family)
{
    return wrong_code(compiler, family.name, family.correction);
}

[[maybe_unused]] constexpr PtxCompiler ptxas = PtxCompiler::ptxas; // a reproducer uses just one
[[maybe_unused]] constexpr PtxCompiler jit = PtxCompiler::jit;

} // namespace

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: add")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.packed-add", check_example(ptxas, packed_add.example),
    .says = statement(ptxas, packed_add), .errata = {erratum(ptxas, packed_add)});
ROW("ptx.jit.packed-add", check_example(jit, packed_add.example),
    .says = statement(jit, packed_add), .errata = {erratum(jit, packed_add)});

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: add")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.saturating-sum", check_example(ptxas, saturating_sum.example),
    .says = statement(ptxas, saturating_sum), .errata = {erratum(ptxas, saturating_sum)});
ROW("ptx.jit.saturating-sum", check_example(jit, saturating_sum.example),
    .says = statement(jit, saturating_sum), .errata = {erratum(jit, saturating_sum)});

TABLE(.sources = {ptx_isa("Extended-Precision Arithmetic Instructions: sub.cc")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.borrow", check_example(ptxas, borrow.example), .says = statement(ptxas, borrow),
    .errata = {erratum(ptxas, borrow)});
ROW("ptx.jit.borrow", check_example(jit, borrow.example), .says = statement(jit, borrow),
    .errata = {erratum(jit, borrow)});

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: bfe")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.signed-field", check_example(ptxas, signed_field.example),
    .says = statement(ptxas, signed_field), .errata = {erratum(ptxas, signed_field)});
ROW("ptx.jit.signed-field", check_example(jit, signed_field.example),
    .says = statement(jit, signed_field), .errata = {erratum(jit, signed_field)});

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: bfi")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.long-field", check_example(ptxas, long_field.example),
    .says = statement(ptxas, long_field), .errata = {erratum(ptxas, long_field)});
ROW("ptx.jit.long-field", check_example(jit, long_field.example),
    .says = statement(jit, long_field), .errata = {erratum(jit, long_field)});

TABLE(.sources = {ptx_isa("Logic and Shift Instructions: shl")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.long-shift", check_example(ptxas, long_shift.example),
    .says = statement(ptxas, long_shift), .errata = {erratum(ptxas, long_shift)});
ROW("ptx.jit.long-shift", check_example(jit, long_shift.example),
    .says = statement(jit, long_shift), .errata = {erratum(jit, long_shift)});

TABLE(.sources = {ptx_isa("Logic and Shift Instructions: shr")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.narrow-shift", check_example(ptxas, narrow_shift.example),
    .says = statement(ptxas, narrow_shift), .errata = {erratum(ptxas, narrow_shift)});
ROW("ptx.jit.narrow-shift", check_example(jit, narrow_shift.example),
    .says = statement(jit, narrow_shift), .errata = {erratum(jit, narrow_shift)});

TABLE(.sources = {ptx_isa("Logic and Shift Instructions: shl"),
                  ptx_isa("Type Information for Instructions and Operands")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.float-count", check_example(ptxas, float_count.example),
    .says = statement(ptxas, float_count), .errata = {erratum(ptxas, float_count)});
ROW("ptx.jit.float-count", check_example(jit, float_count.example),
    .says = statement(jit, float_count), .errata = {erratum(jit, float_count)});

TABLE(.sources = {ptx_isa("Logic and Shift Instructions: cnot")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.narrow-cnot", check_example(ptxas, narrow_cnot.example),
    .says = statement(ptxas, narrow_cnot), .errata = {erratum(ptxas, narrow_cnot)});
ROW("ptx.jit.narrow-cnot", check_example(jit, narrow_cnot.example),
    .says = statement(jit, narrow_cnot), .errata = {erratum(jit, narrow_cnot)});

TABLE(.sources = {ptx_isa("Data Movement and Conversion Instructions: mov")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.high-half", check_example(ptxas, high_half.example),
    .says = statement(ptxas, high_half), .errata = {erratum(ptxas, high_half)});
ROW("ptx.jit.high-half", check_example(jit, high_half.example), .says = statement(jit, high_half),
    .errata = {erratum(jit, high_half)});

TABLE(.sources = {ptx_isa("Data Movement and Conversion Instructions: prmt")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.permuted-sign", check_example(ptxas, permuted_sign.example),
    .says = statement(ptxas, permuted_sign), .errata = {erratum(ptxas, permuted_sign)});
ROW("ptx.jit.permuted-sign", check_example(jit, permuted_sign.example),
    .says = statement(jit, permuted_sign), .errata = {erratum(jit, permuted_sign)});

TABLE(.sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.saturated-half", check_example(ptxas, saturated_half.example),
    .says = statement(ptxas, saturated_half), .errata = {erratum(ptxas, saturated_half)});
ROW("ptx.jit.saturated-half", check_example(jit, saturated_half.example),
    .says = statement(jit, saturated_half), .errata = {erratum(jit, saturated_half)});

TABLE(.sources = {ptx_isa("Data Movement and Conversion Instructions: cvt")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.widened-shift", check_example(ptxas, widened_shift.example),
    .says = statement(ptxas, widened_shift), .errata = {erratum(ptxas, widened_shift)});
ROW("ptx.jit.widened-shift", check_example(jit, widened_shift.example),
    .says = statement(jit, widened_shift), .errata = {erratum(jit, widened_shift)});

TABLE(.sources = {ptx_isa("Comparison and Selection Instructions: setp")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.compared-set", check_example(ptxas, compared_set.example),
    .says = statement(ptxas, compared_set), .errata = {erratum(ptxas, compared_set)});
ROW("ptx.jit.compared-set", check_example(jit, compared_set.example),
    .says = statement(jit, compared_set), .errata = {erratum(jit, compared_set)});

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: min")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.compared-min", check_example(ptxas, compared_min.example),
    .says = statement(ptxas, compared_min), .errata = {erratum(ptxas, compared_min)});
ROW("ptx.jit.compared-min", check_example(jit, compared_min.example),
    .says = statement(jit, compared_min), .errata = {erratum(jit, compared_min)});

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: neg")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.negated-float", check_example(ptxas, negated_float.example),
    .says = statement(ptxas, negated_float), .errata = {erratum(ptxas, negated_float)});
ROW("ptx.jit.negated-float", check_example(jit, negated_float.example),
    .says = statement(jit, negated_float), .errata = {erratum(jit, negated_float)});

TABLE(.sources = {ptx_isa("Integer Arithmetic Instructions: sub")}, .compiles = assemble_examples,
      .shares_gpu = true);
ROW("ptx.ptxas.least-constant", check_example(ptxas, least_constant.example),
    .says = statement(ptxas, least_constant), .errata = {erratum(ptxas, least_constant)});
ROW("ptx.jit.least-constant", check_example(jit, least_constant.example),
    .says = statement(jit, least_constant), .errata = {erratum(jit, least_constant)});

TABLE(.sources = {ptx_isa("Half Precision Floating Point Instructions: abs"),
                  ptx_isa("Type Information for Instructions and Operands")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.packed-abs", check_example(ptxas, packed_abs.example),
    .says = statement(ptxas, packed_abs), .errata = {erratum(ptxas, packed_abs)});
ROW("ptx.jit.packed-abs", check_example(jit, packed_abs.example),
    .says = statement(jit, packed_abs), .errata = {erratum(jit, packed_abs)});

TABLE(.sources = {ptx_isa("Floating Point Instructions: min"),
                  ptx_isa("Type Information for Instructions and Operands")},
      .compiles = assemble_examples, .shares_gpu = true);
ROW("ptx.ptxas.clamped-float", check_example(ptxas, clamped_float.example),
    .says = statement(ptxas, clamped_float), .errata = {erratum(ptxas, clamped_float)});
ROW("ptx.jit.clamped-float", check_example(jit, clamped_float.example),
    .says = statement(jit, clamped_float), .errata = {erratum(jit, clamped_float)});
