#pragma once

#include "module_samples.hpp"

/// A kernel that stores what the function `seven` returns.
inline std::string ptx_that_calls_seven()
{
    return text(portable_ptx_header, R"(.extern .func (.param .b32 value) seven();
.visible .entry store_7(.param .u64 out)
{
    .reg .u64 address;
    .reg .b32 value;
    .param .b32 returned;
    ld.param.u64 address, [out];
    call (returned), seven, ();
    ld.param.b32 value, [returned];
    st.u32 [address], value;
    ret;
}
)");
}

inline std::string ptx_that_defines_seven()
{
    return text(portable_ptx_header, R"(.visible .func (.param .b32 value) seven()
{
    st.param.b32 [value], 7;
    ret;
}
)");
}

enum class LinkInputIn : std::uint8_t { memory, file };

class PendingLink {
public:
    explicit PendingLink(DriverJitOptions options = {}) : options_{std::move(options)}
    {
        require_ptx_compiler_in_driver();
        MUST(cuLinkCreate(options_.count(), options_.names(), options_.values(), state_.put()));
    }

    /// A file is removed as soon as the call has returned. An input in memory is kept.
    CUresult add(CUjitInputType type, std::string input, LinkInputIn from = LinkInputIn::memory,
                 DriverJitOptions options = {})
    {
        if (from == LinkInputIn::file) {
            return cuLinkAddFile(state_, type, ImageOnDisk{input}.path(), options.count(),
                                 options.names(), options.values());
        }
        std::string& kept = inputs_.emplace_back(std::move(input));
        const std::size_t size = kept.size() + (type == CU_JIT_INPUT_PTX ? 1 : 0);
        return cuLinkAddData(state_, type, kept.data(), size, "my_input", options.count(),
                             options.names(), options.values());
    }

    void wipe_inputs()
    {
        for (std::string& input : inputs_) {
            std::ranges::fill(input, '\0');
        }
    }

    CUresult complete() { return cuLinkComplete(state_, &cubin_, &size_); }
    CUresult destroy() { return cuLinkDestroy(state_.release()); }

    [[nodiscard]] CUlinkState state() const { return state_; }
    [[nodiscard]] const DriverJitOptions& options() const { return options_; }

    [[nodiscard]] std::string_view cubin() const
    {
        return {static_cast<const char*>(cubin_), cubin_ != nullptr ? size_ : 0};
    }

    /// Completes the link. The module is empty if there is nothing to load.
    OwnedModule loaded()
    {
        CHECK_SUCCEEDS(complete());
        const Unbroken set_up;
        OwnedModule module;
        if (cubin_ != nullptr) {
            evidence("the load", describe(cuModuleLoadData(module.put(), cubin_)));
        }
        return module;
    }

    int stored() { return stored_by_sample(sample_entry(loaded())); }

private:
    DriverJitOptions options_;
    std::vector<std::string> inputs_;
    Owned<CUlinkState, cuLinkDestroy> state_;
    void* cubin_{};
    std::size_t size_{};
};
