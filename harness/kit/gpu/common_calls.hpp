#pragma once

#include <memory>
#include <string>
#include <vector>

// The calls that programs repeat, for the claims that look for leaks and that time them. Unlike the
// rest of the kit's calls these count as the claim's, so `prove` can break them.
namespace cuconform::kit {

namespace detail {
struct Workbench;
struct Workpiece;
} // namespace detail

struct CommonCall {
    std::string
        name{}; ///< the function, then how it is used if that needs saying; empty for set-up
    void (*make)(detail::Workbench&, detail::Workpiece&){};
};

/// Calls that leave nothing behind when each is made once, such as a create and its destroy.
struct CallCycle {
    std::vector<CommonCall> calls{};
    int batch = 64; ///< how often to make each in a row: fewer where they are slow
};

using CallCycles = std::vector<CallCycle>;

enum class CallGroup : unsigned char {
    queries,
    streams,
    launches,
    copies,
    memory,
    pools,
    graphs,
    textures,
    sharing,
    modules,        ///< of the driver only; the claim needs `.compiles = build_small_module`
    virtual_memory, ///< of the driver only
};

CallCycles runtime_calls(CallGroup group);
CallCycles driver_calls(CallGroup group);

/// For `.about`.
std::vector<std::string> functions_in(const CallCycles& cycles);

/// "cudaMalloc, cudaFree"
std::string to_string(const CallCycle& cycle);

/// Holds the streams, memory and kernel that the calls work on.
class CallRunner {
public:
    CallRunner();

    /// Makes a batch of each call in turn, and waits for the device. Gives each one's µs a call.
    [[nodiscard]] std::vector<double> run(const CallCycle& cycle) const;

private:
    std::shared_ptr<detail::Workbench> bench_;
};

} // namespace cuconform::kit
