#pragma once

#include "module_samples.hpp"

/// Holds 96 values at once, and so takes more registers than that unless it is limited.
inline std::string ptx_with_many_registers(const std::string& directives = "")
{
    constexpr int values = 96;
    std::string loads = text(".reg .u32 held<", values, ">;\n");
    std::string stores;
    for (int index = 0; index < values; ++index) {
        loads += text("ld.volatile.u32 held", index, ", [address];\n");
        stores += text("st.volatile.u32 [address], held", values - 1 - index, ";\n");
    }
    return store_7_as_ptx(directives, loads + stores);
}

class JitCompiled {
public:
    JitCompiled(const std::string& image, DriverJitOptions options) : options_{std::move(options)}
    {
        require_ptx_compiler_in_driver();
        result_ = cuModuleLoadDataEx(module_.put(), image.c_str(), options_.count(),
                                     options_.names(), options_.values());
    }

    [[nodiscard]] CUresult result() const { return result_; }
    [[nodiscard]] const DriverJitOptions& options() const { return options_; }

    [[nodiscard]] int stored(SampleLaunch launch = {}) const
    {
        return stored_by_sample(sample_entry(module_), launch);
    }

    [[nodiscard]] int attribute(CUfunction_attribute which) const
    {
        const bool has_kernel = sample_entry(module_) != nullptr;
        CHECK(has_kernel);
        return attribute_of_sample(sample_entry(module_), which);
    }

    [[nodiscard]] int registers() const { return attribute(CU_FUNC_ATTRIBUTE_NUM_REGS); }
    [[nodiscard]] int most_threads() const
    {
        return attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    }

private:
    DriverJitOptions options_;
    OwnedModule module_;
    CUresult result_{};
};
