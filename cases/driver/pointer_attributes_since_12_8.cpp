#include "memory_samples.hpp"

CLAIM(
    "driver.pointer.decompression",
    .says = "cuPointerGetAttribute and cuPointerGetAttributes call memory from cuMemAlloc capable "
            "of hardware decompression just if the GPU has it.",
    .sources = {reference("cuPointerGetAttribute"), reference("cuPointerGetAttributes")},
    .needs = {toolkit >= "12.8", driver_cuda >= "12.8"},
    .remark = "The text of cuMemBatchDecompressAsync names cuMemAlloc as a source of such memory.",
    .errata = {{.when = {compute_capability < "10.0"},
                .kind = ErratumKind::implied,
                .correction = "Device memory is called capable also on a GPU with no engine. Ask "
                              "for CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK too.",
                .seen = {{"alone", "1"}, {"in a list", "1"}}}})
{
    const std::uint64_t expected =
        driver_attribute(CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK) == 0 ? 0 : 1;
    const MemorySample memory{SampleKind::device};
    CUpointer_attribute capable = CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE;
    variant("alone", [&] { CHECK(pointer_attribute(memory.start(), capable) == expected); });
    variant("in a list", [&] {
        PointerAnswer answer;
        void* room = answer.room();
        CHECK_SUCCEEDS(cuPointerGetAttributes(1, &capable, &room, memory.start()));
        CHECK(answer.value() == expected);
    });
}
