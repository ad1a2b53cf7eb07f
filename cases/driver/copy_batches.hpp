#pragma once

#include "copy_calls.hpp"

// For files that need toolkit 13.0 or later.

inline CUmemcpyAttributes sources_read_in(CUmemcpySrcAccessOrder order)
{
    CUmemcpyAttributes attributes{};
    attributes.srcAccessOrder = order;
    return attributes;
}

/// The box as one copy of a 3D batch, which counts in an array's elements if one takes part.
inline CUDA_MEMCPY3D_BATCH_OP
batch_operation_for(const DriverCopy& copy,
                    CUmemcpySrcAccessOrder order = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM)
{
    const CUDA_MEMCPY3D& box = copy.box;
    const std::size_t element = box.srcArray == nullptr && box.dstArray == nullptr ? 1 : 4;
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): both types are set below
    CUDA_MEMCPY3D_BATCH_OP operation{};
    if (box.srcArray == nullptr) {
        operation.src.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
        operation.src.op.ptr = {source_address(copy), box.srcPitch / element, box.srcHeight, {}};
    } else {
        operation.src.type = CU_MEMCPY_OPERAND_TYPE_ARRAY;
        operation.src.op.array = {box.srcArray, {box.srcXInBytes / element, box.srcY, box.srcZ}};
    }
    if (box.dstArray == nullptr) {
        operation.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
        operation.dst.op.ptr = {target_address(copy), box.dstPitch / element, box.dstHeight, {}};
    } else {
        operation.dst.type = CU_MEMCPY_OPERAND_TYPE_ARRAY;
        operation.dst.op.array = {box.dstArray, {box.dstXInBytes / element, box.dstY, box.dstZ}};
    }
    operation.extent = {box.WidthInBytes / element, box.Height, box.Depth};
    operation.srcAccessOrder = order;
    return operation;
}
