#pragma once

#include "kit/describe.hpp"
#include "kit/hooks.hpp"

#include <functional>

namespace cuconform::kit {

/// One way of trying the statement, with a verdict of its own. The claim takes the worst.
/// Whatever ends one variant, the next still runs. Nested names are joined with a comma.
void variant(const std::string& name, const std::function<void()>& body);

namespace detail {
[[noreturn]] void end_as_unsupported(const std::string& precondition);
} // namespace detail

/// Ends the variant as unsupported: `unsupported_unless(count > 1, "a second GPU")`.
/// Inline, so that static analysis knows that the condition holds afterwards.
inline void unsupported_unless(bool is_met, const std::string& precondition)
{
    if (!is_met) {
        detail::end_as_unsupported(precondition);
    }
}

/// Ends the variant as inconclusive.
[[noreturn]] void inconclusive(const std::string& reason);

/// The same, for a cause that was seen, and lies in other work on the machine.
[[noreturn]] void held_up_by(const std::string& other_work);

/// Shows text beside the variant's checks, such as what a program printed.
void evidence(const std::string& label, const std::string& text);

/// Passes on the result of a call that is meant to fail, and clears the thread's last error,
/// which would otherwise count as a leftover.
cudaError_t cleared(cudaError_t result);

/// The driver API keeps no last error. This lets one experiment serve both APIs.
inline CUresult cleared(CUresult result)
{
    return result;
}

/// The runtime's code of the same number, for where a result of either API may stand.
inline cudaError_t runtime_code(CUresult result)
{
    return static_cast<cudaError_t>(result);
}

/// For a call that its source forbids without naming a code: checks that it failed, observes the
/// code as "error", and clears it.
void check_any_error(cudaError_t result);
void check_any_error(CUresult result);

namespace detail {

struct Assertion {
    bool is_required{};
    bool passed{};
    std::string expression{};
    std::string left{};
    std::string relation{}; ///< empty for a bare condition
    std::string right{};
};

void observe(const std::string& name, const std::string& value);
void must(cudaError_t result, const char* call);
void must(CUresult result, const char* call);

/// Records a CHECK, or makes a failed REQUIRE an error.
void judge(Assertion assertion);

} // namespace detail

/// Records a stable fact that no document promises, so that a diff sees it change.
template <class Value>
void observe(const std::string& name, const Value& value)
{
    detail::observe(name, describe(value));
}

} // namespace cuconform::kit

/// REQUIRE for a set-up call that must succeed, of either API. It also works in a child process.
#define MUST(...) ::cuconform::kit::detail::must(__VA_ARGS__, #__VA_ARGS__)

/// An input of the experiment. `cuconform prove` runs the claim once more with `changed` in its
/// place, and a CHECK must then fail. Host code only; it also works in a child process.
#define CONTROL(input, changed)                                                                    \
    (::cuconform::kit::detail::hooks().is_changed(#input " → " #changed) ? (changed) : (input))
