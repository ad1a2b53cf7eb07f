#include "support/records.hpp"
#include "worker/source/names.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE("words in comments and literals name nothing")
{
    CHECK(source::names_used_in("a('\"', b /* c */, R\"x(d)\")x\", 0x1f); // e\n\"f\" g") ==
          source::Names{"a", "b", "g"});
}

TEST_CASE("only unindented lines define names")
{
    CHECK(source::names_defined_in(R"x(namespace outer {
#define MACRO(x) x
template <class T = int>
struct alignas(16) Derived : Base {
public:
    int member;
};
__global__ void __launch_bounds__(32) kernel(int* out);
const char* text = R"(
int quoted;
)";
CLAIM("a.b")
)x") == source::Names{"Derived", "kernel", "text"});
}

} // namespace
} // namespace cuconform::tests
