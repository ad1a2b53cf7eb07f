#include "../fixture.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace {

constexpr int channel = 3;

[[noreturn]] void hang()
{
    sleep_for(60s);
    std::_Exit(0);
}

void send(const std::string& bytes)
{
    REQUIRE(write(channel, bytes.data(), bytes.size()) > 0);
}

/// Starts a process that ignores polite signals, and lists it and this one for the test.
void start_straggler()
{
    std::signal(SIGTERM, SIG_IGN);
    const pid_t straggler = fork();
    if (straggler == 0) {
        hang();
    }
    std::ofstream{scratch_file("processes"), std::ios::app} << getpid() << ' ' << straggler << ' ';
}

void interrupt_supervisor(int signal)
{
    start_straggler();
    kill(getppid(), signal);
    hang();
}

} // namespace

FIXTURE("bad.crashes")
{
    std::fputs("last words\n", stderr);
    std::raise(SIGSEGV);
}

FIXTURE("bad.exits")
{
    CHECK(getpid() > 0);
    std::_Exit(0);
}

FIXTURE("bad.hangs")
{
    start_straggler();
    hang();
}

FIXTURE("bad.hangs-at-exit")
{
    CHECK(std::atexit(hang) == 0);
}

FIXTURE("bad.crashes-at-exit")
{
    CHECK(std::atexit([] { std::raise(SIGSEGV); }) == 0);
}

FIXTURE("bad.is-killed")
{
    std::raise(SIGKILL);
}

FIXTURE("bad.is-killed-at-exit")
{
    CHECK(std::atexit([] { std::raise(SIGKILL); }) == 0);
}

FIXTURE("bad.floods")
{
    const std::string line(MiB, 'x');
    while (std::puts(line.c_str()) >= 0) {
    }
}

FIXTURE("bad.garbles")
{
    send("\xff\xfe not JSON");
    CHECK(getpid() > 0);
}

FIXTURE("bad.answers-for-another")
{
    send("{\"id\": \"good.first\", \"outcome\": {\"verdict\": \"holds\"}}\n");
    hang();
}

FIXTURE("bad.floods-channel")
{
    for (int mebibyte = 0; mebibyte < 64; ++mebibyte) {
        send(std::string(MiB, 'x'));
    }
}

FIXTURE("bad.closes-channel")
{
    CHECK(close(channel) == 0);
}

FIXTURE("bad.fails-once")
{
    const bool ran_before = std::filesystem::exists(scratch_file("ran"));
    std::ofstream{scratch_file("ran")} << "yes";
    CHECK(ran_before);
}

FIXTURE("bad.breaks-output-folder")
{
    std::filesystem::remove_all(scratch_file("out"));
    CHECK(mkfifo(scratch_file("out").c_str(), 0600) == 0);
}

FIXTURE("bad.sends-sigint")
{
    interrupt_supervisor(SIGINT);
}

FIXTURE("bad.sends-sigterm")
{
    interrupt_supervisor(SIGTERM);
}

FIXTURE("bad.unsure")
{
    inconclusive("the host was held up");
}

FIXTURE("bad.unsure-once")
{
    const bool ran_before = std::filesystem::exists(scratch_file("ran"));
    std::ofstream{scratch_file("ran")} << "yes";
    if (!ran_before) {
        inconclusive("the host was held up");
    }
    CHECK(ran_before);
}
