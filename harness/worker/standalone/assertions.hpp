#pragma once

#include "kit/check.hpp"

// CHECK and REQUIRE for a reproducer, which has no doctest.
namespace cuconform::standalone {

using kit::detail::Assertion;

/// The left side of an assertion. Comparing it keeps both sides for the report.
template <class Left>
class Operand {
public:
    explicit Operand(const Left& left) : left_{&left} {}

    // clang-format off
    template <class Right> Assertion operator==(const Right& right) const { return is(*left_ == right, "==", right); }
    template <class Right> Assertion operator!=(const Right& right) const { return is(*left_ != right, "!=", right); }
    template <class Right> Assertion operator<=(const Right& right) const { return is(*left_ <= right, "<=", right); }
    template <class Right> Assertion operator>=(const Right& right) const { return is(*left_ >= right, ">=", right); }
    template <class Right> Assertion operator<(const Right& right) const { return is(*left_ < right, "<", right); }
    template <class Right> Assertion operator>(const Right& right) const { return is(*left_ > right, ">", right); }
    // clang-format on

    explicit operator Assertion() const { return is(static_cast<bool>(*left_), "", true); }

private:
    template <class Right>
    Assertion is(bool passed, const char* relation, const Right& right) const
    {
        return {.passed = passed,
                .left = kit::describe(*left_),
                .relation = relation,
                .right = kit::describe(right)};
    }

    const Left* left_;
};

/// `Capture{} << a == b` takes `a` first, since << binds more tightly than any comparison.
struct Capture {
    template <class Left>
    Operand<Left> operator<<(const Left& left) const
    {
        return Operand<Left>{left};
    }
};

/// Records it, and ends the variant if it is a REQUIRE that failed.
void assert_that(Assertion assertion, const char* expression, bool is_required);

} // namespace cuconform::standalone

#define CUCONFORM_ASSERT(is_required, expression, ...)                                             \
    ::cuconform::standalone::assert_that(static_cast<::cuconform::standalone::Assertion>(          \
                                             ::cuconform::standalone::Capture{} << __VA_ARGS__),   \
                                         expression, is_required)
#define CHECK(...) CUCONFORM_ASSERT(false, #__VA_ARGS__, __VA_ARGS__)
#define REQUIRE(...) CUCONFORM_ASSERT(true, #__VA_ARGS__, __VA_ARGS__)

/// A reproducer has one claim, whose fields are there for the reader.
#define CLAIM(...) void experiment()
#define ROW(id, call, ...)                                                                         \
    void experiment()                                                                              \
    {                                                                                              \
        call;                                                                                      \
    }                                                                                              \
    void experiment()
