#include "commands/report/tally.hpp"
#include "support/program.hpp"

#include <fmt/format.h>

namespace cuconform::tests {
namespace {

/// The link without NVIDIA's archive and the edition, which follows the toolkit.
std::string within_edition(const std::string& url)
{
    constexpr std::string_view archive = "https://docs.nvidia.com/cuda/archive/";
    return url.starts_with(archive) ? url.substr(url.find(".0/", archive.size()) + 3) : url;
}

TEST_CASE_FIXTURE(Program, "a citation links to its own text, or nowhere")
{
    run({"kit.cites"});
    const model::Claim claim = result("kit.cites").claim;
    std::string links = "\n";
    for (const model::Source& source : claim.sources) {
        links += fmt::format("{}\n", source.url.empty() ? "none" : within_edition(source.url));
    }
    // Each anchor is one that others quote from NVIDIA's site.
    CHECK(links == R"(
cuda-runtime-api/group__CUDART__STREAM.html#group__CUDART__STREAM_1g2021adeb17905c7ec2a3c1bf125c5435
cuda-runtime-api/group__CUDART__MEMORY.html#group__CUDART__MEMORY_1g85073372f776b4c4d5f89f7124b7bf79
cuda-driver-api/group__CUDA__CTX.html#group__CUDA__CTX_1g9f2d47d1745752aa16da7ed0d111b6a8
cuda-runtime-api/group__CUDART__HIGHLEVEL.html#group__CUDART__HIGHLEVEL_1gee5334618ed4bb0871e4559a77643fc1
cuda-runtime-api/group__CUDART__TYPES.html#group__CUDART__TYPES_1g18fa99055ee694244a270e4d5101e95b
cuda-runtime-api/group__CUDART__TYPES.html#group__CUDART__TYPES_1gg3f51e3575c2178246db0a94a430e0038e355f04607d824883b4a50662830d591
cuda-runtime-api/group__CUDART__TYPES.html#group__CUDART__TYPES_1g5dbd11a1723d9f5938a133cedbc525e3
cuda-runtime-api/group__CUDART__STREAM.html#group__CUDART__STREAM_1g11c9452045db759adb77a40d7c98f648
cuda-runtime-api/structcudaDeviceProp.html
cuda-runtime-api/structcudaLaunchConfig__t.html
cuda-driver-api/group__CUDA__TYPES.html#group__CUDA__TYPES_1gb946c7f02e09efd788a204718015d88a
cuda-driver-api/group__CUDA__TYPES.html#group__CUDA__TYPES_1ggc6c391505e117393cc2558fff6bfc2e9a0eed720f8a87cd1c5fd1c453bc7a03d
none
cuda-runtime-api/api-sync-behavior.html
none
cuda-math-api/cuda_math_api/group__CUDA__MATH__SINGLE.html#_CPPv47sincosffPfPf
cuda-math-api/cuda_math_api/group__CUDA__MATH____HALF__FUNCTIONS.html#_CPPv45hsqrtK6__half
cuda-c-programming-guide/index.html#bit-floating-point-textures
cuda-c-programming-guide/index.html#atomicadd
parallel-thread-execution/index.html#data-movement-and-conversion-instructions-st-async
none
)");
    CHECK(claim.functions == Strings{"cudaStreamQuery", "cudaMemcpyAsync", "cuCtxGetLimit"});
}

TEST_CASE_FIXTURE(Program, "a score links to its document's front page")
{
    run({"kit.cites", "good.known-wrong"});
    std::string scores = "\n";
    for (const report::Score& score : report::scores_of(report())) {
        scores += fmt::format("{} <{}>\n", score.tally.total(), within_edition(score.url));
    }
    CHECK(scores == R"(
2 <cuda-c-programming-guide/>
2 <cuda-runtime-api/>
2 <>
1 <cuda-driver-api/>
1 <cuda-math-api/>
1 <>
1 <parallel-thread-execution/>
1 <https://blog.csdn.net/zwhdldz/article/details/131984812>
)");
}

} // namespace
} // namespace cuconform::tests
