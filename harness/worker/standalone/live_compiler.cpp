// A reproducer has no stored compile records. It asks the nvcc that CUDACXX names, or else PATH's.
#include "base/os/process.hpp"
#include "kit/nvcc.hpp"
#include "kit/output.hpp"

#include <algorithm>

namespace cuconform::kit {
namespace {

std::string ask_nvcc(const std::filesystem::path& nvcc, const std::string& question)
{
    return os::run_to_end({.program = nvcc, .arguments = {question}}, os::Seconds{60}).out;
}

/// Throws if there is none, which must not pass for a rejection.
std::filesystem::path working_nvcc()
{
    const std::string named = os::variables()["CUDACXX"];
    std::filesystem::path nvcc = named.empty() ? "nvcc" : named;
    ask_nvcc(nvcc, "--version");
    return nvcc;
}

} // namespace

Compilation compilation_of(const Snippet& snippet)
{
    static const Compiler compiler{.nvcc = working_nvcc()};
    Snippet self_contained = snippet;
    std::erase(self_contained.flags, "--cudart=shared"); // no cudart lies beside a reproducer
    return run_nvcc(compiler, self_contained);
}

std::vector<int> toolkit_architectures()
{
    constexpr int oldest = 70;
    std::vector<int> architectures;
    for (const std::string& line : lines_of(ask_nvcc(working_nvcc(), "--list-gpu-code"))) {
        if (const int number = std::stoi(find_in(line, R"(\d+)")); number >= oldest) {
            architectures.push_back(number);
        }
    }
    std::ranges::sort(architectures);
    return architectures;
}

std::vector<int> built_architectures()
{
    return toolkit_architectures();
}

} // namespace cuconform::kit
