#include "pages.hpp"

namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Takes an open file, and makes it as long as HostPages.
File sized_for_pages(std::FILE* opened)
{
    unsupported_unless(opened != nullptr, "a temporary file");
    File file{opened, [](std::FILE* stream) { return std::fclose(stream); }};
    REQUIRE(ftruncate(fileno(opened), static_cast<off_t>(HostPages::bytes())) == 0);
    return file;
}

} // namespace

CLAIM("pinned.register-any-kind-of-page",
      .says = "cudaHostRegister pins existing memory, be it anonymous, shared or from a file, and "
              "keeps its contents.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .remark = "The text excludes no kind of page. Linux may refuse to pin a shared mapping of a "
                "file on disk, so that is only observed.",
      .quick = true)
{
    const auto check_registers = [](HostPages pages) {
        pages.ints()[1] = 7;
        CHECK(pages.pin(cudaHostRegisterMapped) == cudaSuccess);
        check_pinned_and_mapped(pages.start());
        CHECK(pages.ints()[1] == 7);
    };
    variant("anonymous", [&] { check_registers(HostPages{}); });
    variant("shared", [&] { check_registers(HostPages{MAP_SHARED | MAP_ANONYMOUS}); });
    variant("a file in memory", [&] {
        const File file = sized_for_pages(fdopen(memfd_create("pages", MFD_CLOEXEC), "w+"));
        check_registers(HostPages{MAP_SHARED, fileno(file.get())});
    });
    variant("a temporary file", [&] {
        const File file = sized_for_pages(std::tmpfile());
        check_registers(HostPages{MAP_PRIVATE, fileno(file.get())});
        observe("mapped as shared", HostPages{MAP_SHARED, fileno(file.get())}.pin());
    });
}

CLAIM("pinned.register-only-the-range",
      .says = "cudaHostRegister pins the range that it is given, and not the pages around it.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    HostPages pages;
    MUST(pages.pin(pages.page(1), bytes_in_pages(2)));
    CHECK(memory_type_of(pages.at(bytes_in_pages(1) - 1)) == cudaMemoryTypeUnregistered);
    CHECK(memory_type_of(pages.page(1)) == cudaMemoryTypeHost);
    CHECK(memory_type_of(pages.at(bytes_in_pages(3) - 1)) == cudaMemoryTypeHost);
    CHECK(memory_type_of(pages.page(3)) == cudaMemoryTypeUnregistered);
    observe("0 bytes", pages.pin(pages.page(0), 0));
}

CLAIM("pinned.register-unaligned",
      .says = "cudaHostRegister takes a range that neither starts nor ends with a page.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .remark = "The text asks for no alignment.")
{
    HostPages pages;
    CHECK(pages.pin(pages.at(100), 41, cudaHostRegisterMapped) == cudaSuccess);
    check_pinned_and_mapped(pages.at(100));
    observe("the rest of the page", memory_type_of(pages.at(1000)));
    observe("registering another part of the page", pages.pin(pages.at(1000), 41));
}

CLAIM("pinned.register-populates",
      .says = "cudaHostRegister brings pages that were never touched into RAM.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    HostPages pages;
    unsupported_unless(absent_pages(pages.start(), HostPages::bytes()) > 0,
                       "a kernel that shows untouched pages as absent");
    MUST(pages.pin());
    CHECK(absent_pages(pages.start(), HostPages::bytes()) == 0);
}

CLAIM("pinned.register-lets-copies-run-behind",
      .says = "Copies treat registered memory as pinned, so cudaMemcpyAsync into it does not wait "
              "for the stream.",
      .sources = {reference("cudaHostRegister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    const DeviceArray<int> source(std::vector{7});
    HostPages pages;
    MUST(pages.pin());
    const Stream stream;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] {
        MUST(cudaMemcpyAsync(pages.start(), source, sizeof(int), cudaMemcpyDeviceToHost, stream));
    }) == Call::returns);
    synchronize();
    CHECK(*pages.ints() == 7);
}

CLAIM("pinned.register-twice",
      .says = "cudaHostRegister returns cudaErrorHostMemoryAlreadyRegistered for a range that is "
              "registered already.",
      .sources = {reference("cudaHostRegister"),
                  reference_type("cudaErrorHostMemoryAlreadyRegistered")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .remark = "For a range of which only a part is registered, the text implies it.")
{
    HostPages pages;
    MUST(pages.pin(pages.page(1), bytes_in_pages(2)));
    const auto check_refused = [&](std::size_t first, std::size_t count) {
        CHECK(pages.pin(pages.page(first), bytes_in_pages(count)) ==
              cudaErrorHostMemoryAlreadyRegistered);
    };
    variant("the same range", [&] { check_refused(1, 2); });
    variant("a part of it", [&] { check_refused(2, 1); });
    variant("across its start", [&] { check_refused(0, 2); });
    variant("across its end", [&] { check_refused(2, 2); });
    variant("around it", [&] { check_refused(0, 4); });
}

CLAIM("pinned.unregister-makes-pageable",
      .says = "cudaHostUnregister makes a range pageable again, with its contents, so that it can "
              "be registered anew.",
      .sources = {reference("cudaHostUnregister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    HostPages pages;
    *pages.ints() = 7;
    for (int round = 0; round < 3; ++round) {
        CHECK(pages.pin() == cudaSuccess);
        CHECK_SUCCEEDS(cudaHostUnregister(pages.start()));
        CHECK(memory_type_of(pages.start()) == cudaMemoryTypeUnregistered);
    }
    CHECK(*pages.ints() == 7);
}

CLAIM("pinned.unregister-one-of-two",
      .says = "cudaHostUnregister releases only the range that starts at its pointer, though "
              "another adjoins it.",
      .sources = {reference("cudaHostUnregister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    HostPages pages;
    MUST(pages.pin(pages.page(0), bytes_in_pages(2), cudaHostRegisterMapped));
    MUST(pages.pin(pages.page(2), bytes_in_pages(2), cudaHostRegisterMapped));
    MUST(cudaHostUnregister(pages.page(0)));
    CHECK(memory_type_of(pages.page(1)) == cudaMemoryTypeUnregistered);
    check_pinned_and_mapped(pages.page(2));
}

CLAIM("pinned.unregister-needs-the-start",
      .says = "cudaHostUnregister refuses any address in a registered range but its start.",
      .sources = {reference("cudaHostUnregister")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1})
{
    for (const std::size_t offset : {std::size_t{1}, bytes_in_pages(1)}) {
        variant(offset == 1 ? "the second byte" : "the second page", [&] {
            HostPages pages;
            MUST(pages.pin());
            check_any_error(cudaHostUnregister(pages.at(offset)));
            CHECK(memory_type_of(pages.start()) == cudaMemoryTypeHost);
        });
    }
}

CLAIM("pinned.unregister-unregistered",
      .says = "cudaHostUnregister returns cudaErrorHostMemoryNotRegistered for memory that is not "
              "registered.",
      .sources = {reference("cudaHostUnregister"),
                  reference_type("cudaErrorHostMemoryNotRegistered")},
      .needs = {attribute(cudaDevAttrHostRegisterSupported) == 1},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "For memory from cudaHostAlloc the error is "
                                "cudaErrorInvalidValue. The text leaves open whether such "
                                "memory counts as registered.",
                  .seen = {{"from cudaHostAlloc", "cudaErrorInvalidValue"}}}})
{
    const auto check_refused = [](void* memory) {
        CHECK_FAILS(cudaHostUnregister(memory), cudaErrorHostMemoryNotRegistered);
    };
    variant("never registered", [&] { check_refused(HostPages{}.start()); });
    variant("unregistered already", [&] {
        HostPages pages;
        MUST(pages.pin());
        MUST(cudaHostUnregister(pages.start()));
        check_refused(pages.start());
    });
    variant("from cudaHostAlloc", [&] { check_refused(PinnedArray<int>(1)); });
}
