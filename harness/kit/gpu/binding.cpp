#include "kit/gpu/binding.hpp"

#include "kit/check.hpp"
#include "kit/gpu/libcuda.hpp"

#include <stdexcept>

namespace cuconform::kit {

void* driver_symbol(const char* symbol)
{
    if (detail::libcuda() == nullptr) {
        throw std::runtime_error{text("libcuda.so.1 cannot be loaded, to call ", symbol)};
    }
    void* const address = detail::find_in_libcuda(symbol);
    unsupported_unless(address != nullptr, text("a driver that has ", symbol));
    return address;
}

void* detail::bind_driver_function(const char* symbol)
{
    void* const real = driver_symbol(symbol);
    void* const wrapper = dlsym(RTLD_DEFAULT, text(driver_wrapper_prefix, symbol).c_str());
    return wrapper != nullptr ? wrapper : real;
}

} // namespace cuconform::kit
