#pragma once

#include "kit/kit.hpp"

#include <thread>

inline double free_device_memory()
{
    const Unbroken set_up;
    std::size_t free = 0;
    std::size_t total = 0;
    MUST(cudaMemGetInfo(&free, &total));
    return static_cast<double>(free);
}

/// Device memory is that of the whole GPU, less a constant.
inline std::vector<HeldResource> resources_held()
{
    std::vector<HeldResource> held = host_resources_held();
    held.push_back({"device memory", -free_device_memory(), true});
    return held;
}

/// What other processes take of the GPU's memory would look like a leak.
inline void require_steady_gpu(double seconds)
{
    const double before = free_device_memory();
    std::this_thread::sleep_for(std::chrono::duration<double>{seconds});
    if (free_device_memory() != before) {
        held_up_by("other work is taking the GPU's memory");
    }
}

/// Whether so much more, over so many calls, counts as growth.
inline bool is_growth(const HeldResource& more, int calls, bool is_last_round)
{
    if (more.name == "resident memory" && is_last_round && more.amount < 128 * KiB) {
        return false; // it wanders by so much with nothing leaked
    }
    return more.amount > (more.is_bytes ? 64.0 * calls : 0);
}

/// Warms up, then repeats `batch`, which makes `calls` calls, in rounds that double in length. A
/// cache fills, and so stops growing. What grows in every round has leaked.
inline void check_flat(int calls, const std::function<void()>& batch, int rounds = 6)
{
    std::vector<HeldResource> before = resources_held(); // it takes heap too
    std::vector<std::string> growing(before.size());
    std::ranges::transform(before, growing.begin(), &HeldResource::name);
    int batches = 0;
    for (double seconds = 0; seconds < 0.001; ++batches) {
        seconds += seconds_taken(batch);
    }
    before = resources_held();
    for (int round = 1; round <= rounds && !growing.empty(); ++round, batches *= 2) {
        const double seconds = seconds_taken([&] {
            for (int made = 0; made < batches; ++made) {
                batch();
            }
        });
        std::vector<HeldResource> after = resources_held();
        for (std::size_t at = 0; at < after.size(); ++at) {
            HeldResource more = after[at];
            more.amount -= before[at].amount;
            if (!is_growth(more, batches * calls, round == rounds)) {
                std::erase(growing, more.name);
            } else if (round == rounds) {
                evidence(more.name, text(more.amount, more.is_bytes ? " bytes" : "", " more after ",
                                         batches * calls, " calls"));
            }
        }
        if (round >= rounds - 1 && std::ranges::count(growing, "device memory") > 0) {
            require_steady_gpu(seconds);
        }
        before = std::move(after);
    }
    CHECK(growing == std::vector<std::string>{});
}

inline void check_each_flat(const CallCycles& cycles)
{
    const CallRunner runner;
    for (const CallCycle& cycle : cycles) {
        variant(to_string(cycle), [&] {
            static_cast<void>(runner.run(cycle)); // the first loads and sets up
            check_flat(cycle.batch, [&] { static_cast<void>(runner.run(cycle)); });
        });
    }
}
