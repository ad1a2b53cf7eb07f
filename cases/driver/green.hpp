#pragma once

#include "context_state.hpp"

// Sets of SMs, and green contexts on them.

inline CUdevResource sms_of_gpu()
{
    const Unbroken set_up;
    CUdevResource sms{};
    const CUresult result = cuDeviceGetDevResource(gpu, &sms, CU_DEV_RESOURCE_TYPE_SM);
    unsupported_unless(result != CUDA_ERROR_NOT_SUPPORTED, "green contexts");
    MUST(result);
    return sms;
}

/// 0 for a resource of any other type.
inline unsigned sm_count_in(const CUdevResource& resource)
{
    return resource.type == CU_DEV_RESOURCE_TYPE_SM ? resource.sm.smCount : 0;
}

inline unsigned sm_count_of_context(CUcontext context)
{
    CUdevResource sms{};
    MUST(cuCtxGetDevResource(context, &sms, CU_DEV_RESOURCE_TYPE_SM));
    return sm_count_in(sms);
}

inline unsigned sm_count_of_green(CUgreenCtx green)
{
    CUdevResource sms{};
    MUST(cuGreenCtxGetDevResource(green, &sms, CU_DEV_RESOURCE_TYPE_SM));
    return sm_count_in(sms);
}

/// A size of group that every architecture can make.
inline constexpr unsigned usual_sm_group = 8;

struct SmSplit {
    std::vector<CUdevResource> groups{};
    CUdevResource remainder{};
};

/// Up to `most` groups of `least` SMs or more. The call is the claim's own.
inline SmSplit split_sms(const CUdevResource& input, unsigned least, unsigned most,
                         unsigned flags = 0)
{
    SmSplit split{std::vector<CUdevResource>(most)};
    unsigned count = most;
    MUST(cuDevSmResourceSplitByCount(split.groups.data(), &count, &input, &split.remainder, flags,
                                     least));
    split.groups.resize(count);
    return split;
}

/// Set-up: just so many groups of the GPU's SMs.
inline SmSplit sm_groups(unsigned count, unsigned least = usual_sm_group)
{
    const Unbroken set_up;
    const CUdevResource all = sms_of_gpu();
    unsupported_unless(all.sm.smCount > count * least, "a GPU with more SMs");
    SmSplit split = split_sms(all, least, count);
    unsupported_unless(split.groups.size() == count, "a GPU with more SMs");
    return split;
}

inline CUdevResource one_sm_group(unsigned least = usual_sm_group)
{
    return sm_groups(1, least).groups.front();
}

inline CUdevResourceDesc descriptor_of_resources(std::vector<CUdevResource> resources)
{
    return OUTPUT_OF(
        CUdevResourceDesc,
        cuDevResourceGenerateDesc(&out, resources.data(), static_cast<unsigned>(resources.size())));
}

using OwnedGreenPartition = Owned<CUgreenCtx, cuGreenCtxDestroy>;

/// The calls are the claim's own.
inline OwnedGreenPartition green_context_on(const std::vector<CUdevResource>& resources)
{
    OwnedGreenPartition green;
    MUST(cuGreenCtxCreate(green.put(), descriptor_of_resources(resources), gpu,
                          CU_GREEN_CTX_DEFAULT_STREAM));
    return green;
}

/// Set-up: a green context.
class GreenPartition : public OwnedGreenPartition {
public:
    explicit GreenPartition(const CUdevResource& sms = one_sm_group())
    {
        const Unbroken set_up;
        const CUresult result = cuGreenCtxCreate(put(), descriptor_of_resources({sms}), gpu,
                                                 CU_GREEN_CTX_DEFAULT_STREAM);
        unsupported_unless(result != CUDA_ERROR_NOT_SUPPORTED, "green contexts");
        MUST(result);
    }

    [[nodiscard]] CUcontext context() const
    {
        const Unbroken set_up;
        return OUTPUT_OF(CUcontext, cuCtxFromGreenCtx(&out, get()));
    }
};

/// So that no green context is destroyed under work of its own.
inline CUresult finish_and_destroy_stream(CUstream stream)
{
    cuStreamSynchronize(stream);
    return cuStreamDestroy(stream);
}

/// Set-up: a non-blocking stream of any context. Declare it after a green context that owns it.
class StreamInContext : public Owned<CUstream, finish_and_destroy_stream> {
public:
    explicit StreamInContext(CUcontext context)
    {
        const Unbroken set_up;
        const InContext current{context};
        MUST(cuStreamCreate(put(), CU_STREAM_NON_BLOCKING));
    }
};
