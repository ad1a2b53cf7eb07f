#include "kit/host.hpp"

#include "base/os/files.hpp"
#include "base/os/thread.hpp"
#include "kit/check.hpp"

#include <future>

namespace cuconform::kit {

void detail::run_in_thread(const std::function<void()>& work)
{
    std::async(std::launch::async, work).get();
}

void in_threads(unsigned count, const std::function<void(unsigned)>& work)
{
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    for (unsigned index = 0; index < count; ++index) {
        threads.push_back(std::async(std::launch::async, work, index));
    }
    for (std::future<void>& thread : threads) {
        thread.get();
    }
}

std::chrono::duration<double> processor_time_of_this_thread()
{
    return os::ThreadWatch{}.time_on_a_core();
}

ScratchFolder::ScratchFolder()
{
    try {
        const auto folder = std::make_shared<os::TemporaryFolder>();
        owner_ = folder;
        path_ = folder->path();
    } catch (const std::system_error&) {
        unsupported_unless(false, "a writable temporary folder");
    }
}

std::string whole_file(const std::string& path)
{
    return os::read_file_or_empty(path);
}

} // namespace cuconform::kit
