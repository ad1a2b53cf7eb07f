#pragma once

// Where the kit meets the layer that `cuconform prove` puts between a worker and CUDA.
namespace cuconform::kit::detail {

/// The layer exports these. In an ordinary run there is no layer, and they do nothing.
struct Hooks {
    void (*begin_claim)() = [] {};
    void (*end_claim)() = [] {};
    void (*count_own_calls)(int change) = [](int) {};
    bool (*is_changed)(const char* control) = [](const char*) { return false; };
    bool (*is_skipped)(const char* variant) = [](const char*) { return false; };
};

Hooks& hooks();

/// The layer exports its wrapper of a driver function under this and the function's symbol. Under
/// the symbol alone it could also catch the calls of cudart, and of libcuda itself.
inline constexpr const char* driver_wrapper_prefix = "cuconform_";

/// While one lives, this thread's CUDA calls are the harness's: no mutant breaks them, and they
/// are not counted as the claim's. Every call that the kit makes lies in the scope of one.
class OwnCalls {
public:
    OwnCalls() { hooks().count_own_calls(+1); }
    OwnCalls(const OwnCalls&) = delete;
    OwnCalls& operator=(const OwnCalls&) = delete;
    OwnCalls(OwnCalls&&) = delete;
    OwnCalls& operator=(OwnCalls&&) = delete;
    ~OwnCalls() { hooks().count_own_calls(-1); }
};

} // namespace cuconform::kit::detail
