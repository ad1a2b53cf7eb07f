#include "commands/prove/catch_rates.hpp"

#include <algorithm>
#include <set>

namespace cuconform::prove {
namespace {

using namespace model;

/// What deep-learning frameworks, MPI and collective libraries and plain programs call most. The
/// list is model-labelled, and rests on no count of real calls.
constexpr std::string_view common_functions = R"(
    cudaDeviceGetAttribute cudaDeviceGetStreamPriorityRange cudaDeviceSynchronize
    cudaDriverGetVersion cudaEventCreate cudaEventCreateWithFlags cudaEventDestroy
    cudaEventElapsedTime cudaEventQuery cudaEventRecord cudaEventSynchronize cudaFree cudaFreeAsync
    cudaFreeHost cudaFuncGetAttributes cudaFuncSetAttribute cudaGetDevice cudaGetDeviceCount
    cudaGetDeviceProperties cudaGetLastError cudaGraphDestroy cudaGraphExecDestroy
    cudaGraphExecUpdate cudaGraphInstantiate cudaGraphLaunch cudaHostAlloc cudaHostGetDevicePointer
    cudaHostRegister cudaHostUnregister cudaIpcGetMemHandle cudaIpcOpenMemHandle
    cudaLaunchCooperativeKernel cudaLaunchHostFunc cudaLaunchKernel cudaLaunchKernelExC cudaMalloc
    cudaMallocAsync cudaMallocHost cudaMallocManaged cudaMemGetInfo cudaMemcpy cudaMemcpy2D
    cudaMemcpy2DAsync cudaMemcpyAsync cudaMemcpyPeerAsync cudaMemcpyToSymbol cudaMemset
    cudaMemsetAsync cudaOccupancyMaxActiveBlocksPerMultiprocessor cudaPeekAtLastError
    cudaPointerGetAttributes cudaSetDevice cudaStreamAddCallback cudaStreamBeginCapture
    cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaStreamDestroy
    cudaStreamEndCapture cudaStreamGetCaptureInfo cudaStreamIsCapturing cudaStreamQuery
    cudaStreamSynchronize cudaStreamWaitEvent cudaThreadExchangeStreamCaptureMode
    cuCtxGetCurrent cuCtxGetDevice cuCtxPopCurrent cuCtxPushCurrent cuCtxSetCurrent cuCtxSynchronize
    cuDeviceGet cuDeviceGetAttribute cuDevicePrimaryCtxRetain cuEventCreate cuEventDestroy
    cuEventQuery cuEventRecord cuEventSynchronize cuFuncGetAttribute cuFuncSetAttribute
    cuGetProcAddress cuIpcGetMemHandle cuLaunchKernel cuLaunchKernelEx cuMemAddressReserve cuMemAlloc
    cuMemCreate cuMemFree cuMemGetAddressRange cuMemHostAlloc cuMemHostRegister cuMemMap cuMemRelease
    cuMemSetAccess cuMemUnmap cuMemcpy cuMemcpyAsync cuMemcpyDtoDAsync cuMemcpyDtoH cuMemcpyDtoHAsync
    cuMemcpyHtoD cuMemcpyHtoDAsync cuMemsetD32Async cuMemsetD8Async cuModuleGetFunction
    cuModuleLoadData cuModuleUnload cuPointerGetAttribute cuPointerGetAttributes cuStreamCreate
    cuStreamDestroy cuStreamQuery cuStreamSynchronize cuStreamWaitEvent )";

bool is_common(const std::string& function)
{
    return common_functions.find(' ' + function + ' ') != std::string_view::npos ||
           common_functions.find(' ' + function + '\n') != std::string_view::npos;
}

using Mutants = std::set<std::pair<std::string, std::string>>;

Mutants caught_by_plain_run(std::span<const ClaimProof> proofs, std::span<const Claim> claims)
{
    Mutants caught;
    for (const ClaimProof& proof : proofs) {
        const auto claim = std::ranges::find(claims, proof.id, &Claim::id);
        const bool is_in_plain_run = claim != claims.end() && flag_against({}, *claim).empty();
        for (const Trial& trial : proof.trials) {
            if (is_in_plain_run && trial.result == TrialResult::caught) {
                caught.emplace(trial.function, trial.change);
            }
        }
    }
    return caught;
}

} // namespace

std::vector<CatchRate> catch_rates(const layer::Api& api, std::span<const ClaimProof> proofs,
                                   std::span<const Claim> claims)
{
    const Mutants caught = caught_by_plain_run(proofs, claims);
    std::vector<CatchRate> rates;
    for (const layer::Function& function : api.functions) {
        for (const layer::Mutation& mutation : function.mutations) {
            if (mutation.area.empty()) {
                continue;
            }
            auto rate = std::ranges::find(rates, mutation.name, &CatchRate::change);
            if (rate == rates.end()) {
                rate = rates.insert(rate, {mutation.name});
            }
            const bool is_caught = caught.contains({function.name, mutation.name});
            ++rate->fitted;
            rate->caught += is_caught ? 1 : 0;
            rate->fitted_common += is_common(function.name) ? 1 : 0;
            if (is_common(function.name) && !is_caught) {
                rate->missed_common.push_back(function.name);
            }
        }
    }
    return rates;
}

} // namespace cuconform::prove
