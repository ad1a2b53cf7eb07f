#include "worker/standalone/program.hpp"

#include "kit/check.hpp"
#include "kit/recorder.hpp"
#include "model/quantities.hpp"

#include <cuda_runtime_api.h>

#include <cstdlib>
#include <iostream>

namespace cuconform::standalone {
namespace {

void print_variant(const model::Variant& variant)
{
    std::cout << '\n' << variant.name << ": " << model::name_of(variant.verdict);
    std::cout << (is_decided(variant.verdict) ? "" : ": " + variant.reason) << '\n';
    for (const model::Check& check : variant.checks) {
        std::cout << "  CHECK(" << check.expression << (check.passed ? ")" : ")  FAILED")
                  << "\n    expected " << check.expected << "\n    saw      " << check.seen << '\n';
    }
    for (const model::Evidence& evidence : variant.evidence) {
        if (variant.verdict != model::Verdict::holds) {
            std::cout << "  " << evidence.label << '\n' << evidence.text << '\n';
        }
    }
}

void print_outcome(const model::Outcome& outcome)
{
    for (const model::Variant& variant : outcome.variants) {
        print_variant(variant);
    }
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

int run(const Program& program, int count, char** arguments)
{
    const std::vector<std::string> words(arguments + 1, arguments + count);
    if (program.child_main != nullptr && words.size() >= 2 && words.front() == "--child") {
        return program.child_main(std::span{words}.subspan(1));
    }
    if (program.setting.may_fault && words != std::vector<std::string>{"--allow-faults"}) {
        std::cerr << "This faults a kernel on purpose, which can put an Xid in the node's log. "
                     "Pass --allow-faults to go ahead.\n";
        return 3;
    }
    for (const auto& [name, value] : program.variables) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    if (int is_shared = 0;
        program.setting.may_fault &&
        cudaDeviceGetAttribute(&is_shared, cudaDevAttrMpsEnabled, 0) == cudaSuccess &&
        is_shared != 0) {
        std::cerr << "This faults a kernel, which under MPS would kill the other clients' work.\n";
        return 3;
    }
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
