#pragma once

#include "commands/run/waiver.hpp"
#include "model/names.hpp"

namespace cuconform::fleet {

/// What a waiver can name in place of a claim.
enum class FleetFact : std::uint8_t {
    architecture,
    attributes,
    cuconform,
    driver,
    driver_cuda,
    gpu,
    gpu_count,
    gpus_tested,
    kernel_module,
    pcie_link,
    started,
    toolkit,
};

constexpr auto names_of(FleetFact /*tag*/)
{
    return std::to_array<std::string_view>({"architecture", "attributes", "cuconform", "driver",
                                            "driver_cuda", "gpu", "gpu_count", "gpus_tested",
                                            "kernel_module", "pcie_link", "started", "toolkit"});
}

run::Symptom symptom_of_fact(FleetFact fact, std::string_view seen);

} // namespace cuconform::fleet
