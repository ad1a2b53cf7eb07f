#include "commands/repro/reproducer.hpp"

#include "base/input_error.hpp"
#include "commands/repro/program_text.hpp"
#include "commands/repro/read_me.hpp"
#include "model/architecture.hpp"

#include <fmt/format.h>

#include <sstream>

namespace cuconform::repro {
namespace {

using namespace model;

/// Code for the GPUs that the worker has it for, as cmake/Cuda.cmake chooses. `-arch=native` would
/// not compile beside an older GPU or none, and with PTX alone the driver would be the compiler.
std::string flags_for(Architecture lowest, const std::string& built_for)
{
    if (lowest.is_specific) {
        return fmt::format("-arch=compute_{0}a -code=sm_{0}a", lowest.number);
    }
    std::string codes;
    std::istringstream words{built_for};
    for (std::string code; words >> code;) {
        if (code.starts_with("sm_") && std::stoi(code.substr(3)) >= lowest.number) {
            codes += code + ',';
        }
    }
    return fmt::format("-arch=compute_{0} -code={1}compute_{0}", lowest.number, codes);
}

} // namespace

std::string build_command(const Claim& claim, const Catalog& suite)
{
    const auto lowest = architecture_of_file(claim.file);
    const bool has_device_lambda = claim.code.find("] __device__") != std::string::npos ||
                                   claim.code.find("] __host__") != std::string::npos;
    std::string libraries;
    for (const std::string& library : suite.libraries) {
        libraries += " -l" + library;
    }
    return fmt::format("nvcc -std=c++20 {}{} -o repro repro.cu{}",
                       lowest ? flags_for(*lowest, suite.environment.built_for) : "-arch=native",
                       has_device_lambda ? " --extended-lambda" : "", libraries);
}

std::map<std::string, std::string> reproducer(const Claim& claim, const ReproducerSources& sources,
                                              const Catalog& suite,
                                              const std::vector<Sighting>& sightings)
{
    if (claim.code.empty()) {
        throw InputError{fmt::format("the code of {} was not found when it was built: {} must "
                                     "spell its id as CLAIM(\"{}\", …), or so in a ROW",
                                     claim.id, claim.file, claim.id)};
    }
    const std::string build = build_command(claim, suite);
    const std::string paths =
        suite.libraries.empty()
            ? ""
            : "# Name the folders of your headers and libraries with -I and -L.\n";
    return {{"README.md", read_me(claim, sightings, paths + build + '\n' + run_command(claim))},
            {"repro.cu", program_text(claim, sources, build + " && " + run_command(claim))}};
}

std::string run_command(const Claim& claim)
{
    return claim.kind == Kind::fault ? "./repro --allow-faults" : "./repro";
}

} // namespace cuconform::repro
