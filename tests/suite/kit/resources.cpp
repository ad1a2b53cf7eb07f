#include "../fixture.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

namespace {

void put_file(const std::filesystem::path& file, const std::string& content)
{
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file} << content;
}

double held(const std::string& name)
{
    const std::vector<HeldResource> all = host_resources_held();
    return std::ranges::find(all, name, &HeldResource::name)->amount;
}

} // namespace

FIXTURE("kit.spare-memory")
{
    const ScratchFolder folder;
    const std::filesystem::path root = folder.path();
    CHECK(host_memory_to_spare(root) == 0U);
    put_file(root / "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
    CHECK(host_memory_to_spare(root) == 4000 * KiB);
    for (const char* device :
         {"nvidia0", "nvidia10", "nvidiactl", "nvidia-uvm", "nvidia-nvswitch0"}) {
        put_file(root / "dev" / device, "");
    }
    CHECK(host_memory_to_spare(root) == 2000 * KiB);
    variant("a job's limit, above its step", [&] {
        put_file(root / "proc/self/cgroup", "0::/job/step\n");
        put_file(root / "sys/fs/cgroup/job/step/memory.max", "max\n");
        put_file(root / "sys/fs/cgroup/job/memory.max", "5000\n");
        put_file(root / "sys/fs/cgroup/job/memory.current", "3000\n");
        put_file(root / "sys/fs/cgroup/job/memory.stat", "active_file 9\ninactive_file 2000\n");
        CHECK(host_memory_to_spare(root) == 1000U);
    });
    variant("version 1, in a container", [&] {
        put_file(root / "proc/self/cgroup", "5:cpu:/docker/a\n4:memory:/docker/a\n");
        put_file(root / "sys/fs/cgroup/memory/memory.limit_in_bytes", "900\n");
        put_file(root / "sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n");
        CHECK(host_memory_to_spare(root) == 200U);
    });
}

FIXTURE("kit.held-resources")
{
    const double descriptors = held("descriptors");
    const int copy = dup(1);
    CHECK(held("descriptors") == descriptors + 1);
    close(copy);
    const double threads = held("threads");
    CHECK(in_another_thread([] { return held("threads"); }) == threads + 1);
    const double mappings = held("mappings");
    const double resident = held("resident memory");
    void* const memory =
        mmap(nullptr, 32 * MiB, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    std::memset(memory, 1, 32 * MiB);
    CHECK(held("mappings") > mappings);
    CHECK(held("resident memory") > resident + (16 * MiB));
    munmap(memory, 32 * MiB);
}
