#include "managed_spans.hpp"

namespace {

constexpr std::size_t attached_bytes = 8 * KiB;

OwnedDriverMemory allocate_managed(unsigned flags = CU_MEM_ATTACH_GLOBAL,
                                   std::size_t bytes = attached_bytes)
{
    OwnedDriverMemory memory;
    MUST(cuMemAllocManaged(memory.put(), bytes, flags));
    return memory;
}

/// The memory must be managed, and a kernel in the stream must see and change what the host wrote.
void check_both_sides_use(CUdeviceptr memory, CUstream stream)
{
    const cudaMemoryType type = memory_type_at(memory);
    CHECK(type == cudaMemoryTypeManaged);
    if (type == cudaMemoryTypeManaged) {
        *pointer_at(memory) = 4;
        appending(pointer_at(memory), 2).queue(stream);
        synchronize();
        CHECK(*pointer_at(memory) == 42);
    }
}

/// In a child, since the call can crash.
void check_child_cannot_attach(unsigned flags)
{
    const ChildRun run = run_in_child(
        one_queue(),
        [](unsigned given) {
            const ManagedArray<int> managed(1);
            const Stream stream;
            std::puts(
                text(cuStreamAttachMemAsync(stream, driver_address(managed), 0, given)).c_str());
        },
        flags);
    CHECK(run.ending == "exit 0");
    CHECK(run.lines != Lines{"CUDA_SUCCESS"});
}

} // namespace

CLAIM("driver.managed.alloc",
      .says = "cuMemAllocManaged gives memory that is aligned for any type, and that the host and "
              "kernels use by one pointer.",
      .sources = {reference("cuMemAllocManaged"), guide("Device Memory Accesses")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1},
      .remark = "The guide gives the figure: 256 bytes.")
{
    std::vector<OwnedDriverMemory> held; // so that each must fit beside the ones before it
    for (const std::size_t count : std::to_array<std::size_t>({1, 3, 65, 1025})) {
        variant(text(count * sizeof(int), " bytes"), [&] {
            const CUdeviceptr start =
                held.emplace_back(allocate_managed(CU_MEM_ATTACH_GLOBAL, count * sizeof(int)));
            CHECK(start % 256 == 0);
            check_both_sides_use(start + ((count - 1) * sizeof(int)), nullptr);
        });
    }
}

CLAIM("driver.managed.alloc-of-nothing",
      .says = "cuMemAllocManaged returns CUDA_ERROR_INVALID_VALUE for a size of 0.",
      .sources = {reference("cuMemAllocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    OwnedDriverMemory memory;
    CHECK_FAILS(cuMemAllocManaged(memory.put(), 0, CU_MEM_ATTACH_GLOBAL), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.managed.alloc-flags",
      .says = "cuMemAllocManaged refuses any flags but CU_MEM_ATTACH_GLOBAL or CU_MEM_ATTACH_HOST.",
      .sources = {reference("cuMemAllocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const auto check_refused = [](unsigned flags) {
        OwnedDriverMemory memory;
        check_any_error(cuMemAllocManaged(memory.put(), 4, flags));
    };
    variant("none", [&] { check_refused(0); });
    variant("both", [&] { check_refused(CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST); });
    variant("CU_MEM_ATTACH_SINGLE", [&] { check_refused(CU_MEM_ATTACH_SINGLE); });
}

CLAIM("driver.managed.alloc-unsupported",
      .says =
          "cuMemAllocManaged returns CUDA_ERROR_NOT_SUPPORTED on a device without managed memory.",
      .sources = {reference("cuMemAllocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 0})
{
    OwnedDriverMemory memory;
    CHECK_FAILS(cuMemAllocManaged(memory.put(), 4, CU_MEM_ATTACH_GLOBAL), CUDA_ERROR_NOT_SUPPORTED);
}

CLAIM("driver.managed.alloc-attached-to-host",
      .says = "What cuMemAllocManaged attaches to the host is open to kernels once it is attached "
              "globally, or at once on a device with concurrent managed access.",
      .sources = {reference("cuMemAllocManaged")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const Stream stream;
    const OwnedDriverMemory memory = allocate_managed(CU_MEM_ATTACH_HOST);
    if (device_attribute(cudaDevAttrConcurrentManagedAccess) == 1) {
        variant("at once", [&] { check_both_sides_use(memory, stream); });
    }
    variant("attached", [&] {
        CHECK_SUCCEEDS(cuStreamAttachMemAsync(stream, memory, 0, CU_MEM_ATTACH_GLOBAL));
        synchronize();
        check_both_sides_use(memory, stream);
    });
}

CLAIM("driver.managed.valid-on-every-gpu",
      .says = "A pointer from cuMemAllocManaged is valid on another GPU that has managed memory.",
      .sources = {reference("cuMemAllocManaged")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2, attribute(cudaDevAttrManagedMemory) == 1}, .variables = one_queue(),
      .thorough = true)
{
    open_second_gpu();
    unsupported_unless(
        OUTPUT_OF(int, cuDeviceGetAttribute(&out, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1)) == 1,
        "managed memory on the second GPU");
    synchronize(); // makes the first GPU's context current
    const OwnedDriverMemory memory = allocate_managed();
    const OnSecondGpu current;
    check_both_sides_use(memory, nullptr);
}

CLAIM("driver.managed.attach-is-asynchronous",
      .says = "With each of its flags, cuStreamAttachMemAsync does not wait for the earlier work "
              "of its stream.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const auto check_returns = [](unsigned flags) {
        const OwnedDriverMemory memory = allocate_managed();
        const Stream stream;
        const Gate gate{stream};
        CHECK(gate.while_closed([&] { MUST(cuStreamAttachMemAsync(stream, memory, 0, flags)); }) ==
              Call::returns);
        synchronize();
    };
    variant("to the stream", [&] { check_returns(CU_MEM_ATTACH_SINGLE); });
    variant("to the host", [&] { check_returns(CU_MEM_ATTACH_HOST); });
    variant("globally", [&] { check_returns(CU_MEM_ATTACH_GLOBAL); });
}

CLAIM("driver.managed.attach-single-frees-the-host",
      .says = "The host may use memory that cuStreamAttachMemAsync gave to one stream once that "
              "stream is idle, though another is busy.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const OwnedDriverMemory memory = allocate_managed();
    const Stream own;
    const Stream other;
    const auto use_from_both_sides = [&](int value) {
        MUST(cuStreamAttachMemAsync(own, memory, 0, CU_MEM_ATTACH_SINGLE));
        storing(pointer_at(memory), value).queue(own);
        MUST(cuStreamSynchronize(own));
        CHECK(*pointer_at(memory) == value);
    };
    use_from_both_sides(1); // so that nothing is done for the first time behind the gate
    const Gate gate{other};
    CHECK(gate.while_closed([&] { use_from_both_sides(2); }) == Call::returns);
    synchronize();
}

CLAIM("driver.managed.attach-whole-allocation",
      .says =
          "cuStreamAttachMemAsync takes a length of 0 or the whole allocation, and refuses a part.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const OwnedDriverMemory memory = allocate_managed();
    const Stream stream;
    const auto attach = [&](std::size_t offset, std::size_t length) {
        return cuStreamAttachMemAsync(stream, memory + offset, length, CU_MEM_ATTACH_SINGLE);
    };
    constexpr std::size_t half = attached_bytes / 2;
    variant("length 0", [&] { CHECK_SUCCEEDS(attach(0, 0)); });
    variant("all of it", [&] { CHECK_SUCCEEDS(attach(0, attached_bytes)); });
    variant("the first half", [&] { check_any_error(attach(0, half)); });
    variant("the second half", [&] { check_any_error(attach(half, half)); });
    synchronize();
}

CLAIM("driver.managed.attach-single-needs-a-stream",
      .says = "cuStreamAttachMemAsync refuses to attach memory to the null stream alone, though "
              "that stream can attach it globally.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const OwnedDriverMemory memory = allocate_managed();
    check_any_error(cuStreamAttachMemAsync(nullptr, memory, 0, CU_MEM_ATTACH_SINGLE));
    CHECK_SUCCEEDS(cuStreamAttachMemAsync(nullptr, memory, 0, CU_MEM_ATTACH_GLOBAL));
    synchronize();
}

CLAIM("driver.managed.attach-flags",
      .says = "cuStreamAttachMemAsync returns an error unless it is given exactly one of its three "
              "flags.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1, attribute(cudaDevAttrComputeMode) == 0},
      .remark = "The text demands one of the three, and only implies an error for the rest.",
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "attach-without-flags",
                  .correction = "With flags of 0 the process dies of SIGSEGV.",
                  .seen = {{"no flag", "SIGSEGV"}}}},
      .thorough = true)
{
    variant("no flag", [] { check_child_cannot_attach(0); });
    variant("two flags",
            [] { check_child_cannot_attach(CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST); });
}

CLAIM("driver.managed.attach-other-memory",
      .says = "cuStreamAttachMemAsync refuses device memory, and pageable memory that the device "
              "cannot reach.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const Stream stream;
    with_each_unmanaged_span([&](DriverSpan span) {
        check_any_error(
            cuStreamAttachMemAsync(stream, span.start, span.bytes, CU_MEM_ATTACH_SINGLE));
    });
}

CLAIM("driver.managed.attach-pageable-memory",
      .says = "Where the device can reach pageable memory, cuStreamAttachMemAsync takes it, but "
              "only with a length.",
      .sources = {reference("cuStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrPageableMemoryAccess) == 1})
{
    const PagesToRegister pages;
    const CUdeviceptr start = driver_address(pages.ints());
    const Stream stream;
    CHECK_SUCCEEDS(
        cuStreamAttachMemAsync(stream, start, PagesToRegister::bytes(), CU_MEM_ATTACH_SINGLE));
    check_any_error(cuStreamAttachMemAsync(stream, start, 0, CU_MEM_ATTACH_SINGLE));
    synchronize();
}
