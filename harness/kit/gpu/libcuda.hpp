#pragma once

#include <dlfcn.h>

// Nothing links libcuda, so that a worker starts without a driver. This is inline because the layer
// of mutants, which does not link the kit, uses it too.
namespace cuconform::kit::detail {

/// Opened once, by the name that cudart opens, so it is the library that cudart gets. Null if it
/// cannot be loaded.
inline void* libcuda()
{
    static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
    return library;
}

/// Null if there is no driver, or it lacks the symbol.
inline void* find_in_libcuda(const char* symbol)
{
    return libcuda() != nullptr ? dlsym(libcuda(), symbol) : nullptr;
}

} // namespace cuconform::kit::detail
