#include "commands/audit/machine_failure.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <sys/resource.h>

#include <csignal>

namespace cuconform::audit {
namespace {

bool is_address_space_limited()
{
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

} // namespace

std::string machine_cause_of_build(const LimitedRun& build)
{
    static const os::Pattern shortage{
        "[Oo]ut of memory|memory exhausted|Cannot allocate memory|Memory allocation fail|"
        "terminate called|failed to map segment|No space left|Disk quota exceeded|"
        "Input/output error|Too many open files|Resource temporarily unavailable|[Cc]annot fork|"
        "Killed|died due to signal|terminated with signal|Segmentation fault|"
        "error while loading shared libraries|^(bwrap|prlimit): .*"};
    static const os::Pattern library{
        R"(\b(cublas(_v2|Lt|Xt)?|cudnn|cufft(Xt)?|curand(_kernel)?|cusolver(Dn|Sp)|cusparse|mpi|nccl|npp|)"
        R"(nvjpeg|nvml|nvrtc|nvToolsExt|cuda_profiler_api)\.h: No such file|cannot find -l\w+)"};
    if (!build.excess.empty()) {
        return "nvcc " + build.excess;
    }
    if (build.finished.ending.signal != 0) {
        return "nvcc was ended by " + to_string(build.finished.ending);
    }
    const std::string log = build.finished.out + '\n' + build.finished.err;
    for (const std::string_view whole : split(log, '\n')) {
        const std::string line = head_of(whole);
        if (whole.starts_with(' ') || contains(line, "#error") || contains(line, "static assert")) {
            continue; // the page's own words
        }
        if (const auto match = shortage.find_in(line)) {
            return "the compiler failed on this machine: " + match->front();
        }
        if (const auto match = library.find_in(line)) {
            return "this machine lacks a library: " + match->front();
        }
    }
    return "";
}

std::string machine_cause_of_run(const LimitedRun& run)
{
    static const os::Pattern not_started{
        "^(bwrap|prlimit): .*|error while loading shared libraries: .*"};
    static const os::Pattern of_gpu{
        "cudaError(DevicesUnavailable|InsufficientDriver|NoKernelImageForDevice|"
        "UnsupportedPtxVersion|ECCUncorrectable)|is/are busy or unavailable|"
        "driver version is insufficient|no kernel image is available|"
        "compiled with an unsupported toolchain|uncorrectable ECC error"};
    static const os::Pattern of_memory{"bad_alloc|cudaErrorMemoryAllocation|out of memory"};
    const auto& [ending, out, err] = run.finished;
    if (run.excess.empty() && ending.signal == SIGKILL) {
        return "it was killed from outside, as when memory runs out";
    }
    if (const auto match = not_started.find_in(head_of(err)); match && !is_success(ending)) {
        return "it could not start on this machine: " + match->front();
    }
    // A program that ends well may print these words on purpose. The watcher's are on stderr.
    const std::string said = is_success(ending) ? err : out + err;
    if (const auto match = of_gpu.find_in(said)) {
        return "this GPU or its driver could not run it: " + match->front();
    }
    return of_memory.is_in(said) && is_address_space_limited()
               ? "it ran out of memory under `ulimit -v`"
               : "";
}

} // namespace cuconform::audit
