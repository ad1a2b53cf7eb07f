#include "worker/standalone/assertions.hpp"

#include <stdexcept>

namespace cuconform::standalone {

void assert_that(Assertion assertion, const char* expression, bool is_required)
{
    const bool must_stop = is_required && !assertion.passed;
    assertion.expression = expression;
    assertion.is_required = is_required;
    kit::detail::judge(std::move(assertion));
    if (must_stop) {
        throw std::runtime_error{"a REQUIRE failed"};
    }
}

} // namespace cuconform::standalone
