#include "kit/check.hpp"

#include "kit/recorder.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::kit {
namespace {

template <class Code>
void check_differs_from(Code success, Code result)
{
    observe("error", cleared(result));
    detail::judge({.passed = result != success,
                   .expression = text("result != ", success),
                   .left = describe(result),
                   .relation = "!=",
                   .right = describe(success)});
}

template <class Code>
void require_success(Code result, const char* call)
{
    if (result != Code{}) {
        throw std::runtime_error{text("set-up failed: ", call, " returned ", cleared(result))};
    }
}

} // namespace

void variant(const std::string& name, const std::function<void()>& body)
{
    Recorder::current().run_variant(name, body);
}

void detail::end_as_unsupported(const std::string& precondition)
{
    throw Undecided{model::Verdict::unsupported, "needs " + precondition};
}

void inconclusive(const std::string& reason)
{
    throw Undecided{model::Verdict::inconclusive, reason};
}

void held_up_by(const std::string& other_work)
{
    inconclusive(std::string{model::contention_mark} + other_work);
}

void evidence(const std::string& label, const std::string& text)
{
    Recorder::current().add_evidence({label, text});
}

cudaError_t cleared(cudaError_t result)
{
    const detail::OwnCalls own;
    static_cast<void>(cudaGetLastError());
    return result;
}

void check_any_error(cudaError_t result)
{
    check_differs_from(cudaSuccess, result);
}

void check_any_error(CUresult result)
{
    check_differs_from(CUDA_SUCCESS, result);
}

void detail::observe(const std::string& name, const std::string& value)
{
    Recorder::current().add_observation(name, value);
}

void detail::judge(Assertion assertion)
{
    std::string expected = std::move(assertion.right);
    if (assertion.relation != "==") {
        expected = assertion.relation.empty() ? "true" : text(assertion.relation, " ", expected);
    }
    if (!assertion.is_required) {
        Recorder::current().add_check(
            {assertion.passed, assertion.expression, assertion.left, expected});
    } else if (!assertion.passed) {
        Recorder::current().fail(text("REQUIRE(", assertion.expression, ") expected ", expected,
                                      ", saw ", assertion.left));
    }
}

void detail::must(cudaError_t result, const char* call)
{
    require_success(result, call);
}

void detail::must(CUresult result, const char* call)
{
    require_success(result, call);
}

} // namespace cuconform::kit
