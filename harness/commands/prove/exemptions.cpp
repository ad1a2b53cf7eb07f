#include "commands/prove/exemptions.hpp"

#include "model/claim.hpp"

#include <vector>

namespace cuconform::prove {

std::optional<std::string> exemption_of(const std::string& function)
{
    struct Exemption {
        const char* reason;
        std::vector<std::string> patterns;
    };
    static const std::vector<Exemption> exemptions{
        {"needs a resource of OpenGL, Direct3D or another graphics API", {"cu*Graphics*"}},
        {"needs memory or a semaphore that Vulkan, Direct3D or NvSci exported", {"cu*External*"}},
        {"needs the NvSci libraries, which are not part of the toolkit", {"cu*NvSci*"}},
        {"needs Windows", {"cuDeviceGetLuid"}},
        {"needs two GPUs", {"cuCtx*PeerAccess", "cuDeviceGetP2P*"}},
        {"needs two GPUs that an NVSwitch joins", {"cuMulticast*"}},
        {"needs a GPU with a decompression engine", {"cuMemBatchDecompressAsync"}},
        {"needs compute capability 10.0", {"cuTensorMapEncodeIm2colWide"}},
        {"needs a network card that writes to the GPU", {"cuFlushGPUDirectRDMAWrites"}},
        {"needs a library with unified functions, which no documented flag of nvcc makes",
         {"cuLibraryGetUnifiedFunction"}},
        {"needs a notification, which comes only when a process is over its budget of memory",
         {"cuDevice*AsyncNotification"}},
        {"does nothing on a GPU whose banks have a fixed size, as all from sm_70 on have",
         {"cuCtxSetSharedMemConfig", "cuFuncSetSharedMemConfig"}},
        {"changes only speed", {"cuCtxResetPersistingL2Cache"}},
        {"its effect shows only in the codes that calls return",
         {"cuInit", "cuDevicePrimaryCtxRelease", "cuMemAddressFree"}},
        {"only gives a handle, and no mutant may give one that is not valid",
         {"cuCtxAttach", "cuDevicePrimaryCtxRetain", "cuMemImportFromShareableHandle",
          "cuMemRetainAllocationHandle", "cuTexRefCreate"}},
        {"has no effect that a claim could see", {"cuParamSetTexRef"}},
        {"no mutant may skip it, since a process would stay paused",
         {"cuCheckpointProcessRestore", "cuCheckpointProcessUnlock"}},
        {"only claims that need --thorough see its effect",
         {"cuCheckpoint*", "cuCtxDetach", "cuDevicePrimaryCtxReset", "cuGreenCtxDestroy",
          "cuIpcCloseMemHandle", "cuLinkCreate", "cuMemPoolImportFromShareableHandle",
          "cuMemPool*portPointer"}},
    };
    for (const auto& [reason, patterns] : exemptions) {
        if (model::is_selected(patterns, function)) {
            return reason;
        }
    }
    return std::nullopt;
}

} // namespace cuconform::prove
