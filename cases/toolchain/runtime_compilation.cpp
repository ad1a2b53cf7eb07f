#include "kit/kit.hpp"

namespace {

/// What each program below starts with. It prints its findings, and leaves a cubin as its output.
constexpr const char* helpers = R"(#include <nvrtc.h>
#include <cstdio>
#include <cstdlib>
static char text[1 << 20];
static size_t size;
static nvrtcProgram make(const char* source) {
    nvrtcProgram program;
    if (nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL)) exit(2);
    return program;
}
static nvrtcResult build(nvrtcProgram program, const char* flag, const char* other_flag) {
    const char* flags[] = {"-arch=" ARCH, flag, other_flag};
    const nvrtcResult result = nvrtcCompileProgram(program, 1 + !!flag + !!other_flag, flags);
    nvrtcGetProgramLog(program, text);
    return result;
}
static void leave(void) {
    remove("output");
    FILE* file = fopen("output", "wb");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file)) exit(2);
}
static void leave_cubin(nvrtcProgram program) {
    nvrtcGetCUBINSize(program, &size);
    nvrtcGetCUBIN(program, text);
    leave();
}
)";

/// The build runs `body` as the main function of a program with NVRTC, and stores what it left.
Compilation run_at_build_time(const std::string& body, int architecture, bool links = false)
{
    Flags flags{"--run", "--cudart=none", "-lnvrtc", "-ldl"};
    if (links) {
        flags.emplace_back("-lnvJitLink");
    }
    const Compilation run =
        compile(text("#define ARCH \"sm_", architecture, "\"\n#include <dlfcn.h>\n",
                     links ? "#include <nvJitLink.h>\n" : "", helpers,
                     "int main() {\nsetenv(\"CUDA_CACHE_PATH\", \"cache\", 1);\n", body, "\n}"),
                flags, "snippet.cpp");
    const std::string lacking = find_in(run.messages, R"((nvrtc|nvJitLink)\.h: No such file)");
    unsupported_unless(lacking.empty(), "a toolkit with " + lacking);
    return run;
}

constexpr const char* storing = R"c(nvrtcProgram program = make(
    "extern \"C\" __global__ void kernel(int* out) { *out = VALUE; }");
if (build(program, "-DVALUE=7", NULL)) return puts(text);
leave_cubin(program);)c";

/// One part sums over a warp with a function of the other. `LTO` says which form they are linked
/// in.
constexpr const char* linking = R"c(const char* sources[] = {
    "__device__ int sum_of_warp(int value) {"
    "    for (int lanes = 16; lanes > 0; lanes /= 2) value += __shfl_xor_sync(~0u, value, lanes);"
    "    return value; }",
    "__device__ int sum_of_warp(int value);"
    "extern \"C\" __global__ void kernel(int* out) { *out = sum_of_warp(threadIdx.x); }"};
const char* flags[] = {"-arch=" ARCH, "-lto"};
nvJitLinkHandle linker;
if (nvJitLinkCreate(&linker, 1 + LTO, flags)) return 2;
for (const char* source : sources) {
    nvrtcProgram part = make(source);
    if (build(part, "-rdc=true", LTO ? "-dlto" : NULL)) return puts(text);
    LTO ? nvrtcGetLTOIRSize(part, &size) : nvrtcGetCUBINSize(part, &size);
    char* code = (char*)malloc(size);
    LTO ? nvrtcGetLTOIR(part, code) : nvrtcGetCUBIN(part, code);
    nvJitLinkAddData(linker, LTO ? NVJITLINK_INPUT_LTOIR : NVJITLINK_INPUT_CUBIN, code, size, "part");
}
if (nvJitLinkComplete(linker)) return nvJitLinkGetErrorLog(linker, text), puts(text);
nvJitLinkGetLinkedCubinSize(linker, &size);
nvJitLinkGetLinkedCubin(linker, text);
leave();)c";

Compilation stored_value(int architecture)
{
    return run_at_build_time(storing, architecture);
}

template <bool with_lto>
Compilation linked_sum(int architecture)
{
    return run_at_build_time(text("const bool LTO = ", with_lto, ";\n", linking), architecture,
                             true);
}

template <Compilation (*make_cubin)(int)>
void for_each_gpu()
{
    for (const int architecture : built_architectures()) {
        make_cubin(architecture);
    }
}

/// One warp runs the cubin's kernel.
void check_result(Compilation (*make_cubin)(int), int expected)
{
    const Compilation cubin = make_cubin(built_architecture_of_gpu());
    CHECK(cubin.answer == Nvcc::accepts);
    if (cubin.answer == Nvcc::accepts) {
        const DeviceValue<int> result;
        MUST(run_image(cubin, result, 1, 32));
        CHECK(CONTROL(result.read(), 0) == expected);
    }
}

/// The program must end well. Its last line is the answer.
std::string answer_of(const std::string& body)
{
    const Compilation run = run_at_build_time(body, toolkit_architectures().front());
    REQUIRE(run.answer == Nvcc::accepts);
    return find_in(run.messages, "([^\n]*)\n*$");
}

} // namespace

TABLE(.sources = {observed("CuPy, PyTorch and Numba compile and link kernels while they run")},
      .remark = "The library runs when the suite is built, and the GPU runs what it made.");
ROW("toolchain.nvrtc.compiles", check_result(stored_value, 7),
    .says = "NVRTC compiles a kernel, with a macro from its flags, to a cubin that runs.",
    .compiles = for_each_gpu<stored_value>);
ROW("toolchain.nvjitlink.links", check_result(linked_sum<false>, 496),
    .says = "nvJitLink links a kernel to a reduction in another cubin.",
    .compiles = for_each_gpu<linked_sum<false>>);
ROW("toolchain.nvjitlink.links-with-lto", check_result(linked_sum<true>, 496),
    .says = "nvJitLink links a kernel to a reduction with link-time optimization.",
    .compiles = for_each_gpu<linked_sum<true>>);

CLAIM("toolchain.nvrtc.logs-errors",
      .says = "NVRTC refuses a source with an error, and its log names the file and the line.",
      .sources = {observed("Frameworks show that log to their users")}, .kind = Kind::compile)
{
    const std::string third_line = CONTROL(std::string{"int x = nothing;"}, "");
    const std::string log =
        answer_of(R"c(nvrtcResult result = build(make("\n\n)c" + third_line + R"c("), NULL, NULL);
const char* place = __builtin_strstr(text, "kernel.cu"); // a warning may come first
printf("%s %.12s\n", nvrtcGetErrorString(result), place ? place : text);)c");
    CHECK(log == "NVRTC_ERROR_COMPILATION kernel.cu(3)");
}

CLAIM("toolchain.nvrtc.name-expressions",
      .says = "NVRTC instantiates the kernel template that a name expression names, and gives its "
              "mangled name.",
      .sources = {observed("CuPy and Jitify find their kernels by it")}, .kind = Kind::compile)
{
    const std::string name =
        answer_of(text("const char* name = \"fill<", CONTROL(3, 4), R"c(, float>";
nvrtcProgram program = make("template <int n, class T> __global__ void fill(T* out) { *out = n; }");
nvrtcAddNameExpression(program, name);
if (build(program, NULL, NULL) || nvrtcGetLoweredName(program, name, &name)) name = "none";
puts(name);)c"));
    CHECK(name == "_Z4fillILi3EfEvPT0_");
}

CLAIM("toolchain.nvrtc.logs-again",
      .says = "NVRTC gives the report of ptxas also when it compiles a source for the second time.",
      .sources = {observed("Autotuners read the registers and spills of a kernel from that log")},
      .kind = Kind::compile,
      .remark = "NVRTC keeps a cache only where it finds a driver, so the build needs one.",
      .errata = {
          {.when = {toolkit >= "12.9"},
           .kind = ErratumKind::fault,
           .correction =
               "nvrtcGetProgramLog lacks the report of ptxas when the result comes from the cache.",
           .seen = {{"default", "no report"}}}})
{
    const std::string flag = CONTROL(std::string{"--ptxas-options=-v"}, "-w");
    const std::string second = answer_of(R"c(void* driver = dlopen("libcuda.so.1", RTLD_NOW);
if (!driver || ((int (*)(unsigned))dlsym(driver, "cuInit"))(0)) return puts("no driver"), 0;
for (int time = 0; time < 2; ++time)
    if (build(make("__global__ void kernel(int* out) { *out = 7; }"), ")c" +
                                         flag + R"c(", NULL)) return 2;
puts(*text ? "a report" : "no report");)c");
    unsupported_unless(second != "no driver", "a GPU where the suite was built");
    CHECK(second == "a report");
}
