#include "kit/kit.hpp"

namespace {

struct Answers {
    bool scalar;
    bool array;
    bool shared;
    bool device_array;
    bool allocated;
};

__device__ float device_array[100];

enum class Predicate : std::uint8_t { is_local, is_global };

__device__ bool ask(Predicate predicate, const void* pointer)
{
    asm volatile("" : "+l"(pointer)); // hides its origin, so the GPU answers and not the optimizer
    return (predicate == Predicate::is_local ? __isLocal(pointer) : __isGlobal(pointer)) != 0;
}

__global__ void ask_of_each(Predicate predicate, const float* allocated, Answers* answers)
{
    const float scalar = 5;
    const int array[3]{};
    __shared__ int shared;
    answers->scalar = ask(predicate, &scalar);
    answers->array = ask(predicate, array);
    answers->shared = ask(predicate, &shared);
    answers->device_array = ask(predicate, device_array);
    answers->allocated = ask(predicate, allocated);
}

Answers answers_of(Predicate predicate)
{
    const DeviceArray<float> allocated(100);
    const DeviceValue<Answers> answers;
    ask_of_each<<<1, 1>>>(predicate, allocated, answers);
    return answers.read();
}

} // namespace

CLAIM("spaces.is-local",
      .says = "__isLocal is true of a kernel's scalar and array, and false of a __shared__ "
              "variable.",
      .sources = {tutorial::memory_model("2.内存实例")},
      .remark = "Taking a scalar's address is what moves it from a register to local memory.")
{
    const Answers is_local = answers_of(CONTROL(Predicate::is_local, Predicate::is_global));
    CHECK(is_local.scalar);
    CHECK(is_local.array);
    CHECK(is_local.shared == false);
}

CLAIM("spaces.is-global",
      .says = "__isGlobal is true of a __device__ array and of cudaMalloc memory, and false of a "
              "kernel's local variable.",
      .sources = {tutorial::memory_model("2.内存实例")}, .quick = true)
{
    const Answers is_global = answers_of(CONTROL(Predicate::is_global, Predicate::is_local));
    CHECK(is_global.device_array);
    CHECK(is_global.allocated);
    CHECK(is_global.scalar == false);
}
