#pragma once

#include "model/names.hpp"

#include <cuda_runtime_api.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>

namespace cuconform::kit {

namespace detail {
struct GateSlot;
} // namespace detail

enum class Call : std::uint8_t { returns, blocks };

constexpr auto names_of(Call /*tag*/)
{
    return std::to_array<std::string_view>({"returned at once", "blocked"});
}

/// How long a call may take and still not count as blocked.
inline constexpr std::chrono::microseconds usual_patience = std::chrono::milliseconds{50};

/// For a call that should block, and that would take microseconds if it did not.
inline constexpr std::chrono::microseconds little_patience = std::chrono::milliseconds{10};

/// Holds a stream until it is opened, so that order is proved without sleeping.
///
/// It is a kernel that waits on a mapped flag. If nobody opens it within 400 ms it expires, and
/// the variant is inconclusive. Freeing memory waits for every closed gate, so declare a gate
/// after the memory in its scope. So is it where launches are serialized.
/// Use gates in the claim's own process: a child has no variant to make inconclusive.
class Gate {
public:
    explicit Gate(cudaStream_t stream = nullptr);
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    Gate(Gate&&) = delete;
    Gate& operator=(Gate&&) = delete;
    ~Gate();

    void open() const;

    /// The variant is inconclusive unless the stream gets as far as the gate within 100 ms.
    void wait_until_reached() const;

    /// Makes a call with the gate closed. If it does not return, another thread opens the gate.
    /// Either way the gate is open afterwards. Time that other processes take from this thread or
    /// from the GPU does not count, and if too little is left the variant is inconclusive.
    Call while_closed(const std::function<void()>& call,
                      std::chrono::microseconds patience = usual_patience) const;

private:
    void launch();
    [[nodiscard]] bool has_expired() const;

    cudaStream_t stream_;
    detail::GateSlot* slot_ = nullptr;
    std::uint32_t ticket_ = 0;
};

/// Ends the variant as inconclusive where launches are serialized. A Gate does this itself; an
/// experiment that needs kernels to run side by side, and has no gate, calls this first.
void require_asynchronous_launches();

} // namespace cuconform::kit
