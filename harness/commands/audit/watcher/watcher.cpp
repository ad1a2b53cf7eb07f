// Linked into a page's program by `audit --run`. It reports on stderr, to audit/watch.cpp.

#include "watch.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

namespace cuconform_watch {
namespace {

unsigned long load_address = 0;
std::array<char, 1U << 16U> spare_stack; // for a crash that overflows the program's own

void report_crash(int signal)
{
    constexpr int own_frames = 2; // this one, and the kernel's trampoline
    std::array<void*, 32> frames{};
    const int count = backtrace(frames.data(), static_cast<int>(frames.size()));
    for (int at = own_frames; at < count; ++at) {
        // All but the first are return addresses, which may lie in the line after the call.
        const auto address = reinterpret_cast<unsigned long>(frames[static_cast<unsigned>(at)]);
        dprintf(STDERR_FILENO, "@cuconform frame %#lx\n",
                address - load_address - (at > own_frames ? 1 : 0));
    }
    std::raise(signal);
}

// Done here, since it then holds under compute-sanitizer too and takes no shell.
__attribute__((constructor(101))) void open_input()
{
    const int input = open(".input", O_RDONLY);
    if (input > STDIN_FILENO) {
        dup2(input, STDIN_FILENO);
        close(input);
    }
}

__attribute__((constructor(101))) void watch_for_crashes()
{
    dl_iterate_phdr(
        [](dl_phdr_info* program, std::size_t /*size*/, void* /*data*/) {
            load_address = program->dlpi_addr;
            return 1;
        },
        nullptr);
    void* frame = nullptr;
    backtrace(&frame, 1); // loads the unwinder, which a signal handler cannot
    stack_t stack{};
    stack.ss_sp = spare_stack.data();
    stack.ss_size = spare_stack.size();
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_handler = report_crash;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
    for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
        sigaction(signal, &action, nullptr);
    }
}

} // namespace

void operator,(const Site& site, cudaError_t dropped)
{
    constexpr int most = 200;
    static std::atomic<int> count{0};
    if (dropped != cudaSuccess && dropped != cudaErrorNotReady && count++ < most) {
        dprintf(STDERR_FILENO, "@cuconform dropped %s:%d %s %s\n", site.file, site.line,
                cudaGetErrorName(dropped), site.call);
    }
}

cudaError_t operator|(const Site& site, cudaError_t stored)
{
    site, stored;
    return stored;
}

Launch::Launch(const Site& site) : site_(site), before_{cudaPeekAtLastError()} {}

Launch::~Launch()
{
    const cudaError_t after = cudaPeekAtLastError();
    site_, after != before_ ? after : cudaSuccess;
}

} // namespace cuconform_watch
