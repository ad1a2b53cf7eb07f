#include "base/os/files.hpp"
#include "support/records.hpp"
#include "worker/source/excerpt.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE("a claim's code comes with the definitions that it uses and no others")
{
    const std::string size = "constexpr int size = 4;\n";
    const std::string kernel = R"(/// Fills.
template <int step = 1>
__global__ void __launch_bounds__(32) fill(int* out)
{
    out[0] = size;

    out[1] = step;
}
)";
    const std::string claim = R"x(CLAIM(
    "a.wanted", .says = "Not about unused.", .needs = {only_in_the_head()})
{
    fill<<<1, 1>>>(compile(R"(

int unused;
)")); // nor unused
}
)x";
    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / "sizes.hpp", "#pragma once\n\n" + size);
    os::write_atomically(
        folder.path() / "topic.cu",
        "#include \"kit/kit.hpp\"\n#include \"sizes.hpp\"\n\nnamespace {\n\n" + kernel +
            "\nvoid unused() {}\n\nauto only_in_the_head() {}\n\n} // namespace\n\n" +
            "CLAIM(\"a.wanted-not\")\n{\n}\n\n" + claim);
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.wanted") ==
          size + "\n" + kernel + "\n" + claim);
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.absent") == "");
}

} // namespace
} // namespace cuconform::tests
