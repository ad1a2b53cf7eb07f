#include "kit/nvcc.hpp"

#include "base/os/files.hpp"
#include "base/os/process.hpp"

#include <regex>

namespace cuconform::kit {

std::string cuda_version_name(int version)
{
    return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

Compilation run_nvcc(const Compiler& compiler, const Snippet& snippet)
{
    constexpr os::Seconds timeout{300};
    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / snippet.file_name, snippet.source + "\n");
    // Relative names and the C locale keep the build machine out of the messages.
    os::Command command{.program = "env",
                        .arguments = {"-C", folder.path(), compiler.nvcc},
                        .variables = {{"LC_ALL", "C"}, {"TMPDIR", "."}}};
    command.arguments.insert(command.arguments.end(), snippet.flags.begin(), snippet.flags.end());
    command.arguments.insert(command.arguments.end(),
                             {"-Wno-deprecated-gpu-targets", "-o", "output", snippet.file_name});
    for (const auto& [name, content] : snippet.others) {
        os::write_atomically(folder.path() / name, content);
        command.arguments.push_back(name);
    }
    if (!compiler.host_compiler.empty()) {
        command.arguments.insert(command.arguments.end(), {"-ccbin", compiler.host_compiler});
    }
    const os::Finished nvcc = os::run_to_end(command, timeout);
    if (nvcc.ending.signal != 0) {
        throw std::runtime_error{"nvcc ended with " + to_string(nvcc.ending)};
    }
    // The toolkit's headers and the linker are still named in full, so their folders are cut.
    static const std::regex folders{R"((^|[\s"'(])/([^\s/]+/)+)"};
    const std::string messages = std::regex_replace(nvcc.out + nvcc.err, folders, "$1");
    if (!is_success(nvcc.ending)) {
        return {.answer = Nvcc::rejects, .messages = messages};
    }
    return {Nvcc::accepts, messages, os::read_file_or_empty(folder.path() / "output")};
}

} // namespace cuconform::kit
