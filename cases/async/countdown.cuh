#pragma once

#include "in_shared.cuh"

// One thread makes every arrival at a barrier, and asks after each whether the phase has ended.
// So nothing waits, and the answers are the same in every run.

/// Arrives once at `barrier`, whose phase has that `parity`, and tells whether the phase ended.
#define ARRIVAL(...)                                                                               \
    [] __device__(auto* barrier, bool parity [[maybe_unused]], bool drops [[maybe_unused]]) {      \
        return __VA_ARGS__;                                                                        \
    }

struct Countdown {
    unsigned expected = 5;
    unsigned arrivals = 24;
    unsigned drop_every = 0; ///< 0 if no arrival drops out

    [[nodiscard]] __host__ __device__ bool drops(unsigned arrival) const
    {
        return drop_every != 0 && arrival % drop_every == 1;
    }
};

/// Its lambda makes it its file's own.
template <class Barrier, class Arrive>
__global__ void count_down(Arrive arrive, Countdown countdown, std::uint8_t* ended)
{
    auto& barrier = barrier_for<Barrier>(countdown.expected);
    bool parity = false;
    for (unsigned arrival = 0; arrival < countdown.arrivals; ++arrival) {
        const bool has_ended = arrive(&barrier, parity, countdown.drops(arrival));
        ended[arrival] = has_ended ? 1 : 0;
        parity = parity != has_ended;
    }
}

/// For each arrival, 1 if it should end a phase.
inline std::vector<std::uint8_t> phase_ends(const Countdown& countdown)
{
    std::vector<std::uint8_t> ends(countdown.arrivals);
    unsigned expected = countdown.expected;
    unsigned pending = expected;
    for (unsigned arrival = 0; arrival < countdown.arrivals; ++arrival) {
        expected -= countdown.drops(arrival) ? 1 : 0;
        if (--pending == 0) {
            ends[arrival] = 1;
            pending = expected;
        }
    }
    return ends;
}

template <class Barrier = __mbarrier_t>
void check_countdown(auto arrive, const Countdown& countdown = {})
{
    const DeviceArray<std::uint8_t> ended(countdown.arrivals);
    Countdown given = countdown;
    given.expected = CONTROL(countdown.expected, countdown.expected - 1);
    count_down<Barrier><<<1, 1>>>(arrive, given, ended.data());
    CHECK(mismatches(ended.read(), phase_ends(countdown)) == 0);
}
