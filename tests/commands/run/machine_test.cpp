#include "base/os/files.hpp"
#include "commands/run/devices.hpp"
#include "commands/run/diagnosis.hpp"
#include "commands/run/host.hpp"
#include "commands/run/plan.hpp"
#include "commands/run/startup.hpp"
#include "commands/run/worker.hpp"
#include "support/records.hpp"

#include <algorithm>

namespace cuconform::tests {
namespace {

using namespace model;
using namespace run;
using Ordinals = std::vector<std::size_t>;

/// "GPU-aa11:0,1": each GPU to test, and those that its workers see.
std::string targets_for(const std::vector<std::string>& names, const Probe& survey,
                        const Variables& inherited = {})
{
    std::string text;
    for (Target& target : targets_named(names, survey, inherited)) {
        text += target.uuid + ':' + target.variables["CUDA_VISIBLE_DEVICES"] + ' ';
    }
    return text;
}

TEST_CASE("devices are chosen by ordinal or UUID prefix and the others are hidden")
{
    const Probe three{.gpu_uuids = {"GPU-aa11", "GPU-aa22", "GPU-bb33"}, .peers = {{}, {}, {}}};
    CHECK(targets_for({}, three) == "GPU-aa11: GPU-aa22:1,2,0 GPU-bb33:2,0,1 ");
    CHECK(targets_for({"GPU-b", "0", "2"}, three) == "GPU-aa11:0,2 GPU-bb33:2,0 ");
    CHECK(targets_for({"1"}, three, {{"CUDA_VISIBLE_DEVICES", "5,GPU-aa2,6,-1,7"}}) ==
          "GPU-aa22:GPU-aa2 ");
    CHECK_THROWS_WITH(targets_for({"3"}, three), doctest::Contains{"3 names no GPU"});
    CHECK_THROWS_WITH(targets_for({"GPU-aa"}, three), doctest::Contains{"several GPUs"});
}

TEST_CASE("on two sockets every GPU gets a peer as its second")
{
    const Probe node{.gpu_uuids = {"a", "b", "c", "d"}, .peers = {{1}, {0}, {3}, {2}}};
    CHECK(targets_for({}, node) == "a: b:1,0,2,3 c:2,3,0,1 d:3,2,0,1 ");
}

TEST_CASE("a MIG instance is chosen by its name unless the user has hidden it")
{
    const Probe first{.gpu_uuids = {"MIG-aa11"}, .peers = {{}}};
    CHECK(targets_for({"MIG-aa"}, first) == "MIG-aa11: ");
    CHECK(targets_for({"MIG-bb22"}, first) == "MIG-bb22:MIG-bb22 ");
    CHECK_THROWS_WITH(targets_for({"MIG-bb22"}, first, {{"CUDA_VISIBLE_DEVICES", "MIG-aa11"}}),
                      doctest::Contains{"names no GPU"});
    CHECK(folder_of(Environment{.gpu = "H100", .gpu_uuid = "MIG-aa11"}).ends_with("_aa11"));
}

TEST_CASE("a seed gives one fixed permutation")
{
    CHECK(running_order(50, 7) == running_order(50, 7));
    CHECK(running_order(50, 7) != running_order(50, 8));
    CHECK(std::ranges::is_permutation(running_order(50, 7), running_order(50, std::nullopt)));
    CHECK(running_order(3, std::nullopt) == Ordinals{0, 1, 2});
}

TEST_CASE("the host is described from its own files")
{
    const os::TemporaryFolder root;
    const auto described = [&](const char* file, const char* content) {
        os::write_atomically(root.path() / file, content);
        Environment environment;
        describe_host(environment, {{"CUDA_CACHE_DISABLE", "1"}, {"SECRET", "x"}}, root.path());
        return environment;
    };
    const char* const module = "proc/driver/nvidia/version";
    CHECK(described(module, "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.54.15  Tue Mar  5 "
                            "22:23:56 UTC 2024\nGCC version:  gcc version 12.2.0 (Debian)")
              .kernel_module == "550.54.15");
    CHECK(described(module, "NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  580.95.05  "
                            "Release Build  (builder@host)  Tue Sep 23")
              .kernel_module == "580.95.05");
    const Environment plain = described("etc/os-release", "NAME=x\nPRETTY_NAME=\"Ubuntu 24.04\"\n");
    CHECK(plain.os == "Ubuntu 24.04");
    CHECK(plain.container == "none");
    CHECK(plain.variables == Variables{{"CUDA_CACHE_DISABLE", "1"}});
    CHECK(described(".dockerenv", "").container == "docker");
    CHECK(described("proc/cpuinfo", "vendor_id : x\nflags : fpu").hypervisor == "none");
    CHECK(described("proc/cpuinfo", "vendor_id : x\nflags : hypervisor").hypervisor == "present");
    CHECK(described("proc/sys/kernel/osrelease", "5.15-microsoft-WSL2").hypervisor == "WSL");
}

TEST_CASE("a container is told what it was not given")
{
    const os::TemporaryFolder devices;
    Environment environment{.container = "docker"};
    const auto problem = [&](int code) {
        return diagnose({"cudaGetDeviceCount", code, "name"}, environment, devices.path());
    };
    os::write_atomically(devices.path() / "nvidiactl", "");
    CHECK_HAS(problem(35).cause, "was given no GPU");
    CHECK_HAS(problem(100).cause, "was given no GPU");

    os::write_atomically(devices.path() / "nvidia3", "");
    CHECK_HAS(problem(35).fix, "`compute` to NVIDIA_DRIVER_CAPABILITIES");
    CHECK_HAS(problem(100).cause, "the driver sees no GPU");

    environment.container = "none";
    CHECK_HAS(problem(35).cause, "no NVIDIA driver");
}

TEST_CASE("a compat library is blamed only if it is older than the driver that it hides")
{
    const auto cause = [](const char* kernel_module) {
        const Environment environment{.driver = "550.54.15",
                                      .libcuda = "/usr/local/cuda/compat/libcuda.so.550.54.15",
                                      .kernel_module = kernel_module};
        return diagnose({"cudaGetDeviceCount", 803, "name"}, environment).cause;
    };
    CHECK_HAS(cause("580.95.05"), "libcuda.so.550.54.15 hides the newer driver 580.95.05");
    CHECK_HAS(cause("525.60.13"), "does not match the kernel module");
}

TEST_CASE("a driver that hangs at start-up is a problem with a cause")
{
    const Startup startup =
        try_startup(t4(), "", []() -> Probe { throw WorkerFailure{"timed out after 30 s"}; });
    CHECK(startup.problem.value_or(Problem{}).cause == "CUDA did not start: timed out after 30 s");
    CHECK(startup.environment == t4());
}

} // namespace
} // namespace cuconform::tests
