#include "commands/audit/limits.hpp"

#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/run/interrupt.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

struct Usage {
    std::size_t processes{};
    std::size_t bytes{};
};

Usage usage_below(pid_t root)
{
    std::multimap<int, std::pair<int, int>> children; // of each process: id and resident pages
    std::error_code no_proc;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc", no_proc}) {
        const int id = number_in(entry.path().filename().string());
        const std::string stat = id < 0 ? "" : os::read_file_or_empty(entry.path() / "stat");
        // The name, in parentheses, may hold anything.
        const auto fields = split(std::string_view{stat}.substr(stat.rfind(')') + 1), ' ');
        constexpr std::size_t parent = 2;
        constexpr std::size_t resident = 22;
        if (fields.size() > resident) {
            children.emplace(id == root ? -1 : number_in(fields[parent]),
                             std::pair{id, std::max(0, number_in(fields[resident]))});
        }
    }
    Usage usage;
    for (std::vector<int> parents{-1}; !parents.empty();) {
        const auto child = children.extract(parents.back());
        if (child.empty()) {
            parents.pop_back();
            continue;
        }
        parents.push_back(child.mapped().first);
        ++usage.processes;
        usage.bytes += static_cast<std::size_t>(child.mapped().second * sysconf(_SC_PAGESIZE));
    }
    return usage;
}

std::string more_than(const char* verb, std::size_t bytes)
{
    return fmt::format("{} more than {}", verb, model::format_bytes(static_cast<double>(bytes)));
}

} // namespace

LimitedRun run_within(const os::Command& command, const Limits& limits)
{
    using namespace std::chrono_literals;
    LimitedRun limited;
    const auto began = os::Clock::now();
    auto next_sample = began;
    const auto must_stop = [&](const os::Process& process, const os::Finished& so_far) {
        run::throw_if_interrupted();
        const auto now = os::Clock::now();
        if (so_far.out.size() + so_far.err.size() > limits.output_bytes) {
            limited.excess = more_than("printed", limits.output_bytes);
        } else if (now - began > limits.time) {
            limited.excess = "ran for more than " + model::format_seconds(limits.time.count());
        } else if (now >= next_sample) {
            const Usage usage = usage_below(process.id());
            if (usage.bytes > limits.memory_bytes) {
                limited.excess = more_than("used", limits.memory_bytes) + " of memory";
            } else if (usage.processes > limits.processes) {
                limited.excess = fmt::format("started more than {} processes", limits.processes);
            }
            // On a host with thousands of processes, a sample is not cheap.
            next_sample =
                now + std::clamp<os::Clock::duration>(10 * (os::Clock::now() - now), 25ms, 250ms);
        }
        return !limited.excess.empty();
    };
    limited.finished = os::run_until(command, must_stop);
    return limited;
}

} // namespace cuconform::audit
