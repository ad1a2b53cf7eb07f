#include "kit/conditions.hpp"

#include "kit/enum_names.hpp"

namespace cuconform::kit {

Subject attribute(cudaDeviceAttr which)
{
    const char* name = name_in_header(which);
    return Subject{name != nullptr ? name : "an attribute with no name"};
}

std::vector<model::Condition> needs_of(CallGroup group)
{
    switch (group) {
    case CallGroup::launches:
        return {attribute(cudaDevAttrCooperativeLaunch) == 1};
    case CallGroup::memory:
        return {attribute(cudaDevAttrHostRegisterSupported) == 1,
                attribute(cudaDevAttrManagedMemory) == 1};
    case CallGroup::pools:
        return {attribute(cudaDevAttrMemoryPoolsSupported) == 1};
    case CallGroup::sharing:
        return {attribute(cudaDevAttrIpcEventSupport) == 1, attribute(cudaDevAttrIntegrated) == 0};
    default:
        return {};
    }
}

} // namespace cuconform::kit
