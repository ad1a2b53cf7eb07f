// Mutations that answer a question wrongly, or with another object.
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>
#include <sys/mman.h>
#include <unistd.h>

namespace cuconform::mutants {
namespace {

void understate_limits(const Call& call)
{
    call.proceed();
    if (call.code() != cudaSuccess) {
        return;
    }
    if (call.signature().is_one_of({"cudaFuncGetAttributes"})) {
        cudaFuncAttributes& kernel = *call.argument<cudaFuncAttributes*>(0);
        kernel.maxThreadsPerBlock /= 2;
        kernel.maxDynamicSharedSizeBytes /= 2;
    } else {
        cudaDeviceProp& gpu = *call.argument<cudaDeviceProp*>(0);
        gpu.maxThreadsPerBlock /= 2;
        gpu.sharedMemPerBlock /= 2;
        gpu.totalGlobalMem /= 2;
        gpu.totalConstMem /= 2;
    }
}

void mistake_memory_type(const Call& call)
{
    call.proceed();
    if (call.code() == cudaSuccess) {
        cudaMemoryType& type = call.argument<cudaPointerAttributes*>(0)->type;
        type = static_cast<cudaMemoryType>((type + 1) % (cudaMemoryTypeManaged + 1));
    }
}

void describe_another_error(const Call& call)
{
    auto& error = call.argument<cudaError_t>(0);
    error = error == cudaSuccess ? cudaErrorUnknown : cudaSuccess;
    call.proceed();
}

void give_fresh_event(const Call& call)
{
    call.proceed();
    if (call.code() == cudaSuccess) {
        auto* const event = call.argument<cudaEvent_t*>(0);
        cudaEventDestroy(*event);
        call.code() = cudaEventCreateWithFlags(event, cudaEventDisableTiming);
    }
}

constexpr std::string_view empty_library = ".version 7.0\n.target sm_70\n.address_size 64\n";

void load_empty_library(const Call& call)
{
    static const std::string file = [] {
        const int descriptor = memfd_create("library", MFD_CLOEXEC);
        const bool is_written = write(descriptor, empty_library.data(), empty_library.size()) > 0;
        return is_written ? "/proc/self/fd/" + std::to_string(descriptor) : "";
    }();
    call.argument<const void*>(1) = call.signature().parameters().at(1).type == "const char*"
                                        ? file.data()
                                        : empty_library.data();
    call.proceed();
}

} // namespace

std::span<const Mutation> mutations_of_answers()
{
    static constexpr std::array mutations{
        Mutation{"understates-the-limits",
                 [](const Signature& function) {
                     return function.is_one_of(
                         {"cudaGetDeviceProperties", "cudaFuncGetAttributes"});
                 },
                 understate_limits},
        Mutation{"mistakes-the-memory-type",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaPointerGetAttributes"});
                 },
                 mistake_memory_type},
        Mutation{"describes-another-error",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaGetErrorName", "cudaGetErrorString",
                                                "cuGetErrorName", "cuGetErrorString"});
                 },
                 describe_another_error},
        Mutation{"gives-a-fresh-event",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaIpcOpenEventHandle", "cuIpcOpenEventHandle"});
                 },
                 give_fresh_event},
        Mutation{"loads-an-empty-library",
                 [](const Signature& function) {
                     return function.name_has({"LibraryLoad", "ModuleLoad"});
                 },
                 load_empty_library},
    };
    return mutations;
}

} // namespace cuconform::mutants
