#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

// What experiments need of the host, without the standard headers that are slow to compile.
namespace cuconform::kit {

namespace detail {
void run_in_thread(const std::function<void()>& work);
} // namespace detail

/// What `work` returns or throws in a new thread, which has ended by then. A new thread has no
/// current context, no last error and the default capture mode.
template <class Work>
auto in_another_thread(const Work& work)
{
    if constexpr (std::is_void_v<decltype(work())>) {
        detail::run_in_thread(work);
    } else {
        std::optional<decltype(work())> result;
        detail::run_in_thread([&] { result.emplace(work()); });
        return std::move(result).value(); // NOLINT(bugprone-unchecked-optional-access): or it threw
    }
}

/// Calls `work` with 0 to count-1, each in a new thread, all at once. Throws what any of them
/// throws.
void in_threads(unsigned count, const std::function<void(unsigned)>& work);

/// How long the calling thread has been on a processor.
std::chrono::duration<double> processor_time_of_this_thread();

/// A new temporary folder, removed with all that it then holds.
class ScratchFolder {
public:
    ScratchFolder();

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::shared_ptr<void> owner_;
    std::string path_;
};

/// Empty if it cannot be read.
std::string whole_file(const std::string& path);

} // namespace cuconform::kit
