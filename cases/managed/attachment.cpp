#include "ranges.hpp"

namespace {

cudaError_t attach(cudaStream_t stream, void* memory, std::size_t length,
                   unsigned flags = cudaMemAttachSingle)
{
    return cleared(cudaStreamAttachMemAsync(stream, memory, length, flags));
}

/// In a child, since the call can crash.
void check_attach_refused(unsigned flags)
{
    const ChildRun run = run_in_child(
        [](unsigned given) {
            const ManagedArray<int> managed(1);
            const Stream stream;
            std::puts(cudaGetErrorName(attach(stream, managed, 0, given)));
        },
        flags);
    CHECK(run.ending == "exit 0");
    CHECK(run.lines != Lines{"cudaSuccess"});
}

} // namespace

CLAIM("managed.attach-is-asynchronous",
      .says = "cudaStreamAttachMemAsync does not wait for the earlier work of its stream.",
      .sources = {reference("cudaStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const ManagedArray<int> managed(1);
    const Stream stream;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(attach(stream, managed, 0)); }) == Call::returns);
    synchronize();
}

CLAIM("managed.attach-single-frees-the-host",
      .says = "The host may use memory that is attached to one stream once that stream is idle, "
              "though another is busy.",
      .sources = {reference("cudaStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const ManagedArray<int> managed(1);
    const Stream own;
    const Stream other;
    const auto use_from_both_sides = [&](int value) {
        MUST(attach(own, managed, 0));
        storing(managed, value).queue(own);
        MUST(cudaStreamSynchronize(own));
        CHECK(managed[0] == value);
    };
    use_from_both_sides(1); // so that nothing is done for the first time behind the gate
    const Gate gate{other};
    CHECK(gate.while_closed([&] { use_from_both_sides(2); }) == Call::returns);
    synchronize();
}

CLAIM("managed.attach-whole-allocation",
      .says = "cudaStreamAttachMemAsync takes a length of 0 or the whole allocation, and returns "
              "cudaErrorInvalidValue for a part.",
      .sources = {reference("cudaStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const ManagedArray<char> managed(8192);
    const Stream stream;
    variant("length 0", [&] { CHECK(attach(stream, managed, 0) == cudaSuccess); });
    variant("all of it", [&] { CHECK(attach(stream, managed, 8192) == cudaSuccess); });
    variant("the first half",
            [&] { CHECK(attach(stream, managed, 4096) == cudaErrorInvalidValue); });
    variant("the second half",
            [&] { CHECK(attach(stream, managed + 4096, 4096) == cudaErrorInvalidValue); });
    synchronize();
}

CLAIM("managed.attach-flags",
      .says = "cudaStreamAttachMemAsync takes exactly one of its three flags, and else returns an "
              "error.",
      .sources = {reference("cudaStreamAttachMemAsync")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrManagedMemory) == 1}, .variables = one_queue(),
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "attach-without-flags",
                  .correction = "The text demands one of the three, and only implies an error for "
                                "the rest. With flags of 0 the process dies of SIGSEGV.",
                  .seen = {{"no flag", "SIGSEGV"}}}},
      .shares_gpu = true)
{
    // The children come first: in exclusive mode a context here would shut them out.
    variant("no flag", [] { check_attach_refused(0); });
    variant("two flags", [] { check_attach_refused(cudaMemAttachGlobal | cudaMemAttachHost); });
    variant("each flag", [] {
        const ManagedArray<int> managed(1);
        const Stream stream;
        CHECK(attach(stream, managed, 0, cudaMemAttachGlobal) == cudaSuccess);
        CHECK(attach(stream, managed, 0, cudaMemAttachHost) == cudaSuccess);
        CHECK(attach(stream, managed, 0, cudaMemAttachSingle) == cudaSuccess);
        synchronize();
    });
}

CLAIM("managed.attach-single-needs-a-stream",
      .says =
          "Memory cannot be attached to the null stream alone, though that stream can attach it "
          "globally.",
      .sources = {reference("cudaStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const ManagedArray<int> managed(1);
    check_any_error(attach(nullptr, managed, 0, cudaMemAttachSingle));
    CHECK(attach(nullptr, managed, 0, cudaMemAttachGlobal) == cudaSuccess);
    synchronize();
}

CLAIM("managed.attach-other-memory",
      .says = "cudaStreamAttachMemAsync returns cudaErrorInvalidValue for device memory, and for "
              "pageable memory that the device cannot reach.",
      .sources = {reference("cudaStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrManagedMemory) == 1})
{
    const Stream stream;
    with_each_unmanaged_range([&](ManagedRange range) {
        CHECK(attach(stream, range.data(), range.size()) == cudaErrorInvalidValue);
    });
}

CLAIM("managed.attach-pageable-memory",
      .says = "Where the device can reach pageable memory, it can be attached, but only with a "
              "length.",
      .sources = {reference("cudaStreamAttachMemAsync")},
      .needs = {attribute(cudaDevAttrPageableMemoryAccess) == 1})
{
    std::vector<char> pageable(4096);
    const Stream stream;
    CHECK(attach(stream, pageable.data(), pageable.size()) == cudaSuccess);
    CHECK(attach(stream, pageable.data(), 0) == cudaErrorInvalidValue);
    synchronize();
}
