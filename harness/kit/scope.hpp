#pragma once

#include "kit/hooks.hpp"

#include <functional>
#include <utility>

namespace cuconform::kit {

/// While one lives, this thread's CUDA calls are set-up, which `prove` never breaks.
using Unbroken = detail::OwnCalls;

/// Puts back what a claim changed, however its scope ends, so that it can share a context. The
/// calls are the kit's own, and must not throw: one that fails is seen as a leftover.
class Finally {
public:
    explicit Finally(std::function<void()> undo) : undo_{std::move(undo)} {}
    Finally(const Finally&) = delete;
    Finally& operator=(const Finally&) = delete;
    Finally(Finally&&) = delete;
    Finally& operator=(Finally&&) = delete;

    ~Finally()
    {
        const detail::OwnCalls own;
        undo_();
    }

private:
    std::function<void()> undo_;
};

} // namespace cuconform::kit
