#include "stream_memory.hpp"

namespace {

using Words = std::vector<std::uint32_t>;

CUresult queue_batch(CUstream stream, MemoryOperations operations, unsigned flags = 0)
{
    return cuStreamBatchMemOp(stream, static_cast<unsigned>(operations.size()), operations.data(),
                              flags);
}

void check_32_bit_wait(const StreamWaitCondition& condition)
{
    check_stream_waits(condition, [&](CUstream stream, CUdeviceptr address) {
        CHECK_SUCCEEDS(cuStreamWaitValue32(
            stream, address, static_cast<cuuint32_t>(condition.value), condition.flags));
    });
}

/// The same condition in the upper half of a word, with a lower half that decides nothing.
StreamWaitCondition in_upper_half(const StreamWaitCondition& narrow)
{
    require_64_bit_memory_operations();
    const std::uint64_t lower = narrow.flags == CU_STREAM_WAIT_VALUE_NOR ? 0xFFFF'FFFF : 0;
    return {narrow.flags, (narrow.value << 32U) | lower, narrow.unmet << 32U, narrow.met << 32U};
}

void check_both_widths(const StreamWaitCondition& condition)
{
    variant("32 bits", [&] { check_32_bit_wait(condition); });
    variant("64 bits", [&] {
        const StreamWaitCondition wide = in_upper_half(condition);
        check_stream_waits(wide, [&](CUstream stream, CUdeviceptr address) {
            CHECK_SUCCEEDS(cuStreamWaitValue64(stream, address, wide.value, wide.flags));
        });
    });
}

void check_at_least()
{
    variant("as much", [] { check_both_widths({CU_STREAM_WAIT_VALUE_GEQ, 5, 4, 5}); });
    variant("more", [] { check_both_widths({CU_STREAM_WAIT_VALUE_GEQ, 5, 4, 9}); });
}

void check_cyclic()
{
    variant("past all ones",
            [] { check_both_widths({CU_STREAM_WAIT_VALUE_GEQ, 5, 0xFFFF'FFF0, 5}); });
    variant("past the sign bit", [] {
        check_both_widths({CU_STREAM_WAIT_VALUE_GEQ, 0x7FFF'FFFE, 0x7FFF'FFFD, 0x8000'0002});
    });
}

void check_bit_clear_in_both()
{
    unsupported_unless(driver_attribute(CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR) == 1,
                       "waits with NOR");
    check_both_widths({CU_STREAM_WAIT_VALUE_NOR, 0xFFFF'FF0F, 0xF0, 0x70});
}

/// Writes to the words from an address on, which lies on a boundary of 8 bytes.
using Write = CUresult (*)(CUstream, CUdeviceptr);

CUresult write_32(CUstream stream, CUdeviceptr address)
{
    return cuStreamWriteValue32(stream, address, 0xFEDC'BA98, CU_STREAM_WRITE_VALUE_DEFAULT);
}

CUresult write_64(CUstream stream, CUdeviceptr address)
{
    require_64_bit_memory_operations();
    return cuStreamWriteValue64(stream, address, 0x1234'5678'FEDC'BA98,
                                CU_STREAM_WRITE_VALUE_DEFAULT);
}

CUresult write_in_batch(CUstream stream, CUdeviceptr address)
{
    return queue_batch(stream, {write_operation(address, 0xFEDC'BA98)});
}

void check_write(Write write, const Words& expected)
{
    const Words before{1, 2, 3, 4, 5};
    const Stream stream;
    variant("device memory", [&] {
        const DeviceArray<std::uint32_t> memory{before};
        CHECK_SUCCEEDS(write(stream, driver_address(memory.data() + 2)));
        CHECK(memory.read() == expected);
    });
    variant("pinned memory", [&] {
        const PinnedArray<std::uint32_t> memory{before};
        CHECK_SUCCEEDS(write(stream, address_for_memory_operation(memory.data() + 2)));
        CHECK(memory.read() == expected);
    });
    variant("registered memory", [&] {
        unsupported_unless(device_attribute(cudaDevAttrHostRegisterSupported) == 1,
                           "registering host memory");
        Words memory = before;
        MUST(cuMemHostRegister(memory.data(), memory.size() * sizeof memory[0],
                               CU_MEMHOSTREGISTER_DEVICEMAP));
        const Finally unregister{[&] { cuMemHostUnregister(memory.data()); }};
        CHECK_SUCCEEDS(write(stream, address_for_memory_operation(memory.data()) + 8));
        synchronize();
        CHECK(memory == expected);
    });
}

bool can_flush()
{
    return driver_attribute(CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES) == 1;
}

CUstreamBatchMemOpParams flush_operation(unsigned flags)
{
    CUstreamBatchMemOpParams made{.pad = {}};
    made.flushRemoteWrites = {CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES, flags};
    return made;
}

} // namespace

TABLE(.sources = {reference("cuStreamWaitValue32"), reference("cuStreamWaitValue64"),
                  reference_type("CUstreamWaitValue_flags")});
ROW("driver.stream-memory.wait-at-least", check_at_least(),
    .says = "By default cuStreamWaitValue32 and cuStreamWaitValue64 hold a stream until a word is "
            "at least the value.");
ROW("driver.stream-memory.wait-is-cyclic", check_cyclic(),
    .says = "The default comparison of cuStreamWaitValue32 and cuStreamWaitValue64 is cyclic, so a "
            "counter may wrap around.");
ROW("driver.stream-memory.wait-equal", check_both_widths({CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5}),
    .says = "With CU_STREAM_WAIT_VALUE_EQ, cuStreamWaitValue32 and cuStreamWaitValue64 hold a "
            "stream until a word equals the value.");
ROW("driver.stream-memory.wait-and",
    check_both_widths({CU_STREAM_WAIT_VALUE_AND, 0x30, 0x7FFF'FFCF, 0x10}),
    .says = "With CU_STREAM_WAIT_VALUE_AND, cuStreamWaitValue32 and cuStreamWaitValue64 hold a "
            "stream until a word shares a set bit with the value.");
ROW("driver.stream-memory.wait-nor", check_bit_clear_in_both(),
    .says = "With CU_STREAM_WAIT_VALUE_NOR, cuStreamWaitValue32 and cuStreamWaitValue64 hold a "
            "stream until some bit is clear in both a word and the value.");

TABLE();
ROW("driver.stream-memory.write-32", check_write(write_32, {1, 2, 0xFEDC'BA98, 4, 5}),
    .says = "cuStreamWriteValue32 writes four bytes to device memory, or to host memory by its "
            "device address.",
    .sources = {reference("cuStreamWriteValue32")});
ROW("driver.stream-memory.write-64", check_write(write_64, {1, 2, 0xFEDC'BA98, 0x1234'5678, 5}),
    .says = "cuStreamWriteValue64 writes eight bytes to device memory, or to host memory by its "
            "device address.",
    .sources = {reference("cuStreamWriteValue64")});

CLAIM("driver.stream-memory.write-in-turn",
      .says = "A stream's write of a value waits for its earlier work, whose results the host sees "
              "once it sees the value.",
      .sources = {reference("cuStreamWriteValue32"), reference("cuStreamWriteValue64"),
                  reference("cuStreamBatchMemOp"), reference_type("CUstreamWriteValue_flags")})
{
    const auto check_in_turn = [](Write write) {
        const PinnedArray<int> memory(3);
        const CUdeviceptr address = address_for_memory_operation(memory);
        const auto is_written = [&] { return std::atomic_ref{memory[0]}.load() != 0; };
        const Stream stream{cudaStreamNonBlocking};
        const Gate gate{stream};
        storing(&memory[2], 7).queue(stream);
        CHECK_SUCCEEDS(write(stream, address));
        gate.wait_until_reached();
        sleep_for(200us); // its chance to come too early
        CHECK(is_written() == false);
        gate.open();
        CHECK(eventually(is_written, 300ms));
        CHECK(memory[2] == 7);
    };
    variant("cuStreamWriteValue32", [&] { check_in_turn(write_32); });
    variant("cuStreamWriteValue64", [&] { check_in_turn(write_64); });
    variant("cuStreamBatchMemOp", [&] { check_in_turn(write_in_batch); });
}

CLAIM("driver.stream-memory.write-without-barrier",
      .says = "cuStreamWriteValue32 refuses CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER.",
      .sources = {reference("cuStreamWriteValue32"),
                  reference_type("CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER")},
      .remark = "The flag is called unsupported in the function's second version, which is the one "
                "that cuda.h binds.")
{
    const DeviceValue<int> word;
    check_any_error(cuStreamWriteValue32(nullptr, driver_address(word), 7,
                                         CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
}

CLAIM("driver.stream-memory.not-on-managed",
      .says = "No operation of a stream on a value takes an address in managed memory.",
      .sources = {reference("cuStreamWaitValue32"), reference("cuStreamWaitValue64"),
                  reference("cuStreamWriteValue32"), reference("cuStreamWriteValue64"),
                  reference("cuStreamBatchMemOp")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    // The GPU maps the page first, and the waits are met and come before the writes, so that a call
    // that is accepted does no harm.
    const ManagedArray<int> memory(2);
    storing(memory, 0).queue();
    synchronize();
    const CUdeviceptr address = driver_address(memory);
    variant("cuStreamWaitValue32",
            [&] { check_any_error(cuStreamWaitValue32(nullptr, address, 0, 0)); });
    variant("cuStreamWaitValue64",
            [&] { check_any_error(cuStreamWaitValue64(nullptr, address, 0, 0)); });
    variant("cuStreamWriteValue32", [&] { check_any_error(write_32(nullptr, address)); });
    variant("cuStreamWriteValue64", [&] { check_any_error(write_64(nullptr, address)); });
    variant("cuStreamBatchMemOp", [&] { check_any_error(write_in_batch(nullptr, address)); });
    synchronize();
}

CLAIM("driver.stream-memory.flush-needs-support",
      .says = "cuStreamWaitValue32 and cuStreamBatchMemOp take a flush of remote writes just where "
              "the device says that it can flush them.",
      .sources = {reference("cuStreamWaitValue32"), reference("cuStreamBatchMemOp"),
                  reference_type("CU_STREAM_WAIT_VALUE_FLUSH")})
{
    const DeviceValue<int> zero;
    const auto check_follows_device = [](CUresult result) {
        observe("result", result);
        const bool is_accepted = result == CUDA_SUCCESS;
        CHECK(is_accepted == can_flush());
    };
    variant("after a wait", [&] {
        check_follows_device(
            cuStreamWaitValue32(nullptr, driver_address(zero), 0, CU_STREAM_WAIT_VALUE_FLUSH));
    });
    variant("by itself", [&] { check_follows_device(queue_batch(nullptr, {flush_operation(0)})); });
    variant("with flags", [] { check_any_error(queue_batch(nullptr, {flush_operation(1)})); });
    synchronize();
}

CLAIM("driver.stream-memory.batch-in-order",
      .says = "cuStreamBatchMemOp does writes of either width in the order of its array, whatever "
              "their field `alias` holds.",
      .sources = {reference("cuStreamBatchMemOp"), reference_type("CUstreamBatchMemOpParams")})
{
    require_64_bit_memory_operations();
    const DeviceArray<std::uint32_t> memory(4);
    const CUdeviceptr address = driver_address(memory);
    MemoryOperations writes{
        write_operation(address, 9),
        write_operation(address, 0x2'0000'0001, CU_STREAM_MEM_OP_WRITE_VALUE_64),
        write_operation(address + 8, 9), write_operation(address + 8, 3)};
    writes.back().writeValue.alias = address + 12;
    CHECK_SUCCEEDS(queue_batch(nullptr, writes));
    CHECK(memory.read() == Words{1, 2, 3, 0});
}

CLAIM("driver.stream-memory.batch-waits",
      .says = "A wait among the operations of cuStreamBatchMemOp holds the stream, and the "
              "operations after it, until its condition is met.",
      .sources = {reference("cuStreamBatchMemOp")})
{
    const auto check_waits = [](const StreamWaitCondition& condition, CUstreamBatchMemOpType type) {
        check_stream_waits(condition, [&](CUstream stream, CUdeviceptr address) {
            // Done too early, the write would end the wait.
            const auto write = type == CU_STREAM_MEM_OP_WAIT_VALUE_32
                                   ? CU_STREAM_MEM_OP_WRITE_VALUE_32
                                   : CU_STREAM_MEM_OP_WRITE_VALUE_64;
            CHECK_SUCCEEDS(queue_batch(
                stream, {wait_operation(address, condition.value, condition.flags, type),
                         write_operation(address, condition.met, write)}));
        });
    };
    const StreamWaitCondition equal{CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5};
    variant("32 bits", [&] { check_waits(equal, CU_STREAM_MEM_OP_WAIT_VALUE_32); });
    variant("64 bits", [&] { check_waits(in_upper_half(equal), CU_STREAM_MEM_OP_WAIT_VALUE_64); });
}

CLAIM("driver.stream-memory.batch-barrier",
      .says = "cuStreamBatchMemOp takes a memory barrier for the GPU or for the system between two "
              "writes.",
      .sources = {reference("cuStreamBatchMemOp"), reference_type("CUstreamMemoryBarrier_flags")})
{
    const auto check_with = [](unsigned scope) {
        const DeviceArray<std::uint32_t> memory(2);
        const CUdeviceptr address = driver_address(memory);
        CUstreamBatchMemOpParams barrier{.pad = {}};
        barrier.memoryBarrier = {CU_STREAM_MEM_OP_BARRIER, scope};
        CHECK_SUCCEEDS(queue_batch(
            nullptr, {write_operation(address, 1), barrier, write_operation(address + 4, 2)}));
        CHECK(memory.read() == Words{1, 2});
    };
    variant("the GPU", [&] { check_with(CU_STREAM_MEMORY_BARRIER_TYPE_GPU); });
    variant("the system", [&] { check_with(CU_STREAM_MEMORY_BARRIER_TYPE_SYS); });
}

CLAIM("driver.stream-memory.batch-size",
      .says = "cuStreamBatchMemOp does up to 255 operations, and refuses more.",
      .sources = {reference("cuStreamBatchMemOp")})
{
    const auto number_each = [](const DeviceArray<std::uint32_t>& memory) {
        MemoryOperations writes(memory.size());
        for (std::size_t index = 0; index < writes.size(); ++index) {
            writes[index] = write_operation(driver_address(memory.data() + index), index + 1);
        }
        const CUresult result = queue_batch(nullptr, writes);
        synchronize();
        return result;
    };
    variant("255", [&] {
        const DeviceArray<std::uint32_t> memory(255);
        CHECK_SUCCEEDS(number_each(memory));
        CHECK(memory.read() == ramp<std::uint32_t>(255));
    });
    for (const std::size_t count : {256U, 257U}) {
        variant(text(count),
                [&] { check_any_error(number_each(DeviceArray<std::uint32_t>(count))); });
    }
}

CLAIM("driver.stream-memory.batch-flags", .says = "cuStreamBatchMemOp refuses any flags but 0.",
      .sources = {reference("cuStreamBatchMemOp")})
{
    const DeviceValue<int> word;
    check_any_error(queue_batch(nullptr, {write_operation(driver_address(word), 7)}, 1));
    CHECK(word.read() == 0);
}
