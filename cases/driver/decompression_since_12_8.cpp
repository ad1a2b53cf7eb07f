#include "driver.hpp"

namespace {

/// Submits one sound operation on memory from the allocator that the reference names first.
CUresult decompress(unsigned flags, std::size_t* error_index)
{
    // In Snappy: the length, the tag of a literal of four bytes, and those.
    const DeviceArray<unsigned char> source{std::vector<unsigned char>{4, 3 << 2, 1, 2, 3, 4}};
    const DeviceArray<unsigned char> target(4);
    const DeviceValue<cuuint32_t> written;
    const Stream stream;
    CUmemDecompressParams operation{};
    operation.srcNumBytes = source.bytes();
    operation.dstNumBytes = target.bytes();
    operation.dstActBytes = written;
    operation.src = source;
    operation.dst = target;
    operation.algo = CU_MEM_DECOMPRESS_ALGORITHM_SNAPPY;
    const CUresult result = cuMemBatchDecompressAsync(&operation, 1, flags, error_index, stream);
    synchronize();
    return result;
}

void check_refused_without_engine()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK) == 0,
                       "a GPU without a decompression engine");
    std::size_t index = 0;
    check_any_error(decompress(0, &index));
}

void check_flags_refused()
{
    std::size_t index = 0;
    variant("with an index to fill", [&] { check_any_error(decompress(1, &index)); });
    variant("without one", [] { check_any_error(decompress(1, nullptr)); });
}

void check_index_of_error()
{
    std::size_t index = 77;
    check_any_error(decompress(1, &index));
    observe("index", index);
    const bool is_the_operation_or_none = index == 0 || index == SIZE_MAX;
    CHECK(is_the_operation_or_none);
}

} // namespace

TABLE(.sources = {reference("cuMemBatchDecompressAsync")},
      .needs = {toolkit >= "12.8", driver_cuda >= "12.8"});
ROW("driver.copy.decompress.needs-an-engine", check_refused_without_engine(),
    .says = "cuMemBatchDecompressAsync returns an error on a GPU that supports no algorithm.",
    .remark =
        "The reference demands memory that the engine can use, and there is none without one.");
ROW("driver.copy.decompress.flags-must-be-zero", check_flags_refused(),
    .says = "cuMemBatchDecompressAsync refuses any flags but zero.",
    .remark = "A GPU without the engine may refuse the call for that reason.");
ROW("driver.copy.decompress.error-index", check_index_of_error(),
    .says = "When cuMemBatchDecompressAsync fails, it gives the index of the operation at fault, "
            "or SIZE_MAX if none is.",
    .errata = {{.when = {compute_capability < "10.0"},
                .kind = ErratumKind::implied,
                .correction = "On a GPU without a decompression engine the call fails with "
                              "CUDA_ERROR_NOT_SUPPORTED, and leaves the index unwritten.",
                .seen = {{"default", "false"}}}});
