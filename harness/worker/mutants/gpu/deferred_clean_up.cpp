#include "worker/mutants/gpu/debts.hpp"

#include <cuda_runtime_api.h>

#include <cstring>
#include <map>
#include <mutex>

namespace cuconform::mutants {
namespace {

using Release = cudaError_t (*)(void*);

struct Debts {
    std::recursive_mutex mutex;
    std::vector<std::pair<Release, void*>> put_off;
    std::vector<void*> async_frees;
    std::map<void*, Release> loans;
    std::vector<std::function<void()>> clean_ups;
    cudaStream_t stream = nullptr;
    void* decoy = nullptr;
    std::vector<void*> behind_decoy;
};

/// Never destroyed: the runtime may be called from a static destructor.
Debts& debts()
{
    static auto* const all = new Debts;
    return *all;
}

void release_what_was_put_off()
{
    const std::scoped_lock lock{debts().mutex};
    for (const auto& [release, handle] : std::exchange(debts().put_off, {})) {
        if (release(handle) != cudaSuccess) {
            cudaGetLastError(); // the claim had meant that call to fail
        }
    }
}

void make_async_frees()
{
    const std::scoped_lock lock{debts().mutex};
    for (void* memory : std::exchange(debts().async_frees, {})) {
        cudaDeviceSynchronize();
        cudaFree(memory);
        cudaGetLastError(); // the claim may have freed it by other means
    }
}

void pay_all()
{
    const std::scoped_lock lock{debts().mutex};
    release_what_was_put_off();
    make_async_frees();
    for (const auto& clean_up : std::exchange(debts().clean_ups, {})) {
        clean_up();
        cudaGetLastError(); // the claim may have freed it by other means
    }
}

Release take_loan(void* memory)
{
    const std::scoped_lock lock{debts().mutex};
    const auto loan = debts().loans.extract(memory);
    return loan.empty() ? nullptr : loan.mapped();
}

void see_through_decoy(void*& memory)
{
    const std::scoped_lock lock{debts().mutex};
    if (memory == debts().decoy && !debts().behind_decoy.empty()) {
        memory = debts().behind_decoy.back();
        debts().behind_decoy.pop_back();
    }
}

} // namespace

void put_off(const Call& call)
{
    const std::scoped_lock lock{debts().mutex};
    debts().put_off.emplace_back(reinterpret_cast<Release>(call.function().address()),
                                 call.argument<void*>(0));
}

void put_off_async_free(const Call& call)
{
    const std::scoped_lock lock{debts().mutex};
    if (debts().async_frees.size() < 4) {
        debts().async_frees.push_back(call.argument<void*>(0));
    } else {
        call.proceed();
    }
}

void when_settling(std::function<void()> clean_up)
{
    const std::scoped_lock lock{debts().mutex};
    debts().clean_ups.push_back(std::move(clean_up));
}

void* decoy_for(void* real)
{
    constexpr std::size_t bytes = std::size_t{16} << 20U;
    const std::scoped_lock lock{debts().mutex};
    if (debts().decoy == nullptr) {
        if (cudaHostAlloc(&debts().decoy, bytes, cudaHostAllocMapped | cudaHostAllocPortable) !=
            cudaSuccess) {
            return real;
        }
        std::memset(debts().decoy, 0, bytes);
        when_settling([] {
            cudaFreeHost(std::exchange(debts().decoy, nullptr));
            debts().behind_decoy.clear();
        });
    }
    debts().behind_decoy.push_back(real);
    return debts().decoy;
}

void lend(void* memory, Release release)
{
    const std::scoped_lock lock{debts().mutex};
    debts().loans[memory] = release;
}

cudaStream_t stray_stream()
{
    const std::scoped_lock lock{debts().mutex};
    if (debts().stream == nullptr) {
        cudaStreamCreateWithFlags(&debts().stream, cudaStreamNonBlocking);
    }
    return debts().stream;
}

bool pay_before(const Call& call)
{
    const Signature& function = call.signature();
    if (function.is_one_of({"cudaFree", "cudaFreeAsync", "cudaIpcCloseMemHandle"})) {
        see_through_decoy(call.argument<void*>(0));
    }
    if (function.name_has({"Malloc", "HostAlloc"})) {
        release_what_was_put_off(); // so that a loop stays within the memory that a claim may hold
    } else if (function.is_one_of({"cudaMemPoolDestroy"})) {
        make_async_frees(); // freed after its pool, memory can make driver 580 crash later
    } else if (function.is_one_of({"cudaDeviceReset"})) {
        pay_all();
        const std::scoped_lock lock{debts().mutex};
        debts().stream = nullptr; // it goes with the context
    } else if (function.is_one_of({"cudaFree", "cudaFreeHost"})) {
        if (const Release release = take_loan(call.argument<void*>(0))) {
            cudaDeviceSynchronize();
            call.code() = release(call.argument<void*>(0));
            return true;
        }
    }
    return false;
}

void settle()
{
    cudaDeviceSynchronize();
    pay_all();
}

} // namespace cuconform::mutants
