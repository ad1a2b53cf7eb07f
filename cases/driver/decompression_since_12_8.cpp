#include "memory_samples.hpp"

namespace {

bool has_engine()
{
    return driver_attribute(CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK) != 0;
}

/// A variant's name, so that an erratum can be of one kind of GPU.
const char* engine_in_words()
{
    return has_engine() ? "with an engine" : "without an engine";
}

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
    unsupported_unless(!has_engine(), "a GPU without a decompression engine");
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
    variant(engine_in_words(), [] {
        std::size_t index = 77;
        check_any_error(decompress(1, &index));
        observe("index", index);
        const bool is_the_operation_or_none = index == 0 || index == SIZE_MAX;
        CHECK(is_the_operation_or_none);
    });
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
    .errata = {{.kind = ErratumKind::implied,
                .correction = "On a GPU without a decompression engine the call fails with "
                              "CUDA_ERROR_NOT_SUPPORTED, and leaves the index unwritten.",
                .seen = {{"without an engine", "false"}}}});

CLAIM(
    "driver.pointer.decompression",
    .says = "cuPointerGetAttribute and cuPointerGetAttributes call memory from cuMemAlloc capable "
            "of hardware decompression just if the GPU has it.",
    .sources = {reference("cuPointerGetAttribute"), reference("cuPointerGetAttributes")},
    .needs = {toolkit >= "12.8", driver_cuda >= "12.8"},
    .remark = "The text of cuMemBatchDecompressAsync names cuMemAlloc as a source of such memory.",
    .errata = {{.kind = ErratumKind::implied,
                .correction = "Device memory is called capable also on a GPU with no engine. Ask "
                              "for CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK too.",
                .seen = {{"without an engine", "1"}}}})
{
    const std::uint64_t expected = has_engine() ? 1 : 0;
    const MemorySample memory{SampleKind::device};
    CUpointer_attribute capable = CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE;
    variant(engine_in_words(), [&] {
        CHECK(pointer_attribute(memory.start(), capable) == expected);
        PointerAnswer answer;
        void* room = answer.room();
        CHECK_SUCCEEDS(cuPointerGetAttributes(1, &capable, &room, memory.start()));
        CHECK(answer.value() == expected);
    });
}
