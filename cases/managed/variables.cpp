#include "kit/kit.hpp"

// A __managed__ variable changes how a whole program starts, so the worker has none of its own.

namespace {

Compilation program_with_managed_variable(const std::string& main_body)
{
    const std::string qualifier = CONTROL("__managed__", "__device__");
    return build_program(R"(#include <cstdio>
#include <cstdlib>
)" + qualifier + R"( int x = 1;
__global__ void double_it() { x *= 2; }
void show() { printf("%d\n", x); fflush(stdout); }
void double_on_device() { double_it<<<1, 1>>>(); if (cudaDeviceSynchronize()) exit(2); }
int main() { )" + main_body + " }",
                         {"-arch=all-major"});
}

Compilation taking_turns()
{
    return program_with_managed_variable("x = 21; double_on_device(); show();");
}

Compilation across_reset()
{
    return program_with_managed_variable(
        "x = 21; show(); cudaDeviceReset(); cudaSetDevice(0); double_on_device(); show();");
}

} // namespace

CLAIM(
    "managed.variable-both-sides",
    .says = "A __managed__ variable is read and written directly by both sides.",
    .sources = {tutorial::basics("统一内存机制下的__managed__变量")}, .kind = Kind::own_process,
    .needs = {attribute(cudaDevAttrManagedMemory) == 1}, .variables = one_queue(),
    .compiles = [] { taking_turns(); }, .shares_gpu = true)
{
    CHECK(run_program(taking_turns()).lines == Lines{"42"});
}

CLAIM(
    "managed.variable-application-lifetime",
    .says = "A __managed__ variable lives as long as the application.",
    .sources = {tutorial::basics("变量类型限定符")}, .kind = Kind::own_process,
    .needs = {attribute(cudaDevAttrManagedMemory) == 1}, .variables = one_queue(),
    .remark = "The tutorial sets this against __device__ variables, which live as long as a "
              "context. So the value must outlive one.",
    .compiles = [] { across_reset(); }, .shares_gpu = true)
{
    const ChildRun run = run_program(across_reset());
    REQUIRE(run.lines.size() > 0);
    REQUIRE(run.lines.front() == "21");
    CHECK(run.lines == Lines{"21", "42"});
}
