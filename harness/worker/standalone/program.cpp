#include "worker/standalone/program.hpp"

#include "kit/check.hpp"
#include "kit/recorder.hpp"
#include "model/quantities.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <iostream>

namespace cuconform::standalone {
namespace {

// A name that the kit also has, such as `variant`, would bring that into every reproducer.
void print_variant(const model::Variant& tried)
{
    std::cout << '\n' << tried.name << ": " << model::name_of(tried.verdict);
    std::cout << (is_decided(tried.verdict) ? "" : ": " + tried.reason) << '\n';
    for (const model::Check& check : tried.checks) {
        std::cout << "  CHECK(" << check.expression << (check.passed ? ")" : ")  FAILED")
                  << "\n    expected " << check.expected << "\n    saw      " << check.seen << '\n';
    }
    for (const model::Evidence& shown : tried.evidence) {
        if (tried.verdict != model::Verdict::holds) {
            std::cout << "  " << shown.label << '\n' << shown.text << '\n';
        }
    }
}

void print_outcome(const model::Outcome& outcome)
{
    std::ranges::for_each(outcome.variants, print_variant);
    std::cout << '\n';
    for (const model::Measurement& measurement : outcome.measurements) {
        std::cout << "measured " << measurement.name << ": " << to_string(measurement) << '\n';
    }
    for (const auto& [name, value] : outcome.observations) {
        std::cout << "observed " << name << ": " << value << '\n';
    }
}

/// What a bug report needs, and nothing that tells which machine this is.
void print_versions(bool with_gpu)
{
    std::cout << "runtime " << CUDART_VERSION;
    int driver = 0;
    cudaDeviceProp gpu{};
    if (with_gpu && cudaDriverGetVersion(&driver) == cudaSuccess &&
        cudaGetDeviceProperties(&gpu, 0) == cudaSuccess) {
        std::cout << ", driver API " << driver << ", " << gpu.name << ", sm_" << gpu.major
                  << gpu.minor;
    }
    std::cout << '\n';
}

} // namespace

bool is_safe_to_fault(const std::vector<std::string>& arguments)
{
    if (arguments != std::vector<std::string>{"--allow-faults"}) {
        std::cerr << "This faults a kernel on purpose, which can put an Xid in the node's log. "
                     "Pass --allow-faults to go ahead.\n";
        return false;
    }
    if (int is_shared = 0;
        cudaDeviceGetAttribute(&is_shared, cudaDevAttrMpsEnabled, 0) == cudaSuccess &&
        is_shared != 0) {
        std::cerr << "This faults a kernel, which under MPS would kill the other clients' work.\n";
        return false;
    }
    return true;
}

int run(const Program& program)
{
    const model::Outcome outcome = kit::Recorder::record(program.setting, [&] {
        if (program.opens_context) {
            MUST(cudaSetDevice(0));
        }
        program.experiment();
    });
    print_outcome(outcome);
    print_versions(program.needs_gpu); // last, since the claim may be about start-up
    std::cout << program.id << ": " << model::name_of(outcome.verdict) << '\n';
    if (!is_decided(outcome.verdict)) {
        return 3;
    }
    return outcome.verdict == model::Verdict::holds ? 0 : 1;
}

} // namespace cuconform::standalone
