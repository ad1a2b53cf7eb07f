#include "kit/gpu/binding.hpp"

#include "kit/check.hpp"
#include "kit/gpu/libcuda.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>

namespace cuconform::kit {
namespace {

std::atomic<int> contexts_alive{0};
std::atomic<int> ranges_alive{0};

/// 1 if the symbol is a form of one of these functions, and else 0.
int count_among(std::string_view symbol, std::initializer_list<std::string_view> functions)
{
    return static_cast<int>(std::ranges::count(functions, symbol.substr(0, symbol.find('_'))));
}

void* address_to_call(const char* symbol)
{
    void* const real = driver_symbol(symbol);
    void* const wrapper = dlsym(RTLD_DEFAULT, text(detail::driver_wrapper_prefix, symbol).c_str());
    return wrapper != nullptr ? wrapper : real;
}

} // namespace

void* driver_symbol(const char* symbol)
{
    if (detail::libcuda() == nullptr) {
        throw std::runtime_error{text("libcuda.so.1 cannot be loaded, to call ", symbol)};
    }
    void* const address = detail::find_in_libcuda(symbol);
    unsupported_unless(address != nullptr, text("a driver that has ", symbol));
    return address;
}

detail::BoundFunction::BoundFunction(const char* symbol)
    : address_{address_to_call(symbol)},
      contexts_made_{count_among(symbol, {"cuCtxCreate", "cuCtxAttach", "cuGreenCtxCreate"}) -
                     count_among(symbol, {"cuCtxDestroy", "cuCtxDetach", "cuGreenCtxDestroy"})},
      ranges_made_{count_among(symbol, {"cuMemAddressReserve"}) -
                   count_among(symbol, {"cuMemAddressFree"})}
{
}

CUresult detail::BoundFunction::counted(CUresult result) const
{
    if (result == CUDA_SUCCESS && (contexts_made_ != 0 || ranges_made_ != 0)) {
        contexts_alive += contexts_made_;
        ranges_alive += ranges_made_;
    }
    return result;
}

detail::DriverBalance detail::take_driver_balance()
{
    return {contexts_alive.exchange(0), ranges_alive.exchange(0)};
}

} // namespace cuconform::kit
