#include "kit/gpu/contexts.hpp"

#include "kit/check.hpp"
#include "kit/gpu/binding.hpp"
#include "kit/gpu/handles.hpp"

namespace cuconform::kit {

CUcontext current_context()
{
    const detail::OwnCalls own;
    CUcontext context = nullptr;
    MUST(cuCtxGetCurrent(&context));
    return context;
}

CUcontext spare_context()
{
    static auto* const spare = [] {
        const detail::OwnCalls own;
        // By its address, so that it is not counted as left behind.
        const auto create =
            reinterpret_cast<decltype(&cuCtxCreate_v2)>(driver_symbol("cuCtxCreate_v2"));
        CUcontext context = nullptr;
        MUST(create(&context, 0, 0));
        MUST(cuCtxPopCurrent(&context));
        return context;
    }();
    return spare;
}

InContext::InContext(CUcontext context)
{
    const detail::OwnCalls own;
    MUST(cuCtxPushCurrent(context));
}

InContext::~InContext()
{
    const detail::OwnCalls own;
    CUcontext popped = nullptr;
    detail::note_destroyed(cuCtxPopCurrent(&popped));
}

} // namespace cuconform::kit
