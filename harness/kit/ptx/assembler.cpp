#include "kit/ptx/assembler.hpp"

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "kit/describe.hpp"
#include "kit/nvcc.hpp"

#include <stdexcept>

namespace cuconform::kit::ptx {

std::string stored_cubin(const std::string& module, int architecture)
{
    Compilation cubin =
        compilation_of({module, {"-cubin", text("-arch=sm_", architecture)}, "module.ptx"});
    if (cubin.answer != Nvcc::accepts) {
        throw std::runtime_error{"ptxas refused valid PTX: " + cubin.messages};
    }
    return std::move(cubin.output);
}

bool has_ptxas()
{
    const std::string release = text("release ", cuda_version_name(CUDA_VERSION), ",");
    const os::Finished asked =
        os::run_to_end({.program = "env", .arguments = {"ptxas", "--version"}}, os::Seconds{10});
    return asked.out.find(release) != std::string::npos;
}

std::string fresh_cubin(const std::string& module, int architecture, bool optimizes)
{
    const os::TemporaryFolder folder;
    const std::filesystem::path source = folder.path() / "module.ptx";
    const std::filesystem::path cubin = folder.path() / "module.cubin";
    os::write_atomically(source, module);
    const os::Finished ptxas =
        os::run_to_end({.program = "ptxas",
                        .arguments = {text("-arch=sm_", architecture), optimizes ? "-O3" : "-O0",
                                      source, "-o", cubin}},
                       os::Seconds{60});
    if (!is_success(ptxas.ending)) {
        throw std::runtime_error{"ptxas refused valid PTX: " + ptxas.err};
    }
    return os::read_file(cubin);
}

} // namespace cuconform::kit::ptx
