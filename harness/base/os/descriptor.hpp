#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace cuconform::os {

/// Throws std::system_error for errno.
[[noreturn]] void throw_errno(const std::string& doing);

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    /// -1 once closed, which poll ignores.
    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    void close() noexcept;

    /// Appends what one read gives, and closes the descriptor at the end of its input.
    void read_into(std::string& text);

    /// Spins for a moment, until there is something to read. A reply that comes so soon would take
    /// longer to wake a sleeping core, above all in a virtual machine.
    void expect_input() const;
    void write_all(std::string_view text) const;

private:
    int number_ = -1;
};

/// A file with no name, in memory.
Descriptor memory_file();

/// Two connected sockets, closed on exec and numbered above any that a child is handed.
struct Connection {
    Descriptor ours;
    Descriptor theirs;
};

Connection connect();

/// Like connect, but a pipe that `theirs` writes to: programs expect one as their stdout.
Connection pipe_from_child();

} // namespace cuconform::os
