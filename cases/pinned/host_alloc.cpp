#include "pages.hpp"

namespace {

struct NamedFlags {
    const char* name;
    unsigned flags;
};

constexpr auto single_flags =
    std::to_array<NamedFlags>({{"portable", cudaHostAllocPortable},
                               {"mapped", cudaHostAllocMapped},
                               {"write-combined", cudaHostAllocWriteCombined}});

constexpr const char* fresh_process_remark =
    "Whether cudaHostAllocPortable is reported depends on the other pinned allocations of the "
    "process, so the claim gets a fresh one.";

OwnedPinnedMemory allocated_with(unsigned flags)
{
    OwnedPinnedMemory memory;
    MUST(cudaHostAlloc(memory.put(), 1024, flags));
    return memory;
}

unsigned flags_of(void* memory)
{
    unsigned flags = 0;
    CHECK_SUCCEEDS(cudaHostGetFlags(&flags, memory));
    return flags;
}

} // namespace

CLAIM("pinned.flags-read-back",
      .says = "cudaHostGetFlags reports each flag that was given to cudaHostAlloc.",
      .sources = {reference("cudaHostAlloc"), reference("cudaHostGetFlags")},
      .kind = Kind::own_process, .variables = one_queue(), .remark = fresh_process_remark,
      .errata = {{.when = {attribute(cudaDevAttrUnifiedAddressing) == 1},
                  .kind = ErratumKind::fault,
                  .correction =
                      "cudaHostGetFlags can leave out cudaHostAllocPortable. A small allocation "
                      "reports that flag as an earlier one that is still alive does, so beside "
                      "memory without the flag it is missing, though it was given.",
                  .seen = {{"portable, beside memory that is not", "0"}}}},
      .shares_gpu = true)
{
    const auto check_reported = [](unsigned flags) {
        CHECK((flags_of(allocated_with(flags)) & flags) == flags);
    };
    for (const NamedFlags& given : single_flags) {
        variant(given.name, [&] { check_reported(given.flags); });
    }
    variant("portable, beside memory that is not", [&] {
        const OwnedPinnedMemory earlier = allocated_with(cudaHostAllocDefault);
        check_reported(cudaHostAllocPortable);
    });
}

CLAIM("pinned.flags-only-those-given",
      .says = "cudaHostGetFlags reports no flag that was not given to cudaHostAlloc.",
      .sources = {reference("cudaHostGetFlags")}, .kind = Kind::own_process,
      .variables = one_queue(), .remark = fresh_process_remark,
      .errata = {{.when = {attribute(cudaDevAttrUnifiedAddressing) == 1},
                  .kind = ErratumKind::documentation,
                  .cause = "mapped-flag-added",
                  .correction = "With unified addressing it reports cudaHostAllocMapped for every "
                                "allocation, whether or not that flag was given.",
                  .seen = {{"no flags", "2"}, {"portable", "2"}, {"write-combined", "2"}}}},
      .shares_gpu = true)
{
    variant("no flags", [] { CHECK(flags_of(allocated_with(cudaHostAllocDefault)) == 0); });
    for (const NamedFlags& given : single_flags) {
        variant(given.name,
                [&] { CHECK((flags_of(allocated_with(given.flags)) & ~given.flags) == 0); });
    }
}

CLAIM("pinned.flags-combine",
      .says = "The flags of cudaHostAlloc can be combined freely, and each keeps its effect.",
      .sources = {reference("cudaHostAlloc")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1}, .variables = one_queue(),
      .remark = fresh_process_remark, .shares_gpu = true)
{
    const auto check_combination = [](unsigned flags) {
        const OwnedPinnedMemory memory = allocated_with(flags);
        CHECK((flags_of(memory) & flags) == flags);
        if ((flags & cudaHostAllocMapped) != 0) {
            check_pinned_and_mapped(memory);
        }
    };
    constexpr unsigned all =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    variant("all three", [&] { check_combination(all); });
    for (const NamedFlags& left_out : single_flags) {
        variant(text("all but ", left_out.name), [&] { check_combination(all & ~left_out.flags); });
    }
}

CLAIM("pinned.unknown-flag",
      .says = "cudaHostAlloc returns cudaErrorInvalidValue for a flag that it does not define.",
      .sources = {reference("cudaHostAlloc")},
      .remark = "The text lists the flags and the error, and only implies the link.")
{
    OwnedPinnedMemory memory;
    CHECK_FAILS(cudaHostAlloc(memory.put(), 1024, 1U << 20U), cudaErrorInvalidValue);
}

CLAIM("pinned.flags-inside-an-allocation",
      .says = "cudaHostGetFlags answers for any address inside an allocation.",
      .sources = {reference("cudaHostGetFlags")})
{
    const PinnedArray<char> memory(1024, cudaHostAllocWriteCombined);
    CHECK((flags_of(memory + 1023) & cudaHostAllocWriteCombined) == cudaHostAllocWriteCombined);
}

CLAIM("pinned.flags-of-other-memory",
      .says = "cudaHostGetFlags fails for memory that did not come from cudaHostAlloc.",
      .sources = {reference("cudaHostGetFlags")},
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "flags-of-registered-memory",
                  .correction = "It also succeeds for memory from cudaHostRegister, so it "
                                "cannot tell which of cudaFreeHost and cudaHostUnregister a "
                                "pointer needs.",
                  .seen = {{"registered", "cudaSuccess"}}}})
{
    const auto check_fails = [](void* memory) {
        unsigned flags = 0;
        check_any_error(cudaHostGetFlags(&flags, memory));
    };
    variant("pageable", [&] { check_fails(HostPages{}.start()); });
    variant("device", [&] { check_fails(DeviceArray<int>(1)); });
    variant("registered", [&] {
        unsupported_unless(device_attribute(cudaDevAttrHostRegisterSupported) == 1,
                           "host registration");
        HostPages pages;
        MUST(pages.pin());
        check_fails(pages.start());
    });
}

CLAIM("pinned.malloc-host-reaches-the-device",
      .says = "A kernel can use memory from cudaMallocHost, up to its last byte.",
      .sources = {reference("cudaMallocHost")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    for (const std::size_t count : {std::size_t{1}, std::size_t{100'001}}) {
        variant(text(count * sizeof(int), " bytes"), [&] {
            OwnedPinnedMemory memory;
            MUST(cudaMallocHost(memory.put(), count * sizeof(int)));
            check_pinned_and_mapped(static_cast<int*>(memory.get()) + count - 1);
        });
    }

    OwnedPinnedMemory empty;
    observe("result for 0 bytes", cleared(cudaMallocHost(empty.put(), 0)));
    observe("pointer for 0 bytes", empty.get());
}

CLAIM("pinned.allocate-and-free-loop",
      .says = "cudaFreeHost releases what cudaHostAlloc gave, round after round.",
      .sources = {reference("cudaFreeHost"), reference("cudaHostAlloc")})
{
    const PinnedArray<char> neighbour(1); // the driver keeps its block, so the rounds are quick
    int still_pinned = 0;
    for (int round = 0; round < 200; ++round) {
        void* const memory = allocated_with(cudaHostAllocDefault).release();
        MUST(cudaFreeHost(memory));
        still_pinned += memory_type_of(memory) == cudaMemoryTypeUnregistered ? 0 : 1;
    }
    CHECK(still_pinned == 0);
    observe("cudaFreeHost of null", cleared(cudaFreeHost(nullptr)));
}

CLAIM("pinned.free-host-needs-an-allocation",
      .says =
          "cudaFreeHost returns cudaErrorInvalidValue for a pointer that neither cudaMallocHost "
          "nor cudaHostAlloc returned.",
      .sources = {reference("cudaFreeHost")},
      .remark = "The text states the rule and lists the error, and only implies the link.")
{
    const auto check_refused = [](void* memory) {
        CHECK_FAILS(cudaFreeHost(memory), cudaErrorInvalidValue);
    };
    variant("pageable", [&] { check_refused(HostPages{}.start()); });
    variant("the middle of an allocation", [&] {
        void* const memory = allocated_with(cudaHostAllocDefault).release();
        const Finally release{[&] { cleared(cudaFreeHost(memory)); }};
        check_refused(static_cast<char*>(memory) + 512);
    });
    variant("device", [&] {
        void* memory = nullptr;
        MUST(cudaMalloc(&memory, 1024));
        const Finally release{[&] { cleared(cudaFree(memory)); }};
        check_refused(memory);
    });
}

CLAIM("pinned.device-pointer-inside-a-buffer",
      .says = "For an address inside a mapped buffer, cudaHostGetDevicePointer leads to that same "
              "place.",
      .sources = {reference("cudaHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1},
      .remark = "The text speaks of the buffer as a whole, and only implies this.")
{
    const PinnedArray<int> mapped(2000, cudaHostAllocMapped);
    check_pinned_and_mapped(mapped + 1999);
    CHECK(mapped[0] == 0);
}

CLAIM("pinned.device-pointer-flags",
      .says = "cudaHostGetDevicePointer returns cudaErrorInvalidValue unless its flags are 0.",
      .sources = {reference("cudaHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1})
{
    const OwnedPinnedMemory mapped = allocated_with(cudaHostAllocMapped);
    void* on_device = nullptr;
    CHECK_FAILS(cudaHostGetDevicePointer(&on_device, mapped.get(), 1), cudaErrorInvalidValue);
}

CLAIM("pinned.device-pointer-needs-pinned-memory",
      .says = "cudaHostGetDevicePointer returns cudaErrorInvalidValue for memory that is "
              "not pinned.",
      .sources = {reference("cudaHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrPageableMemoryAccess) == 0},
      .remark = "The text defines the call for pinned memory and lists the error, and only implies "
                "the link.")
{
    const HostPages pageable;
    void* on_device = nullptr;
    CHECK_FAILS(cudaHostGetDevicePointer(&on_device, pageable.start(), 0), cudaErrorInvalidValue);
}
