#include "kit/kit.hpp"

namespace {

constexpr std::size_t bytes = 16 * MiB;

void check_rates(const std::vector<std::pair<std::string, std::function<void()>>>& transfers)
{
    std::vector<Sampler> samplers;
    samplers.reserve(transfers.size());
    for (const auto& transfer : transfers) {
        samplers.push_back({transfer.first, [&] {
                                return gigabytes_per_second(bytes, [&] {
                                    transfer.second();
                                    synchronize();
                                });
                            }});
    }
    for (const Samples& rate : measure_each("GB/s", samplers, few_rounds)) {
        CHECK(rate.median() > 0.1);
    }
}

} // namespace

CLAIM(
    "cost.bandwidth",
    .says = "Copies and memsets of 16 MiB move over 0.1 GB/s, in each direction and on the device.",
    .sources = {observed("Data loaders and checkpoints are bound by these rates.")},
    .about = {"cudaMemcpy", "cudaMemcpyAsync", "cudaMemsetAsync", "cuMemcpyHtoDAsync",
              "cuMemcpyDtoHAsync", "cuMemcpyDtoDAsync"},
    .kind = Kind::measured,
    .remark = "No document promises a rate, so the bound is loose. A diff finds one that has "
              "fallen to a third.")
{
    const DeviceArray<char> device(bytes);
    const DeviceArray<char> other(bytes);
    const PinnedArray<char> pinned(bytes);
    std::vector<char> pageable(bytes);
    const Stream stream;
    const auto copy = [](void* to, const void* from) {
        return [=] { MUST(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); };
    };
    const auto queue = [&](void* to, const void* from) {
        return [=, &stream] { MUST(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)); };
    };
    const CUdeviceptr address = driver_address(device);
    check_rates({
        {"cudaMemcpy from pinned", copy(device, pinned)},
        {"cudaMemcpy to pinned", copy(pinned, device)},
        {"cudaMemcpy from pageable", copy(device, pageable.data())},
        {"cudaMemcpy to pageable", copy(pageable.data(), device)},
        {"cudaMemcpy on the device", copy(other, device)},
        {"cudaMemcpyAsync from pinned", queue(device, pinned)},
        {"cudaMemcpyAsync to pinned", queue(pinned, device)},
        {"cudaMemcpyAsync on the device", queue(other, device)},
        {"cudaMemsetAsync", [&] { MUST(cudaMemsetAsync(device, 1, bytes, stream)); }},
        {"cuMemcpyHtoDAsync", [&] { MUST(cuMemcpyHtoDAsync(address, pinned, bytes, stream)); }},
        {"cuMemcpyDtoHAsync", [&] { MUST(cuMemcpyDtoHAsync(pinned, address, bytes, stream)); }},
        {"cuMemcpyDtoDAsync",
         [&] { MUST(cuMemcpyDtoDAsync(driver_address(other), address, bytes, stream)); }},
    });
}
