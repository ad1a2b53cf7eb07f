#include "kit/resources.hpp"

#include "kit/host.hpp"

#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>

namespace cuconform::kit {
namespace {

/// The number that follows a word, as in /proc/meminfo.
double number_after(const std::string& word, const std::string& text)
{
    std::istringstream words{text};
    std::string each;
    double number = 0;
    while (words >> each && each != word) {
    }
    return words >> number ? number : 0;
}

/// Nothing for "max", or if there is no such file.
std::optional<double> number_in(const std::filesystem::path& file)
{
    double number = 0;
    return std::istringstream{whole_file(file)} >> number ? std::optional{number} : std::nullopt;
}

double heap_in_use()
{
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
#else
    const struct mallinfo heap = mallinfo();
#endif
    return static_cast<double>(heap.uordblks) + static_cast<double>(heap.hblkhd);
}

/// The files of a cgroup's memory controller.
struct CgroupFiles {
    const char* controller; ///< as /proc/self/cgroup has it
    const char* mount;
    const char* limit;
    const char* usage;
    const char* reclaimable;
};

double free_within_cgroups(const std::string& root, const CgroupFiles& files, double free)
{
    const std::string groups = whole_file(root + "/proc/self/cgroup");
    const std::size_t at = groups.find(files.controller);
    if (at == std::string::npos) {
        return free;
    }
    const std::size_t path = groups.find('/', at);
    // A container sees its own group at the top, whatever the path says.
    std::filesystem::path group = groups.substr(path, groups.find('\n', path) - path);
    for (bool is_top = false; !is_top; group = group.parent_path()) {
        is_top = group == group.parent_path();
        const std::filesystem::path folder = root + files.mount + group.string();
        if (const std::optional<double> limit = number_in(folder / files.limit)) {
            free = std::min(
                free, *limit - number_in(folder / files.usage).value_or(0) +
                          number_after(files.reclaimable, whole_file(folder / "memory.stat")));
        }
    }
    return free;
}

double gpus_of_node(const std::string& root)
{
    std::error_code absent;
    const auto is_gpu = [](const std::filesystem::directory_entry& device) {
        const std::string name = device.path().filename();
        return name.starts_with("nvidia") && name.find_last_not_of("0123456789") == 5;
    };
    const auto count =
        std::ranges::count_if(std::filesystem::directory_iterator{root + "/dev", absent}, is_gpu);
    return std::max(static_cast<double>(count), 1.0);
}

} // namespace

std::vector<HeldResource> host_resources_held()
{
    const double heap = heap_in_use(); // before the reading below adds to it
    const std::string status = whole_file("/proc/self/status");
    const auto descriptors =
        std::ranges::distance(std::filesystem::directory_iterator{"/proc/self/fd"});
    const auto mappings = std::ranges::count(whole_file("/proc/self/maps"), '\n');
    return {{"heap", heap, true},
            {"resident memory", 1024 * number_after("VmRSS:", status), true},
            {"descriptors", static_cast<double>(descriptors)},
            {"threads", number_after("Threads:", status)},
            {"mappings", static_cast<double>(mappings)}};
}

std::size_t host_memory_to_spare(const std::string& root)
{
    double free = 1024 * number_after("MemAvailable:", whole_file(root + "/proc/meminfo"));
    for (const CgroupFiles& version :
         {CgroupFiles{"0::/", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"},
          CgroupFiles{":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                      "memory.usage_in_bytes", "total_inactive_file"}}) {
        free = free_within_cgroups(root, version, free);
    }
    return static_cast<std::size_t>(std::max(free, 0.0) / 2 / gpus_of_node(root));
}

} // namespace cuconform::kit
