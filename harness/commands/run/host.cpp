#include "commands/run/host.hpp"

#include "base/os/files.hpp"
#include "base/os/pattern.hpp"
#include "model/variables.hpp"

#include <sys/utsname.h>

namespace cuconform::run {
namespace {

namespace fs = std::filesystem;
using model::none;
using model::unknown;

/// The first group of the first match in the file.
std::string find_in(const fs::path& file, const char* pattern)
{
    const auto match = os::Pattern{pattern}.find_in(os::read_file_or_empty(file));
    return match ? match->at(1) : unknown;
}

std::string container_of(const model::Variables& variables, const fs::path& root)
{
    if (variables.contains("KUBERNETES_SERVICE_HOST")) {
        return "kubernetes";
    }
    const model::Variables markers{
        {".dockerenv", "docker"}, {"run/.containerenv", "podman"}, {".singularity.d", "apptainer"}};
    for (const auto& [marker, name] : markers) {
        if (std::error_code unreadable; fs::exists(root / marker, unreadable)) {
            return name;
        }
    }
    const auto named = variables.find("container"); // set by systemd-nspawn, LXC and others
    return named != variables.end() ? named->second : none;
}

std::string hypervisor_of(const fs::path& root)
{
    if (find_in(root / "proc/sys/kernel/osrelease", "([Mm]icrosoft)") != unknown) {
        return "WSL";
    }
    const std::string flags = find_in(root / "proc/cpuinfo", "(hypervisor)");
    const std::string vendor = find_in(root / "sys/class/dmi/id/sys_vendor", "(.+)");
    if (flags != unknown) {
        return vendor == unknown ? "present" : vendor;
    }
    // Only x86 flags a hypervisor, so only there does a missing flag mean bare metal.
    return find_in(root / "proc/cpuinfo", "(vendor_id)") != unknown ? none : unknown;
}

} // namespace

void describe_host(model::Environment& environment, const model::Variables& variables,
                   const fs::path& root)
{
    utsname system{};
    uname(&system);
    // An operator knows a node by the cluster's name for it, which need not be its host name.
    const auto node = variables.find(
        variables.contains("KUBERNETES_SERVICE_HOST") ? "NODE_NAME" : "SLURMD_NODENAME");
    environment.host = node != variables.end() ? node->second : system.nodename;
    environment.linux_kernel = system.release;
    const std::string processor = find_in(root / "proc/cpuinfo", R"(model name\s*: (.+))");
    environment.cpu = system.machine + (processor == unknown ? "" : ", " + processor);
    environment.os = find_in(root / "etc/os-release", R"(PRETTY_NAME="?([^"]+))");
    environment.kernel_module =
        find_in(root / "proc/driver/nvidia/version", R"(NVRM version:.* ([0-9]+\.[0-9.]+) )");
    environment.container = container_of(variables, root);
    environment.hypervisor = hypervisor_of(root);
    environment.variables = variables;
    std::erase_if(environment.variables,
                  [](const auto& variable) { return !variable.first.starts_with("CUDA_"); });
    model::hide_unknown_values(environment.variables);
    environment.unset_variables = model::disturbing_variables();
    std::erase_if(environment.unset_variables,
                  [&](const std::string& name) { return !variables.contains(name); });
}

} // namespace cuconform::run
