#include "kit/kit.hpp"

#include <cstdlib>

namespace {

struct Meeting {
    int arrived;
    int present;
    int most_present;
};

/// Stays until the host has issued everything and the others have come, or have had about 10 ms to.
/// It counts polls, since a clock runs on while another process has the GPU.
__global__ void meet(Meeting* meeting, int expected, const volatile int* all_issued)
{
    atomicMax(&meeting->most_present, atomicAdd(&meeting->present, 1) + 1);
    atomicAdd(&meeting->arrived, 1);
    spin_until([&] { return *all_issued != 0; }, 300'000);
    int polls = 0;
    spin_until([&] { return atomicAdd(&meeting->arrived, 0) == expected || ++polls == 25'000; },
               150'000);
    atomicSub(&meeting->present, 1);
}

__global__ void follow() {}

struct Race {
    int streams;
    /// A follower waits for its own stream's kernel, and so holds up any stream that shares its
    /// hardware queue: a false dependency.
    bool has_followers;
};

/// Gives each stream a kernel, and returns how many of those run at once. Nothing if the host was
/// so slow that the first may have left before the last was issued.
std::optional<int> try_race(Race race)
{
    const DeviceValue<Meeting> meeting;
    const PinnedArray<int> all_issued(1);
    const std::vector<Stream> all(race.streams);
    const double seconds = seconds_taken([&] {
        for (const Stream& stream : all) {
            meet<<<1, 1, 0, stream>>>(meeting, race.streams, all_issued);
            if (race.has_followers) {
                follow<<<1, 1, 0, stream>>>();
            }
        }
        all_issued[0] = 1;
    });
    const int most_present = meeting.read().most_present;
    return seconds > 0.25 ? std::nullopt : std::optional{most_present};
}

int run_race(Race race)
{
    for (int attempt = 0; attempt < 3; ++attempt) {
        if (const std::optional<int> most_present = try_race(race)) {
            return *most_present;
        }
    }
    inconclusive("the first kernel may have left before the last was issued");
}

/// Runs the races in turn in a fresh process. With `queues` of 0 the driver chooses how many to
/// use.
template <class... Races>
std::array<int, sizeof...(Races)> running_at_once(int queues, Races... races)
{
    const auto program = [](int connections, Races... each) {
        constexpr const char* variable = "CUDA_DEVICE_MAX_CONNECTIONS";
        connections > 0 ? setenv(variable, text(connections).c_str(), 1) : unsetenv(variable);
        require_asynchronous_launches();
        follow<<<1, 1>>>(); // loaded lazily among the others, it would hold one of them back
        (std::printf("%d\n", run_race(each)), ...);
    };
    // Queues for copies take long to open, and play no part.
    const Lines lines =
        run_in_child({{"CUDA_DEVICE_MAX_COPY_CONNECTIONS", "1"}}, program, queues, races...).lines;
    std::array<int, sizeof...(Races)> counts{};
    REQUIRE(lines.size() == counts.size());
    for (std::size_t index = 0; index < counts.size(); ++index) {
        counts.at(index) = std::stoi(lines.at(index));
    }
    return counts;
}

} // namespace

CLAIM("streams.fermi-16-way",
      .says = "Up to 16 streams run at once, and all go through one hardware queue.",
      .sources = {tutorial::basics("Stream的调度")}, .kind = Kind::own_process,
      .remark = "The tutorial says this of Fermi, and rightly calls it history. No supported "
                "toolkit runs on Fermi, so the figures are judged on the GPU at hand.",
      .errata = {
          {.when = {compute_capability >= "7.0"},
           .kind = ErratumKind::implied,
           .correction = "True of Fermi only. Today's GPUs run more than 16 kernels at once, "
                         "from several hardware queues.",
           .seen = {{"at most 16 at once"}, {"one queue"}}}})
{
    const std::array at_once = running_at_once(0, Race{24, false}, Race{4, true});
    variant("at most 16 at once", [&] { CHECK(at_once[0] <= 16); });
    // In one queue, the first stream's follower would hold back all the other streams.
    variant("one queue", [&] { CHECK(at_once[1] == 1); });
}

CLAIM("streams.32-hardware-queues",
      .says = "32 work queues keep up to 32 streams free of false dependencies.",
      .sources = {tutorial::basics("Stream的调度")}, .kind = Kind::own_process,
      .remark = "The tutorial says this of Kepler, which brought the 32 queues.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The driver uses only 8 of the queues unless "
                                "CUDA_DEVICE_MAX_CONNECTIONS asks for more, so by default a ninth "
                                "stream can already wait behind an unrelated one.",
                  .seen = {{"by default"}}}})
{
    variant("by default", [] { CHECK(running_at_once(0, Race{32, true})[0] == 32); });
    variant("with CUDA_DEVICE_MAX_CONNECTIONS=32",
            [] { CHECK(running_at_once(32, Race{32, true})[0] == 32); });
}

CLAIM("streams.false-dependencies-past-32",
      .says = "More than 32 streams bring false dependencies back.",
      .sources = {tutorial::basics("Stream的调度")}, .kind = Kind::own_process,
      .remark = "The tutorial says this of Kepler. All 32 queues are in use here, and a first run "
                "shows that the GPU could run the 33 kernels at once.")
{
    const int streams = CONTROL(33, 32);
    const auto [unhindered, followed] = running_at_once(32, Race{33, false}, Race{streams, true});
    unsupported_unless(unhindered == 33, "a GPU that runs 33 kernels at once");
    const int held_back = streams - followed;
    CHECK(held_back > 0);
}
