#pragma once

#include "driver.hpp"

// These claims only set and read attributes. None runs a kernel or writes to a pipe, so no dump is
// ever made, and each that sets anything has a process of its own.

/// The attributes of the current context, or those of the whole process.
struct CoreDumpScope {
    using Access = CUresult (*)(CUcoredumpSettings, void*, std::size_t*);

    Access getter;
    Access setter;

    /// Gives `unwritten` if the call leaves its output alone.
    template <class Value>
    [[nodiscard]] Value get(CUcoredumpSettings which, Value unwritten) const
    {
        std::size_t size = sizeof unwritten;
        CHECK_SUCCEEDS(getter(which, &unwritten, &size));
        return unwritten;
    }

    /// Gives 2, which is no bool, if the call leaves its output alone.
    [[nodiscard]] int is_on(CUcoredumpSettings which) const { return get<std::uint8_t>(which, 2); }

    [[nodiscard]] std::string path(CUcoredumpSettings which) const
    {
        constexpr std::array<char, 1024> unwritten{"unwritten"};
        const auto letters = get(which, unwritten);
        return {letters.begin(), std::ranges::find(letters, '\0')};
    }

    template <class Value>
    [[nodiscard]] CUresult set(CUcoredumpSettings which, Value value) const
    {
        std::size_t size = sizeof value;
        return setter(which, &value, &size);
    }

    [[nodiscard]] CUresult set_path(CUcoredumpSettings which, std::string letters) const
    {
        std::size_t size = letters.size() + 1;
        return setter(which, letters.data(), &size);
    }
};

inline constexpr CoreDumpScope core_dumps_of_context{cuCoredumpGetAttribute,
                                                     cuCoredumpSetAttribute};
inline constexpr CoreDumpScope core_dumps_of_process{cuCoredumpGetAttributeGlobal,
                                                     cuCoredumpSetAttributeGlobal};

/// The context comes first, since the process's attributes may show through it.
inline void with_each_core_dump_scope(const std::function<void(const CoreDumpScope&)>& check)
{
    synchronize(); // opens the context
    variant("the context", [&] { check(core_dumps_of_context); });
    variant("the process", [&] { check(core_dumps_of_process); });
}
