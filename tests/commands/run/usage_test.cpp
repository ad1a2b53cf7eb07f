#include "base/input_error.hpp"
#include "commands/run/usage/scan.hpp"
#include "commands/run/usage/words.hpp"
#include "model/json.hpp"
#include "support/program.hpp"

#include <algorithm>

namespace cuconform::tests {
namespace {

using run::Names;
using run::Usage;
using run::usage_in_source;

model::Claim claim_about(const std::string& id, std::vector<std::string> functions,
                         const std::string& file = "cases/a/topic.cpp")
{
    return {.id = id, .functions = std::move(functions), .file = file};
}

class UserProgram : public Program {
public:
    /// Compiles C with the host's compiler, and gives the path of what that made.
    std::string built(const std::string& name, const std::string& source, Argv flags)
    {
        os::write_atomically(scratch() / "source.c", source);
        flags.insert(flags.end(), {"-x", "c", "source.c", "-o", name});
        REQUIRE(call(flags, CUCONFORM_HOST_COMPILER).err == "");
        return scratch() / name;
    }

    std::string library(const std::string& name, const std::string& source)
    {
        return built(name, source, {"-shared", "-fPIC", "-s"});
    }

    [[nodiscard]] static Usage scanned(const std::string& path)
    {
        return run::usage_of({path}).value_or(Usage{});
    }
};

TEST_CASE("a source gives the documented names, a launch, and what the headers reroute")
{
    const Usage usage = usage_in_source(
        "cuMemAlloc_v2(&p, 4); cudaMallocHost(&q, 4); current = cursor; add<<<1, 1>>>(p);");
    CHECK(usage.names ==
          Names{"cuMemAlloc", "cudaHostAlloc", "cudaLaunchKernel", "cudaMallocHost"});
    CHECK(usage.has_kernels);
    CHECK_FALSE(
        usage_in_source("cudaGraphLaunch(graph, 0); cudaLaunchHostFunc(s, f, 0);").has_kernels);
    CHECK(usage_in_source("code = r'''__global__ void f() {}'''").has_kernels);
    CHECK(usage_in_source("cuModuleLoadData(&module, image);").has_kernels);
}

TEST_CASE("templates are the program's own code, and closed libraries are named")
{
    const Usage usage = usage_in_source("thrust::device_vector<int> v(4); cublasCreate(&handle);");
    CHECK(may_call(usage, "cudaMalloc"));
    CHECK_FALSE(may_call(usage, "cuMemAlloc"));
    CHECK(usage.has_kernels);
    CHECK(usage.libraries == Names{"cuBLAS"});
    CHECK(usage_in_source("at::cuda::getCurrentCUDAStream();").whole_runtime.empty());
}

TEST_CASE("only what is known to be unused is ruled out")
{
    const Usage host_only = usage_in_source("cudaMemcpy(a, b, 4, kind);");
    CHECK(concerns(host_only, claim_about("a.used", {"cudaFree", "cudaMemcpy"})));
    CHECK_FALSE(concerns(host_only, claim_about("a.unused", {"cudaMemcpyAsync"})));
    CHECK(concerns(host_only, claim_about("a.of-no-function", {})));

    const Usage with_kernel = usage_in_source("__global__ void nothing() {}");
    for (const model::Claim& claim :
         {claim_about("ptx.jit.borrow", {}), claim_about("a.device", {}, "cases/a/topic.cu")}) {
        CHECK(concerns(with_kernel, claim));
        CHECK_FALSE(concerns(host_only, claim));
    }
}

TEST_CASE("a part of a claim is ruled out by the function or field that it names")
{
    Usage usage = usage_in_source("cudaMemcpy(a, b, properties.clockRate, kind);");
    const model::Claim costs = claim_about("cost.copies", {"cudaMemcpy", "cudaMemset"});
    CHECK(concerns(usage, costs, "cudaMemcpy from pageable"));
    CHECK_FALSE(concerns(usage, costs, "cudaMemset of 4 bytes"));
    CHECK(concerns(usage, costs, "with cudaHostAllocMapped"));

    const model::Claim header = claim_about("toolchain.declarations.runtime", {});
    CHECK(concerns(usage, header, "cudaDeviceProp.clockRate"));
    CHECK_FALSE(concerns(usage, header, "cudaDeviceProp.computeMode"));
    CHECK_FALSE(concerns(usage, header, "cudaThreadExit"));
    usage.binaries = 1;
    CHECK(concerns(usage, header, "cudaDeviceProp.computeMode"));
}

TEST_CASE_FIXTURE(UserProgram, "a binary gives its imports and the names that it looks up")
{
    const std::string source = R"(int cudaMemcpyAsync_ptsz(void), cublasCreate_v2(void);
        const char* looked_up = "cuMemCreate";
        int cudaDefinedHere(void) { return cudaMemcpyAsync_ptsz() + cublasCreate_v2(); })";
    const Usage usage = scanned(library("libapp.so", source));
    CHECK(usage.names == Names{"cuMemCreate", "cudaMemcpyAsync"});
    CHECK(usage.libraries == Names{"cuBLAS"});
    CHECK_FALSE(usage.has_kernels);
    CHECK(usage.whole_runtime.empty());

    built("app.o", source, {"-c"});
    REQUIRE(call({"ar", "rc", "libapp.a", "app.o"}, "/usr/bin/env").ending.code == 0);
    CHECK(scanned(scratch() / "libapp.a").names == usage.names);
}

TEST_CASE_FIXTURE(UserProgram, "a fat binary is kernels, and a static cudart the whole runtime")
{
    const Usage usage = scanned(library("libstatic.so", R"(
        __attribute__((section(".nv_fatbin"))) const char code[] = "x";
        const char* text = "CUDA driver version is insufficient for CUDA runtime version";)"));
    CHECK(usage.has_kernels);
    CHECK(may_call(usage, "cudaGraphClone"));
}

TEST_CASE_FIXTURE(UserProgram, "--for reads a folder as people keep it")
{
    os::write_atomically(scratch() / "app/a.CU", "\xef\xbb\xbf"
                                                 "cudaMalloc(&p, 4);\r\n// \xc4\xe3\xba\xc3\r\n");
    os::write_atomically(scratch() / "elsewhere/b.py", std::string{"\xff\xfe"
                                                                   "c\0u\0I\0n\0i\0t\0(\0",
                                                                   16});
    os::write_atomically(scratch() / "app/README.md", "Call cudaFree.");
    os::write_atomically(scratch() / "app/empty", "");
    std::filesystem::create_directory_symlink(scratch() / "elsewhere", scratch() / "app/linked");
    std::filesystem::create_directory_symlink(scratch() / "app", scratch() / "app/loop");
    std::filesystem::create_symlink("nowhere", scratch() / "app/dangling.cu");
    const Usage usage = scanned(scratch() / "app");
    CHECK(usage.names == Names{"cuInit", "cudaMalloc"});
    CHECK(usage.sources == 2);
}

TEST_CASE_FIXTURE(UserProgram, "--for refuses a path with no CUDA, and a damaged binary")
{
    const auto refused = [&](const std::string& path, const std::string& message) {
        expect_bad_input(on_suite("list", {"--for", path}), message);
    };
    os::write_atomically(scratch() / "train/main.py", "import torch\n");
    refused("train", "there is no CUDA in train; it names torch");
    os::write_atomically(scratch() / "app.whl", "PK cudaMalloc");
    refused("app.whl", "there is no CUDA in app.whl");
    refused("absent", "cannot read absent");
    refused("/dev/null", "it is no file and no folder");

    const std::string whole = os::read_file(
        library("libcut.so", "int cudaFree(void); int f(void) { return cudaFree(); }"));
    os::write_atomically(scratch() / "libcut.so", whole.substr(0, whole.size() / 2));
    refused("libcut.so", "ELF file");
}

TEST_CASE_FIXTURE(UserProgram, "run --for leaves out the unused, and passes against a full run")
{
    os::write_atomically(scratch() / "app.cpp", "cudaDriverGetVersion(&version);");
    const os::Finished listed = on_suite("list", {"proof.by-*", "--for", "app.cpp"});
    CHECK_HAS(listed.err,
              "Found in 1 source file: 1 function that claims are about, and no kernel.");
    CHECK_LACKS(listed.out, "proof.by-output");

    REQUIRE(on_suite("run", {"proof.by-*", "--no-gpu", "--out", "full"}).ending.code == 0);
    const os::Finished narrow = run({"proof.by-*", "--for", "app.cpp", "--baseline", "full"});
    CHECK(narrow.ending.code == 0);
    CHECK_HAS(narrow.out, "(not used by the program of --for)");
    CHECK(result("proof.by-output").outcome.verdict == model::Verdict::not_run);

    REQUIRE(call({"accept", "out", "--out", "kept"}).ending.code == 0);
    CHECK(call({"diff", "full", "kept"}).ending.code == 0);
    CHECK(call({"diff", "kept", "full"}).ending.code == 3);
}

} // namespace
} // namespace cuconform::tests
