#include "support/program.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE_FIXTURE(Program, "the kit sees what a process holds, and what its cgroup can spare")
{
    const os::Finished finished = run({"kit.spare-memory", "kit.held-resources"});
    CHECK_HAS(finished.out, "2 hold");
    CHECK(finished.ending.code == 0);
}

} // namespace
} // namespace cuconform::tests
