#pragma once

#include "model/claim.hpp"

namespace cuconform::model {

inline constexpr const char* unknown = "unknown";
inline constexpr const char* none = "none";

/// Where a run took place. docs/reports.md says how each field is read.
struct Environment {
    std::string host = unknown;
    std::string architecture = none;
    std::string gpu = none;
    std::string gpu_uuid{};
    int gpu_count{};
    std::string pcie_link = unknown;

    std::string driver = unknown;
    std::string driver_cuda = unknown;
    std::string libcuda = none;
    std::string kernel_module = unknown;

    std::string toolkit = unknown;
    std::string cudart = unknown;
    std::string nvcc = unknown;
    std::string host_compiler = unknown;
    std::string built_for = unknown;

    std::string os = unknown;
    std::string linux_kernel = unknown;
    std::string cpu = unknown;
    std::string container = unknown;
    std::string hypervisor = unknown;

    std::string cuconform_version = unknown;
    std::string cuconform_commit = unknown;

    Variables variables{};                      ///< the CUDA_* variables that the run inherited
    Variables harness_variables{};              ///< those that cuconform set for every worker
    std::vector<std::string> unset_variables{}; ///< inherited ones that the workers ran without
    std::map<std::string, std::int64_t> attributes{};

    bool operator==(const Environment&) const = default;
};

struct Fact {
    std::string name{};
    std::string value{};
};

/// The environment as a reader sees it, without the device attributes.
std::vector<Fact> facts_of(const Environment& environment);

/// "NVIDIA T4, driver 550.54.15, toolkit 12.4"
std::string title_of(const Environment& environment);

/// Whether the run got as far as a GPU.
bool has_gpu(const Environment& environment);

/// Without what tells one machine from another of its kind.
Environment anonymous(Environment environment);

/// "sm_75/t4_driver-550.54.15_cuda-12.4_1a2b3c4d": safe as a path whatever the record holds.
std::string folder_of(const Environment& environment);

} // namespace cuconform::model
