#pragma once

#include "kit/kit.hpp"

inline auto has_ipc_handles()
{
    return attribute(cudaDevAttrIpcEventSupport) == 1;
}

/// Tegra shares events but no memory, and has no attribute of its own to say so.
inline auto is_discrete_gpu()
{
    return attribute(cudaDevAttrIntegrated) == 0;
}

inline auto admits_second_process()
{
    return attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault;
}

/// In a child: reports one finding.
template <class Value>
void tell_parent(const char* name, const Value& value)
{
    std::puts(text(name, ": ", value).c_str());
}

/// In a child: reports a call's result, and returns whether it succeeded.
inline bool tell_parent_result(const char* name, cudaError_t result)
{
    tell_parent(name, cleared(result));
    return result == cudaSuccess;
}

/// What the child reported under this name, or "nothing".
inline std::string told_by(const ChildRun& child, const std::string& name)
{
    REQUIRE(child.ending == "exit 0");
    const std::string start = name + ": ";
    for (const std::string& line : child.lines) {
        if (line.starts_with(start)) {
            return line.substr(start.size());
        }
    }
    return "nothing";
}

inline int read_shared_int(const void* memory)
{
    return OUTPUT_OF(int, cudaMemcpy(&out, memory, sizeof out, cudaMemcpyDefault));
}

inline void write_shared_int(void* memory, int value)
{
    MUST(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyDefault));
    synchronize();
}

/// Whether a call has written to an opaque struct that started as zeros.
template <class Opaque>
bool is_ipc_data_filled(const Opaque& opaque)
{
    return std::ranges::any_of(opaque.reserved, [](auto byte) { return byte != 0; });
}
