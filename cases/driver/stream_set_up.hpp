#pragma once

#include "driver.hpp"

// What the driver's claims about streams and events share.

/// A stream of the spare context, which is not current afterwards.
inline OwnedDriverStream stream_of_spare_context()
{
    const Unbroken set_up;
    const InContext other{spare_context()};
    OwnedDriverStream stream;
    MUST(cuStreamCreate(stream.put(), CU_STREAM_DEFAULT));
    return stream;
}

/// Queues kernel 1 in `first`, behind a gate, calls `between`, and queues kernel 2 in `second`.
/// Gives 12 if they ran in that order.
inline int
order_of_two_streams(CUstream first, CUstream second, const std::function<void()>& between = [] {})
{
    const DeviceValue<int> order;
    const Gate gate{first};
    keep_busy(first, 300us); // time for kernel 2 to overtake, if it may
    appending(order, 1).queue(first);
    between();
    appending(order, 2).queue(second);
    gate.open();
    return order.read();
}

/// Whether finishing new work in `stream` means waiting for the gate, which is open afterwards.
inline Call finishing_work_beside(const Gate& gate, CUstream stream)
{
    return gate.while_closed([&] {
        const Unbroken set_up;
        keep_busy(stream, 1us);
        MUST(cuStreamSynchronize(stream));
    });
}

/// The numerically lowest priority, which is the most urgent.
inline int greatest_stream_priority()
{
    const Unbroken set_up;
    int least = 0;
    return OUTPUT_OF(int, cuCtxGetStreamPriorityRange(&least, &out));
}
