#include "kit/gpu/device.hpp"

#include "kit/check.hpp"
#include "kit/gpu/handles.hpp"
#include "kit/gpu/kernel_call.hpp"
#include "kit/gpu/kernels.hpp"
#include "kit/recorder.hpp"

namespace cuconform::kit {

int device_attribute(cudaDeviceAttr which)
{
    const detail::OwnCalls own;
    int value = 0;
    MUST(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

void open_second_gpu()
{
    const detail::OwnCalls own;
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    unsupported_unless(count > 1, std::string{model::second_gpu});
    constexpr std::size_t enough_bytes = std::size_t{256} << 20U;
    std::size_t free = 0;
    std::size_t total = 0;
    cudaError_t opened = cleared(cudaSetDevice(1));
    if (opened == cudaSuccess) {
        opened = cleared(cudaMemGetInfo(&free, &total));
    }
    MUST(cudaSetDevice(0));
    if (opened != cudaErrorDevicesUnavailable && opened != cudaErrorMemoryAllocation) {
        detail::must(opened, "opening the second GPU");
    }
    if (free < enough_bytes) {
        inconclusive(text(model::contention_mark, "the second GPU is taken or full"));
    }
}

void synchronize()
{
    const detail::OwnCalls own;
    detail::must(cudaGetLastError(), "a launch, or an earlier call,");
    MUST(cudaDeviceSynchronize());
}

void keep_busy(cudaStream_t stream, std::chrono::microseconds duration)
{
    const detail::OwnCalls own;
    detail::launch_spin(static_cast<std::uint64_t>(duration.count()), stream);
}

void store_on_device(int* address, int value, cudaStream_t stream)
{
    const detail::OwnCalls own;
    // A failure stays as the last error, as that of any launch does.
    const KernelCall store = storing(address, value);
    static_cast<void>(cudaLaunchKernel(store.function(), 1, 1, store.arguments(), 0, stream));
}

int* illegal_address()
{
    if (!Recorder::current().setting().may_fault) {
        throw std::logic_error{"only a claim of Kind::fault may fault a kernel"};
    }
    return nullptr;
}

cudaMemoryType memory_type_of(const void* address)
{
    const detail::OwnCalls own;
    cudaPointerAttributes attributes{};
    MUST(cudaPointerGetAttributes(&attributes, address));
    return attributes.type;
}

double device_milliseconds(const std::function<void()>& queue)
{
    const Event start;
    const Event stop;
    {
        const detail::OwnCalls own;
        MUST(cudaEventRecord(start));
    }
    queue();
    const detail::OwnCalls own;
    MUST(cudaEventRecord(stop));
    synchronize();
    float milliseconds = 0;
    MUST(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds;
}

} // namespace cuconform::kit
