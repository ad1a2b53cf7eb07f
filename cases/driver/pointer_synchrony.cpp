#include "memory_samples.hpp"

namespace {

constexpr auto sync_memops = CU_POINTER_ATTRIBUTE_SYNC_MEMOPS;

CUresult set_sync_memops(CUdeviceptr address, unsigned value)
{
    return cuPointerSetAttribute(&value, sync_memops, address);
}

/// Large enough to share no block with other allocations, so that a setting ends with it.
OwnedDriverMemory whole_block()
{
    OwnedDriverMemory memory;
    MUST(cuMemAlloc(memory.put(), 2 * MiB));
    return memory;
}

} // namespace

CLAIM("driver.pointer.sync-memops-reads-back",
      .says = "cuPointerSetAttribute sets and unsets CU_POINTER_ATTRIBUTE_SYNC_MEMOPS on memory "
              "from any of CUDA's allocators.",
      .sources = {reference("cuPointerSetAttribute"), reference("cuPointerGetAttribute")},
      .errata = {
          {.kind = ErratumKind::implied,
           .correction = "For memory from cuMemMap the call fails with CUDA_ERROR_NOT_SUPPORTED, "
                         "which it does not list. The reference names no exception.",
           .seen = {{"virtual", "CUDA_ERROR_NOT_SUPPORTED"}}}})
{
    constexpr std::array allocated{SampleKind::device, SampleKind::pinned, SampleKind::managed,
                                   SampleKind::pooled, SampleKind::mapped};
    with_samples_of(allocated, [](const MemorySample& sample) {
        const auto at_first = static_cast<unsigned>(pointer_attribute(sample.start(), sync_memops));
        observe("at first", at_first);
        const Finally restore{[&] { set_sync_memops(sample.start(), at_first == 1 ? 1 : 0); }};
        for (const unsigned value : {1U, 0U}) {
            const CUresult result = set_sync_memops(sample.start(), value);
            CHECK(result == CUDA_SUCCESS);
            if (result != CUDA_SUCCESS) {
                return;
            }
            CHECK(pointer_attribute(sample.start(), sync_memops) == value);
        }
    });
}

CLAIM("driver.pointer.sync-memops-covers-one-allocation",
      .says = "cuPointerSetAttribute changes the whole allocation into which its pointer leads, "
              "and no other.",
      .sources = {reference("cuPointerSetAttribute")},
      .remark = "The text speaks of a region, which is read as the allocation.")
{
    const MemorySample memory{SampleKind::device};
    const MemorySample neighbour{SampleKind::device};
    const auto before = pointer_attribute(neighbour.start(), sync_memops);
    const Finally restore{[&] { set_sync_memops(memory.start(), 0); }};
    CHECK_SUCCEEDS(set_sync_memops(memory.start() + 100, 1));
    CHECK(pointer_attribute(memory.start(), sync_memops) == 1);
    CHECK(pointer_attribute(memory.last(), sync_memops) == 1);
    CHECK(pointer_attribute(neighbour.start(), sync_memops) == before);
}

CLAIM("driver.pointer.sync-memops-makes-calls-wait",
      .says = "Once cuPointerSetAttribute has set CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, a memset or a "
              "copy on the device waits until it is done.",
      .sources = {reference("cuPointerSetAttribute"),
                  reference_section("API synchronization behavior")})
{
    const OwnedDriverMemory memory = whole_block();
    MUST(set_sync_memops(memory, 1));
    const auto check_waits = [](const std::function<void()>& call) {
        call(); // the first use may load a kernel
        const Gate gate;
        CHECK(gate.while_closed(call, little_patience) == Call::blocks);
        synchronize();
    };
    variant("a memset", [&] { check_waits([&] { MUST(cuMemsetD32(memory, 7, 1)); }); });
    variant("a copy", [&] { check_waits([&] { MUST(cuMemcpyDtoD(memory, memory + KiB, 4)); }); });
}

CLAIM("driver.pointer.sync-memops-spares-async-calls",
      .says = "A memset with Async in its name still returns at once after cuPointerSetAttribute "
              "has set CU_POINTER_ATTRIBUTE_SYNC_MEMOPS.",
      .sources = {reference("cuPointerSetAttribute")},
      .remark = "The text confines the attribute to synchronous operations.")
{
    const OwnedDriverMemory memory = whole_block();
    MUST(set_sync_memops(memory, 1));
    CHECK(pointer_attribute(memory, sync_memops) == 1);
    const Stream stream;
    const auto set = [&] { MUST(cuMemsetD32Async(memory, 7, 1, stream)); };
    set(); // the first use may load a kernel
    const Gate gate{stream};
    CHECK(gate.while_closed(set) == Call::returns);
    synchronize();
}

CLAIM("driver.pointer.setting-waits-for-pending-calls",
      .says = "When it sets CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, cuPointerSetAttribute waits for a "
              "synchronous memset of that memory that is still pending.",
      .sources = {reference("cuPointerSetAttribute")})
{
    const OwnedDriverMemory memory = whole_block();
    MUST(cuMemsetD32(memory, 0, 1)); // the first use may load a kernel
    const Gate gate;
    MUST(cuMemsetD32(memory, 7, 1));
    CHECK(gate.while_closed([&] { MUST(set_sync_memops(memory, 1)); }, little_patience) ==
          Call::blocks);
    synchronize();
}

CLAIM(
    "driver.pointer.set-refuses",
    .says =
        "cuPointerSetAttribute refuses any other attribute, and memory that CUDA did not allocate.",
    .sources = {reference("cuPointerSetAttribute")})
{
    const MemorySample memory{SampleKind::device};
    const std::uint64_t one = 1;
    for (const auto which : {CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_BUFFER_ID}) {
        variant(text(which),
                [&] { check_any_error(cuPointerSetAttribute(&one, which, memory.start())); });
    }
    variant("pageable memory",
            [] { check_any_error(set_sync_memops(driver_address(PagesToRegister{}.ints()), 1)); });
}

CLAIM("driver.pointer.p2p-tokens",
      .says = "cuPointerGetAttribute gives tokens for memory from cuMemAlloc, and thereby sets "
              "CU_POINTER_ATTRIBUTE_SYNC_MEMOPS on it.",
      .sources = {reference("cuPointerGetAttribute")},
      .needs = {attribute(cudaDevAttrGPUDirectRDMASupported) == 1})
{
    const OwnedDriverMemory memory = whole_block();
    MUST(set_sync_memops(memory, 0));
    PointerAnswer tokens;
    CHECK_SUCCEEDS(cuPointerGetAttribute(tokens.room(), CU_POINTER_ATTRIBUTE_P2P_TOKENS, memory));
    const bool fills_its_struct = tokens.width() > sizeof(unsigned long long) &&
                                  tokens.width() <= sizeof(CUDA_POINTER_ATTRIBUTE_P2P_TOKENS);
    CHECK(fills_its_struct);
    CHECK(pointer_attribute(memory, sync_memops) == 1);
}

CLAIM("driver.pointer.p2p-tokens-need-device-memory",
      .says = "cuPointerGetAttribute gives no tokens for pinned or pageable memory.",
      .sources = {reference("cuPointerGetAttribute")})
{
    const auto check_refused = [](CUdeviceptr address) {
        check_any_error(result_of_pointer_query(address, CU_POINTER_ATTRIBUTE_P2P_TOKENS));
    };
    variant("pinned", [&] { check_refused(MemorySample{SampleKind::pinned}.start()); });
    variant("pageable", [&] { check_refused(driver_address(PagesToRegister{}.ints())); });
}
