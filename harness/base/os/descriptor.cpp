#include "base/os/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <system_error>

namespace cuconform::os {
namespace {

/// Renumbers both ends, so that giving a child descriptors 1 to 3 cannot overwrite either.
Connection adopt(const std::array<int, 2>& numbers)
{
    constexpr int lowest_private_number = 10;
    const Descriptor first{numbers[0]};
    const Descriptor second{numbers[1]};
    Connection ends{Descriptor{fcntl(first.number(), F_DUPFD_CLOEXEC, lowest_private_number)},
                    Descriptor{fcntl(second.number(), F_DUPFD_CLOEXEC, lowest_private_number)}};
    if (!ends.ours.is_open() || !ends.theirs.is_open()) {
        throw_errno("cannot duplicate a descriptor");
    }
    return ends;
}

} // namespace

void throw_errno(const std::string& doing)
{
    throw std::system_error{errno, std::generic_category(), doing};
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept
{
    close();
    number_ = std::exchange(other.number_, -1);
    return *this;
}

void Descriptor::close() noexcept
{
    if (is_open()) {
        ::close(std::exchange(number_, -1));
    }
}

void Descriptor::read_into(std::string& text)
{
    std::array<char, 65536> buffer; // NOLINT(*-member-init): read fills it
    const ssize_t count = read(number_, buffer.data(), buffer.size());
    if (count > 0) {
        text.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno == ECONNRESET) {
        close();
    } else if (errno != EINTR) {
        throw_errno("cannot read");
    }
}

void Descriptor::expect_input() const
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds{200};
    pollfd watched{number_, POLLIN, 0};
    while (poll(&watched, 1, 0) == 0 && std::chrono::steady_clock::now() < deadline) {
    }
}

void Descriptor::write_all(std::string_view text) const
{
    while (!text.empty()) {
        const ssize_t count = write(number_, text.data(), text.size());
        if (count >= 0) {
            text.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            throw_errno("cannot write");
        }
    }
}

Descriptor memory_file()
{
    Descriptor file{memfd_create("cuconform", MFD_CLOEXEC)};
    if (!file.is_open()) {
        throw_errno("cannot make a file in memory");
    }
    return file;
}

Connection connect()
{
    std::array<int, 2> numbers{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, numbers.data()) != 0) {
        throw_errno("cannot make a socket pair");
    }
    return adopt(numbers);
}

Connection pipe_from_child()
{
    std::array<int, 2> numbers{};
    if (pipe2(numbers.data(), O_CLOEXEC) != 0) {
        throw_errno("cannot make a pipe");
    }
    return adopt(numbers);
}

} // namespace cuconform::os
