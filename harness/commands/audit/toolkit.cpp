#include "commands/audit/toolkit.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/os/process.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <set>

namespace cuconform::audit {
namespace {

namespace fs = std::filesystem;

std::string answer_of(const fs::path& program, std::vector<std::string> question)
{
    try {
        const os::Finished finished =
            os::run_to_end({.program = program, .arguments = std::move(question)}, os::Seconds{30});
        return finished.out + finished.err;
    } catch (const std::runtime_error&) {
        return "";
    }
}

std::string release_of(const fs::path& nvcc)
{
    static const os::Pattern release{"release ([0-9]+\\.[0-9]+)"};
    const auto match = release.find_in(answer_of(nvcc, {"--version"}));
    return match ? match->at(1) : "";
}

fs::path prefix_of(const fs::path& program)
{
    return program.parent_path().parent_path();
}

/// The preferred one first.
std::vector<fs::path> likely_nvccs()
{
    auto variables = os::variables();
    std::vector<fs::path> likely{variables["CUDACXX"], on_path("nvcc"),
                                 variables["CUDA_HOME"] + "/bin/nvcc", "/usr/local/cuda/bin/nvcc",
                                 CUCONFORM_OWN_NVCC};
    std::set<fs::path, std::greater<>> side_by_side;
    for (const fs::path& parent : {fs::path{"/usr/local"}, fs::path{CUCONFORM_OWN_TOOLKITS}}) {
        std::error_code no_such_folder;
        for (const auto& entry : fs::directory_iterator{parent, no_such_folder}) {
            if (entry.path().filename().string().starts_with("cuda-")) {
                side_by_side.insert(entry.path() / "bin/nvcc");
            }
        }
    }
    likely.insert(likely.end(), side_by_side.begin(), side_by_side.end());
    return likely;
}

Toolkit chosen_nvcc(const std::string& nvcc, const std::string& version)
{
    std::set<std::string> present;
    for (const fs::path& candidate : nvcc.empty() ? likely_nvccs() : std::vector<fs::path>{nvcc}) {
        const std::string release = release_of(candidate);
        if (!release.empty() && (version.empty() || version == release)) {
            return {.nvcc = on_path(candidate), .version = release};
        }
        present.insert(release);
    }
    present.erase("");
    if (!nvcc.empty()) {
        throw InputError{fmt::format("--nvcc {}: that is not a working nvcc", nvcc)};
    }
    if (!present.empty()) {
        throw InputError{
            fmt::format("--toolkit {}: this machine has nvcc {}; --nvcc can name another", version,
                        fmt::join(present, ", "))};
    }
    throw UnusableTool{"There is no nvcc on this machine.",
                       "Install a CUDA toolkit, or name its compiler with --nvcc."};
}

fs::path host_compiler()
{
    auto variables = os::variables();
    for (const std::string& name : {variables["CUDAHOSTCXX"], variables["CXX"],
                                    std::string{CUCONFORM_OWN_CXX}, std::string{"g++"}}) {
        if (const fs::path compiler = on_path(name); !compiler.empty()) {
            // The name stays, since a compiler's driver may go by it.
            return fs::canonical(compiler.parent_path()) / compiler.filename();
        }
    }
    throw UnusableTool{"nvcc needs a host compiler, and there is no g++.",
                       "Install g++, or name one in CUDAHOSTCXX."};
}

std::string identity_of(const Toolkit& toolkit)
{
    std::string identity = answer_of(toolkit.nvcc, {"--version"}) + toolkit.host_version;
    for (const fs::path& prefix : toolkit.prefixes) {
        for (const char* folder : {"include", "lib", "lib64"}) {
            std::error_code absent;
            identity += fmt::format(
                " {} {}", (prefix / folder).string(),
                fs::last_write_time(prefix / folder, absent).time_since_epoch().count());
        }
    }
    return identity;
}

} // namespace

fs::path on_path(const std::string& program)
{
    const std::string path = contains(program, "/") ? "." : os::variables()["PATH"];
    for (const std::string_view folder : split(path, ':')) {
        const fs::path file = fs::path{folder} / program;
        if (access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file)) {
            return fs::absolute(file);
        }
    }
    return {};
}

Toolkit find_toolkit(const std::string& nvcc, const std::string& version)
{
    static const os::Pattern own_folder{"^#\\$ _HERE_=(.+)"};
    Toolkit toolkit = chosen_nvcc(nvcc, version);
    toolkit.host_compiler = host_compiler();
    const auto here = own_folder.find_in(answer_of(
        toolkit.nvcc, {"-dryrun", "-ccbin", toolkit.host_compiler, "-E", "-x", "cu", "/dev/null"}));
    toolkit.nvcc = fs::canonical(here ? fs::path{here->at(1)} / "nvcc" : toolkit.nvcc);
    toolkit.architectures = words_of(answer_of(toolkit.nvcc, {"--list-gpu-code"}));
    const std::string banner = answer_of(toolkit.host_compiler, {"--version"});
    toolkit.host_version = banner.substr(0, banner.find('\n'));
    toolkit.prefixes = {"/usr", prefix_of(toolkit.nvcc), prefix_of(toolkit.host_compiler),
                        prefix_of(fs::canonical(toolkit.host_compiler))};
    toolkit.identity = identity_of(toolkit);
    for (const fs::path& name :
         {toolkit.nvcc.parent_path() / "compute-sanitizer", fs::path{"compute-sanitizer"}}) {
        if (const fs::path found = on_path(name); !found.empty()) {
            toolkit.sanitizer = fs::canonical(found);
            toolkit.prefixes.push_back(prefix_of(toolkit.sanitizer));
            break;
        }
    }
    return toolkit;
}

} // namespace cuconform::audit
