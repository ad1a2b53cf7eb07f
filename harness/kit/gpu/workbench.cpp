#include "kit/gpu/workbench.hpp"

#include "kit/gpu/device.hpp"

namespace cuconform::kit::detail {

Workbench::Workbench()
{
    const OwnCalls own;
    MUST(cudaEventRecord(began, idle));
    MUST(cudaEventRecord(ended, idle));
    MUST(cudaGetFuncBySymbol(&function, kernel.function()));
    MUST(cuCtxGetCurrent(&context));
    if (device_attribute(cudaDevAttrMemoryPoolsSupported) == 1) {
        MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
        MUST(cudaMallocAsync(pooled.put(), bytes, idle));
    }
    synchronize();
}

std::string name_of_call(std::string_view code, std::string_view how)
{
    return text(code.substr(0, code.find('(')), how.empty() ? "" : " ", how);
}

} // namespace cuconform::kit::detail
