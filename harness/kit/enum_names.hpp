#pragma once

#include "kit/gpu/driver_api.hpp"

#include <driver_types.h>

#include <span>

// Defined by the build, from the toolkit's own headers: see cmake/Generate.cmake.
namespace cuconform::kit {

template <class Enum>
struct Enumerator {
    Enum value;
    const char* name;
};

/// All of an enum, given any of its values. To name another enum in reports, add its line.
std::span<const Enumerator<cudaDeviceAttr>> enumerators(cudaDeviceAttr);
std::span<const Enumerator<cudaError>> enumerators(cudaError);
std::span<const Enumerator<cudaAccessProperty>> enumerators(cudaAccessProperty);
std::span<const Enumerator<cudaChannelFormatKind>> enumerators(cudaChannelFormatKind);
std::span<const Enumerator<cudaDriverEntryPointQueryResult>>
    enumerators(cudaDriverEntryPointQueryResult);
std::span<const Enumerator<cudaFuncCache>> enumerators(cudaFuncCache);
std::span<const Enumerator<cudaGraphExecUpdateResult>> enumerators(cudaGraphExecUpdateResult);
std::span<const Enumerator<cudaGraphInstantiateResult>> enumerators(cudaGraphInstantiateResult);
std::span<const Enumerator<cudaGraphNodeType>> enumerators(cudaGraphNodeType);
std::span<const Enumerator<cudaLaunchMemSyncDomain>> enumerators(cudaLaunchMemSyncDomain);
std::span<const Enumerator<cudaLimit>> enumerators(cudaLimit);
std::span<const Enumerator<cudaMemAccessFlags>> enumerators(cudaMemAccessFlags);
std::span<const Enumerator<cudaMemLocationType>> enumerators(cudaMemLocationType);
std::span<const Enumerator<cudaMemcpyKind>> enumerators(cudaMemcpyKind);
std::span<const Enumerator<cudaResourceType>> enumerators(cudaResourceType);
std::span<const Enumerator<cudaSharedMemConfig>> enumerators(cudaSharedMemConfig);
std::span<const Enumerator<cudaStreamCaptureMode>> enumerators(cudaStreamCaptureMode);
std::span<const Enumerator<cudaStreamCaptureStatus>> enumerators(cudaStreamCaptureStatus);
std::span<const Enumerator<cudaSynchronizationPolicy>> enumerators(cudaSynchronizationPolicy);
std::span<const Enumerator<CUresult>> enumerators(CUresult);
std::span<const Enumerator<CUaddress_mode>> enumerators(CUaddress_mode);
std::span<const Enumerator<CUarray_format>> enumerators(CUarray_format);
std::span<const Enumerator<CUdevice_attribute>> enumerators(CUdevice_attribute);
std::span<const Enumerator<CUdriverProcAddressQueryResult>>
    enumerators(CUdriverProcAddressQueryResult);
std::span<const Enumerator<CUfilter_mode>> enumerators(CUfilter_mode);
std::span<const Enumerator<CUfunc_cache>> enumerators(CUfunc_cache);
std::span<const Enumerator<CUfunction_attribute>> enumerators(CUfunction_attribute);
std::span<const Enumerator<CUgraphExecUpdateResult>> enumerators(CUgraphExecUpdateResult);
std::span<const Enumerator<CUgraphInstantiateResult>> enumerators(CUgraphInstantiateResult);
std::span<const Enumerator<CUgraphNodeType>> enumerators(CUgraphNodeType);
std::span<const Enumerator<CUlimit>> enumerators(CUlimit);
std::span<const Enumerator<CUmemAccess_flags>> enumerators(CUmemAccess_flags);
std::span<const Enumerator<CUmemLocationType>> enumerators(CUmemLocationType);
std::span<const Enumerator<CUmemorytype>> enumerators(CUmemorytype);
std::span<const Enumerator<CUmoduleLoadingMode>> enumerators(CUmoduleLoadingMode);
std::span<const Enumerator<CUpointer_attribute>> enumerators(CUpointer_attribute);
std::span<const Enumerator<CUresourcetype>> enumerators(CUresourcetype);
std::span<const Enumerator<CUstreamCaptureMode>> enumerators(CUstreamCaptureMode);
std::span<const Enumerator<CUstreamCaptureStatus>> enumerators(CUstreamCaptureStatus);

/// Null if the value has no name. Of two names for one value, the first.
template <class Enum>
const char* name_in_header(Enum value)
{
    for (const auto& enumerator : enumerators(value)) {
        if (enumerator.value == value) {
            return enumerator.name;
        }
    }
    return nullptr;
}

} // namespace cuconform::kit
