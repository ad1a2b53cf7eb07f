#include "../fixture.hpp"

#include <unistd.h>

#include <fstream>

namespace {

/// How many processes have signed the list.
std::size_t signatures_on(const char* list)
{
    return lines_of(whole_file(scratch_file(list))).size();
}

void sign(const char* list)
{
    std::ofstream{scratch_file(list), std::ios::app} << getpid() << '\n';
}

/// Whether a second process comes to the list while this one waits there.
bool meets_another_at(const char* list)
{
    sign(list);
    for (int tries = 0; tries < 1000 && signatures_on(list) < 2; ++tries) {
        sleep_for(10ms);
    }
    return signatures_on(list) >= 2;
}

} // namespace

FIXTURE("node.sharing.in-shared-worker", .shares_gpu = true)
{
    CHECK(meets_another_at("sharing"));
    sleep_for(50ms);
    sign("done");
}

FIXTURE("node.sharing.in-own-process", .variables = one_queue(), .shares_gpu = true)
{
    CHECK(meets_another_at("sharing"));
    sleep_for(100ms);
    sign("done");
}

FIXTURE("node.sharing.after-those", .variables = one_queue())
{
    CHECK(signatures_on("done") == 2U);
}

FIXTURE("node.gpus.in-turn", .needs = {gpu_count >= 2})
{
    CHECK(signatures_on("done") == 2U);
    CHECK(std::filesystem::create_directory(scratch_file("turn")));
    sleep_for(100ms);
    std::filesystem::remove(scratch_file("turn"));
}

FIXTURE("node.gpus.at-once")
{
    CHECK(meets_another_at("gpus"));
    sleep_for(50ms);
    sign("done");
}
