#pragma once

#include "model/names.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

// Memory for a claim about size, which may hold more than the kit's arrays allow.
namespace cuconform::kit {

enum class Residence : std::uint8_t { device, pinned, registered, pageable };

constexpr auto names_of(Residence /*tag*/)
{
    return std::to_array<std::string_view>({"device", "pinned", "registered", "pageable"});
}

/// Its bytes are not cleared. Kernels can reach all but pageable memory, at `on_device`.
struct LargeMemory {
    Residence residence{};
    std::size_t size{};
    std::shared_ptr<std::byte> bytes{};
    std::byte* on_device{};
};

/// Keeps the limits of docs/design.md. The variant is unsupported on a GPU that is too small, and
/// inconclusive if other work leaves too little of it or of the host.
LargeMemory large_memory(Residence residence, std::size_t size);

} // namespace cuconform::kit
