#include "commands/run/diagnosis.hpp"

#include "base/os/pattern.hpp"
#include "model/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

/// The runtime's codes, by number: this program is built without CUDA's headers.
enum Code : std::uint16_t {
    memory_allocation = 2,
    initialization_error = 3,
    stub_library = 34,
    insufficient_driver = 35,
    devices_unavailable = 46,
    no_device = 100,
    invalid_device = 101,
    no_kernel_image = 209,
    ecc_uncorrectable = 214,
    jit_compiler_not_found = 221,
    unsupported_ptx_version = 222,
    jit_compilation_disabled = 223,
    symbol_not_found = 500,
    system_not_ready = 802,
    system_driver_mismatch = 803,
    compat_not_supported = 804,
    mps_connection_failed = 805,
    unknown_error = 999,
};

Problem missing_or_old_driver(const Environment& environment)
{
    if (environment.driver_cuda == unknown) {
        return {"no NVIDIA driver was found: libcuda.so.1 cannot be loaded",
                "Install the driver, or start the container with its GPUs (docker run --gpus "
                "all). Without a GPU, `run --no-gpu` runs the claims that need none."};
    }
    return {fmt::format("the driver supports CUDA {}, which is too old for toolkit {}",
                        environment.driver_cuda, environment.toolkit),
            "Upgrade the driver, or choose an older toolkit with --toolkit.", true};
}

Problem hidden_gpu(const Environment& environment)
{
    const auto visible = environment.variables.find("CUDA_VISIBLE_DEVICES");
    if (visible == environment.variables.end()) {
        return {"the driver sees no GPU",
                "Check that `nvidia-smi -L` lists one, and that /dev/nvidia* can be opened."};
    }
    return {fmt::format("CUDA_VISIBLE_DEVICES=\"{}\" selects no usable GPU", visible->second),
            "Unset it, or give it ordinals, UUIDs, UUID prefixes or MIG names from "
            "`nvidia-smi -L`, each once."};
}

Problem mismatched_driver(const Environment& environment)
{
    if (environment.libcuda.find("compat") != std::string::npos &&
        std::is_lt(compare_versions(environment.driver, environment.kernel_module))) {
        return {fmt::format("the forward-compatibility library {} hides the newer driver {}",
                            environment.libcuda, environment.kernel_module),
                "Take its folder off LD_LIBRARY_PATH and out of /etc/ld.so.conf.d, or remove "
                "cuda-compat from the image."};
    }
    return {fmt::format("libcuda {} does not match the kernel module {}", environment.driver,
                        environment.kernel_module),
            "Remove a stale cuda-compat package from the library path, or reboot after a "
            "driver upgrade."};
}

bool has_gpu_device(const std::filesystem::path& devices)
{
    const os::Pattern gpu{"^(nvidia[0-9]+|dxg)$"}; // WSL has one device for all its GPUs
    std::error_code unreadable;
    return std::ranges::any_of(
        std::filesystem::directory_iterator{devices, unreadable},
        [&](const auto& entry) { return gpu.is_in(entry.path().filename().string()); });
}

/// A container gets the devices and each part of the driver separately, and can lack any of them.
std::optional<Problem> withheld_from_container(int code, const Environment& environment,
                                               const std::filesystem::path& devices)
{
    const bool lacks_libcuda = code == insufficient_driver && environment.driver_cuda == unknown;
    if (environment.container == none || environment.container == unknown ||
        (!lacks_libcuda && code != no_device)) {
        return std::nullopt;
    }
    if (!has_gpu_device(devices)) {
        return Problem{
            "this container was given no GPU: it has no /dev/nvidia0 or the like",
            "Start it with `docker run --gpus all`, or in Kubernetes ask for nvidia.com/gpu and "
            "NVIDIA's runtime class. Without a GPU, `run --no-gpu` runs the claims that need "
            "none."};
    }
    if (lacks_libcuda) {
        return Problem{"this container was given a GPU, but not libcuda.so.1",
                       "Add `compute` to NVIDIA_DRIVER_CAPABILITIES. Where the driver is mounted "
                       "as a folder, put that on LD_LIBRARY_PATH."};
    }
    return std::nullopt;
}

Problem problem_for(int code, const Environment& environment)
{
    switch (code) {
    case insufficient_driver:
        return missing_or_old_driver(environment);
    case stub_library:
        return {fmt::format("the libcuda that was loaded is the toolkit's stub, {}",
                            environment.libcuda),
                "Take the stubs folder off LD_LIBRARY_PATH and out of the loader's cache: it is "
                "for linking only."};
    case symbol_not_found:
        return {
            "a part of the driver is missing, most often a library that a container was not given",
            "Upgrade the NVIDIA Container Toolkit (or Docker Desktop) to one that knows this "
            "driver, and keep `compute` among NVIDIA_DRIVER_CAPABILITIES."};
    case system_driver_mismatch:
        return mismatched_driver(environment);
    case compat_not_supported:
        return {"a forward-compatibility libcuda was loaded on a GPU that does not support one",
                "Take the cuda-compat folder off the library path."};
    case system_not_ready:
        return {"the fabric manager is not running, or does not match the driver",
                "Install the nvidia-fabricmanager of the driver's version, and start its service."};
    case initialization_error:
    case unknown_error:
        return {"the driver cannot start, most often because nvidia_uvm is missing or broken",
                "Check that /dev/nvidia-uvm exists, and reload the nvidia_uvm module. A process "
                "forked after CUDA started fails the same way."};
    case no_device:
    case invalid_device:
        return hidden_gpu(environment);
    case devices_unavailable:
        return {
            "the GPU is in an exclusive compute mode, and another process has it",
            "Wait for that process (nvidia-smi lists it), or choose another GPU with --device."};
    case memory_allocation:
        return {
            "there is no memory for a context: the GPU is full, or the address space is limited",
            "Look for other processes with nvidia-smi, and lift `ulimit -v`."};
    case ecc_uncorrectable:
        return {"the GPU has an uncorrectable ECC error",
                "Drain the node and have its operator look at `nvidia-smi -q -d ECC`."};
    case mps_connection_failed:
        return {"the MPS control daemon cannot be reached",
                "Start nvidia-cuda-mps-control, or correct CUDA_MPS_PIPE_DIRECTORY."};
    case no_kernel_image:
        return {fmt::format("the worker has no code for {}: it was built for {}",
                            environment.architecture, environment.built_for),
                "Rebuild on this machine, or with -DCUCONFORM_ARCHITECTURES=all.", true};
    case unsupported_ptx_version:
        return {fmt::format("the worker has only PTX for {}, and toolkit {}'s PTX is newer than "
                            "the driver's CUDA {}",
                            environment.architecture, environment.toolkit, environment.driver_cuda),
                "Rebuild for this GPU, use an older toolkit, or upgrade the driver.", true};
    case jit_compiler_not_found:
        return {"the worker's PTX must be compiled, and the driver's compiler is missing",
                "Put libnvidia-ptxjitcompiler.so.1 beside libcuda, or rebuild for this GPU."};
    case jit_compilation_disabled:
        return {"the worker's PTX must be compiled, and that is turned off",
                "Unset CUDA_DISABLE_PTX_JIT, CUDA_DISABLE_JIT and CUDA_FORCE_PTX_JIT, or rebuild "
                "for this GPU."};
    default:
        return {"the GPU cannot be used",
                "Look for Xid messages in the kernel log, and check nvidia-smi."};
    }
}

} // namespace

Problem diagnose(const StartFailure& failure, const Environment& environment,
                 const std::filesystem::path& devices)
{
    Problem problem = withheld_from_container(failure.code, environment, devices)
                          .value_or(problem_for(failure.code, environment));
    problem.cause += fmt::format(" ({} returned {}, {})", failure.call, failure.code, failure.name);
    return problem;
}

} // namespace cuconform::run
