#include "pages.hpp"

#include <fcntl.h>
#include <sys/socket.h>

namespace {

/// Sends the first half of the memory through `ends`, and receives it into the second.
void check_carries(std::array<int, 2> ends, char* memory)
{
    constexpr ssize_t half = 4096;
    const Finally close_both{[&] { std::ranges::for_each(ends, close); }};
    std::fill_n(memory, half, 'x');
    std::fill_n(memory + half, half, '-');
    CHECK(write(ends[1], memory, half) == half);
    lseek(ends[0], 0, SEEK_SET);         // only a file has a position
    fcntl(ends[0], F_SETFL, O_NONBLOCK); // NOLINT(*-vararg)
    CHECK(read(ends[0], memory + half, CONTROL(half, half - 1)) == half);
    CHECK(std::count(memory, memory + (2 * half), 'x') == 2 * half);
}

void check_system_calls(void* memory)
{
    std::array<int, 2> ends{};
    variant("a pipe", [&] {
        REQUIRE(pipe(ends.data()) == 0);
        check_carries(ends, static_cast<char*>(memory));
    });
    variant("a socket", [&] {
        REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
        check_carries(ends, static_cast<char*>(memory));
    });
    variant("a file", [&] {
        const ScratchFolder folder;
        const int file =
            open((folder.path() + "/data").c_str(), O_RDWR | O_CREAT, 0600); // NOLINT(*-vararg)
        REQUIRE(file >= 0);
        check_carries({file, dup(file)}, static_cast<char*>(memory));
    });
}

} // namespace

CLAIM("pinned.works-in-system-calls",
      .says = "System calls read and write pinned memory as they do any other.",
      .sources = {observed("Data loaders read files and sockets straight into pinned buffers.")})
{
    for (const auto& [name, flags] : {std::pair{"allocated", cudaHostAllocDefault},
                                      {"write-combined", cudaHostAllocWriteCombined}}) {
        const PinnedArray<char> memory(8192, static_cast<unsigned>(flags));
        variant(name, [&] { check_system_calls(memory.data()); });
    }
    variant("registered", [] {
        unsupported_unless(device_attribute(cudaDevAttrHostRegisterSupported) == 1,
                           "a GPU that can use registered memory");
        HostPages pages;
        MUST(pages.pin());
        check_system_calls(pages.start());
    });
}
