#include "mma.cuh"

TABLE(.sources = {ptx_isa("Multiply-and-Accumulate Instruction: mma"),
                  ptx_isa("Matrix Fragments for mma.m16n8k32")},
      .remark =
          "No sum needs more than 13 bits, so this does not try the accumulator's precision.");
ROW("tensor-cores.mma.fp8",
    check_mma({MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", A4, B2, C4),
               MMA("m16n8k32.row.col.f32.e4m3.e5m2.f32", A4, B2, C4),
               MMA("m16n8k32.row.col.f32.e5m2.e4m3.f32", A4, B2, C4),
               MMA("m16n8k32.row.col.f32.e5m2.e5m2.f32", A4, B2, C4)}),
    .says = "mma.m16n8k32 gives A * B + C for each pairing of e4m3 and e5m2, from and to the "
            "documented fragments.",
    .errata = {
        {.when = {toolkit < "12.5", compute_capability == "9.0"},
         .kind = ErratumKind::fault,
         .correction = "An fp8 mma that accumulates in place drops C, and doubles the product. "
                       "That is how ptxas 12.4 compiles it for sm_90; 12.6 is right.",
         .seen = {{"m16n8k32.row.col.f32.e4m3.e4m3.f32"},
                  {"m16n8k32.row.col.f32.e4m3.e5m2.f32"},
                  {"m16n8k32.row.col.f32.e5m2.e4m3.f32"},
                  {"m16n8k32.row.col.f32.e5m2.e5m2.f32"}}}});
