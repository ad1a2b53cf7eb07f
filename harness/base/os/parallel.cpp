#include "base/os/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace cuconform::os {

unsigned usable_cores()
{
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);
    return static_cast<unsigned>(std::max(1, CPU_COUNT(&cores)));
}

void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work)
{
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers; // each waits for its thread when it is destroyed
    while (workers.size() < std::min<std::size_t>(threads, count)) {
        workers.push_back(std::async(std::launch::async, [&] {
            for (std::size_t at = next++; at < count; at = next++) {
                work(at);
            }
        }));
    }
    for (std::future<void>& worker : workers) {
        worker.get();
    }
}

} // namespace cuconform::os
