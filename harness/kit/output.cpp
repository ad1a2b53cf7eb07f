#include "kit/output.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/lines.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <thread>

namespace cuconform::kit {
namespace {

class StdoutRedirection {
public:
    explicit StdoutRedirection(const os::Descriptor& target)
    {
        std::fflush(stdout);
        if (!original_.is_open() || dup2(target.number(), STDOUT_FILENO) < 0) {
            os::throw_errno("cannot capture stdout");
        }
    }
    StdoutRedirection(const StdoutRedirection&) = delete;
    StdoutRedirection& operator=(const StdoutRedirection&) = delete;
    StdoutRedirection(StdoutRedirection&&) = delete;
    StdoutRedirection& operator=(StdoutRedirection&&) = delete;

    ~StdoutRedirection()
    {
        std::fflush(stdout);
        dup2(original_.number(), STDOUT_FILENO);
    }

private:
    os::Descriptor original_{dup(STDOUT_FILENO)};
};

} // namespace

Lines lines_of(const std::string& text)
{
    return os::lines_of(text);
}

Lines printed_by(const std::function<void()>& work)
{
    const os::Descriptor capture = os::memory_file();
    const StdoutRedirection redirection{capture};
    work();
    return printed_so_far();
}

Lines printed_so_far()
{
    std::fflush(stdout);
    std::string text(
        static_cast<std::size_t>(std::max<off_t>(lseek(STDOUT_FILENO, 0, SEEK_CUR), 0)), ' ');
    if (pread(STDOUT_FILENO, text.data(), text.size(), 0) != std::ssize(text)) {
        os::throw_errno("cannot read stdout back outside printed_by");
    }
    return lines_of(text);
}

void sleep_for(std::chrono::microseconds duration)
{
    std::this_thread::sleep_for(duration);
}

bool eventually(const std::function<bool()>& has_happened, std::chrono::microseconds patience)
{
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!has_happened()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return has_happened();
        }
        sleep_for(std::chrono::microseconds{50});
    }
    return true;
}

} // namespace cuconform::kit
