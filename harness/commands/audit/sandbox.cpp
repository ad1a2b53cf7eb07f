#include "commands/audit/sandbox.hpp"

#include "base/os/files.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <csignal>
#include <set>

namespace cuconform::audit {
namespace {

namespace fs = std::filesystem;

constexpr const char* work_folder = "/listing";
constexpr const char* largest_file_bytes = "268435456";

void append(Argv& words, const Argv& more)
{
    words.insert(words.end(), more.begin(), more.end());
}

Argv scratch_mount(const char* folder)
{
    return {"--size", largest_file_bytes, "--tmpfs", folder};
}

/// Only the folders that hold programs, headers and libraries: a prefix may be someone's home.
Argv mounts_of(std::vector<fs::path> prefixes)
{
    std::set<fs::path> folders{"/etc/alternatives", "/etc/ld.so.cache"};
    prefixes.emplace_back("/");
    for (const fs::path& prefix : prefixes) {
        std::error_code unreadable;
        for (const auto& entry : fs::directory_iterator{prefix, unreadable}) {
            const std::string name = entry.path().filename();
            if (name.ends_with("-linux-gnu") ||
                is_one_of(name, "bin compute-sanitizer include lib lib64 libexec nvvm targets")) {
                folders.insert(entry.path());
            }
        }
    }
    Argv mounts;
    for (const fs::path& folder : folders) {
        if (fs::is_symlink(folder)) { // `..` must mean what it does outside
            append(mounts, {"--symlink", fs::read_symlink(folder), folder});
        } else {
            append(mounts, {"--ro-bind-try", folder, folder});
        }
    }
    return mounts;
}

constexpr const char* usual_fix =
    "Install bubblewrap 0.7 or later, and allow it user namespaces. If you trust the page as you "
    "do your own code, pass --no-sandbox.";

constexpr const char* apparmor_fix =
    "AppArmor keeps user namespaces from bubblewrap, as on Ubuntu 24.04. An administrator can load "
    "a profile that allows `userns` to bwrap, or run `sysctl "
    "kernel.apparmor_restrict_unprivileged_userns=0`. If you trust the page as you do your own "
    "code, pass --no-sandbox.";

/// AppArmor lets bubblewrap make its namespaces, and then denies it every right in them.
bool is_apparmors_refusal(const std::string& message)
{
    return os::read_file_or_empty("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
               .starts_with('1') ||
           contains(message, "setting up uid map: Permission denied") ||
           contains(message, "RTM_NEWADDR: Operation not permitted");
}

} // namespace

Sandbox::Sandbox(const Toolkit& toolkit, bool encloses, const Libraries& libraries)
    : system_mounts_{mounts_of(toolkit.prefixes)},
      variables_{{"PATH", fmt::format("{}:{}:/usr/bin:/bin", toolkit.nvcc.parent_path().string(),
                                      toolkit.host_compiler.parent_path().string())},
                 {"LC_ALL", "C"},
                 {"CUDA_VISIBLE_DEVICES", ""}}
{
    const fs::path prefix = toolkit.nvcc.parent_path().parent_path();
    variables_["LD_LIBRARY_PATH"] = fmt::format("{0}/lib64:{0}/lib", prefix.string());
    for (const fs::path& folder : libraries.include_folders) {
        append(system_mounts_, {"--ro-bind", folder, folder});
    }
    for (const fs::path& folder : libraries.library_folders) {
        append(system_mounts_, {"--ro-bind", folder, folder});
        variables_["LD_LIBRARY_PATH"] += ":" + folder.string();
    }
    if (!encloses) {
        return;
    }
    bubblewrap_ = on_path("bwrap");
    if (bubblewrap_.empty()) {
        bubblewrap_ = on_path(toolkit.host_compiler.parent_path() / "bwrap");
    }
    if (bubblewrap_.empty()) {
        throw UnusableTool{"A page's code is built only inside bubblewrap, and there is no bwrap.",
                           usual_fix};
    }
    const os::TemporaryFolder folder;
    const os::Finished trial = build({toolkit.nvcc, "--version"}, folder.path()).finished;
    if (!is_success(trial.ending)) {
        throw UnusableTool{"bubblewrap does not work here: " + head_of(trial.err),
                           is_apparmors_refusal(trial.err) ? apparmor_fix : usual_fix};
    }
}

void Sandbox::admit(const model::Environment& gpu)
{
    const fs::path driver = fs::path{gpu.libcuda}.parent_path();
    gpu_mounts_ = {"--ro-bind-try", "/sys", "/sys", "--ro-bind-try", driver, driver};
    for (const auto& entry : fs::directory_iterator{"/dev"}) {
        const std::string name = entry.path().filename();
        if (name.starts_with("nvidia") || name == "dxg") {
            append(gpu_mounts_, {"--dev-bind", entry.path(), entry.path()});
        }
    }
    variables_["LD_LIBRARY_PATH"] += ":" + driver.string();
    variables_["CUDA_VISIBLE_DEVICES"] = gpu.gpu_uuid;
}

os::Command Sandbox::enclosed(const Argv& command, const fs::path& folder, const Argv& mounts) const
{
    // env comes first, so that not even bubblewrap's own /proc entry shows the user's variables.
    Argv words{"-i", "-C", folder};
    for (const auto& [name, value] : variables_) {
        words.push_back(fmt::format("{}={}", name, value));
    }
    const std::string home = bubblewrap_.empty() ? folder.string() : "/tmp";
    append(words, {"HOME=" + home, "TMPDIR=" + home, "prlimit", "--core=0",
                   fmt::format("--fsize={}", largest_file_bytes), "--"});
    if (!bubblewrap_.empty()) {
        append(words, {bubblewrap_, "--unshare-all", "--die-with-parent", "--new-session",
                       "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"});
        for (const Argv& more :
             {scratch_mount("/tmp"), scratch_mount("/dev/shm"), system_mounts_, mounts}) {
            append(words, more);
        }
        append(words, {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", work_folder, "--"});
    }
    append(words, command);
    return {.program = "/usr/bin/env", .arguments = std::move(words), .own_group = true};
}

LimitedRun Sandbox::build(const Argv& command, const fs::path& folder) const
{
    return run_within(enclosed(command, folder, {"--bind", folder, work_folder}),
                      {.time = os::Seconds{300}});
}

LimitedRun Sandbox::run(const Argv& command, const fs::path& folder, const Limits& limits) const
{
    Argv mounts = scratch_mount(work_folder);
    for (const char* file : {program_file, input_file}) {
        append(mounts, {"--ro-bind-try", folder / file, fs::path{work_folder} / file});
    }
    append(mounts, gpu_mounts_);
    LimitedRun limited = run_within(enclosed(command, folder, mounts), limits);
    // bubblewrap tells of a signal as a shell does.
    constexpr int signalled = 128;
    if (const int signal = limited.finished.ending.code - signalled;
        !bubblewrap_.empty() && signal > 0 && signal <= SIGSYS) {
        limited.finished.ending = {.signal = signal};
    }
    return limited;
}

} // namespace cuconform::audit
