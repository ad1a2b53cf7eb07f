#include "fp8.cuh"

TABLE(.sources = {math_reference("__nv_cvt_float_to_fp8")}, .shares_gpu = true);
ROW("math.fp8.hardware.to-e4m3-saturating", (check_float_to_fp8<__NV_SATFINITE, __NV_E4M3>()),
    .says = "As an instruction, __nv_cvt_float_to_fp8 rounds to the nearest e4m3, and with "
            "__NV_SATFINITE stops at 448.");
ROW("math.fp8.hardware.to-e5m2-saturating", (check_float_to_fp8<__NV_SATFINITE, __NV_E5M2>()),
    .says = "As an instruction, __nv_cvt_float_to_fp8 rounds to the nearest e5m2, and with "
            "__NV_SATFINITE stops at 57344.");

TABLE(.sources = {math_reference("__nv_cvt_fp8_to_halfraw")}, .shares_gpu = true);
ROW("math.fp8.hardware.from-e4m3", check_fp8_to_half<__NV_E4M3>(),
    .says = "As an instruction, __nv_cvt_fp8_to_halfraw keeps the value of each e4m3.");
ROW("math.fp8.hardware.from-e5m2", check_fp8_to_half<__NV_E5M2>(),
    .says = "As an instruction, __nv_cvt_fp8_to_halfraw keeps the value of each e5m2.");
