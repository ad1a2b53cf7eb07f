#include "mma.cuh"

TABLE(.sources = {ptx_isa("Multiply-and-Accumulate Instruction: mma")});
ROW("tensor-cores.mma.f64-m16n8",
    check_mma({MMA_F64("m16n8k4.row.col.f64.f64.f64.f64", A2, B1, C4),
               MMA_F64("m16n8k8.row.col.f64.f64.f64.f64", A4, B2, C4),
               MMA_F64("m16n8k16.row.col.f64.f64.f64.f64", A8, B4, C4)}),
    .says = "mma gives A * B + C for f64 in each shape of 16 rows, from and to the documented "
            "fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k4"),
                ptx_isa("Matrix Fragments for mma.m16n8k8"),
                ptx_isa("Matrix Fragments for mma.m16n8k16 with floating point type")});

TABLE(.sources = {ptx_isa("Warp-level matrix store instruction: stmatrix")});
ROW("tensor-cores.stmatrix.plain",
    check_moves(Direction::store, Order::plain,
                MOVE("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%4], {%0};"),
                MOVE("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%4], {%0, %1};"),
                MOVE("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0, %1, %2, %3};")),
    .says = "stmatrix takes each row of a matrix from four lanes, and stores the rows where eight "
            "lanes point.");
ROW("tensor-cores.stmatrix.transposed",
    check_moves(Direction::store, Order::transposed,
                MOVE("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%4], {%0};"),
                MOVE("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%4], {%0, %1};"),
                MOVE("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], {%0, %1, %2, %3};")),
    .says = "stmatrix.trans stores the columns of each matrix where the lanes point.");
