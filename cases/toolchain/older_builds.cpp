#include "images.hpp"

namespace {

/// A rejection must match `diagnostic`, or the experiment is broken.
Nvcc answer_of(const Compilation& compilation, const char* diagnostic)
{
    REQUIRE((compilation.answer == Nvcc::accepts ||
             !find_in(compilation.messages, diagnostic).empty()));
    return compilation.answer;
}

} // namespace

CLAIM("toolchain.template-kernel-in-another-file",
      .says = "A kernel template that one file instantiates can be launched from another.",
      .sources = {observed("Libraries instantiate their kernels once, to build sooner")},
      .kind = Kind::compile,
      .errata = {{.when = {toolkit >= 13},
                  .kind = ErratumKind::implied,
                  .correction =
                      "In toolkit 13 the launch stub of a kernel template is private to its file. "
                      "Pass -static-global-template-stub=false, or -rdc=true.",
                  .seen = {{"default", "rejected"}}}})
{
    const std::string definition =
        "template <class T> __global__ void kernel(T* out) { *out = 7; }\n";
    const std::string instance = "template __global__ void kernel<int>(int*);\n";
    const Compilation program =
        compile_beside("template <class T> __global__ void kernel(T* out);\n"
                       "int main() { kernel<int><<<1, 1>>>(nullptr); }",
                       {{"kernels.cu", definition + CONTROL(instance, "")}}, {"--cudart=shared"});
    CHECK(answer_of(program, "undefined reference") == Nvcc::accepts);
}

CLAIM("toolchain.kernel-in-shared-library",
      .says = "A program can launch a kernel that a shared library defines.",
      .sources = {observed("Plug-ins and bindings launch the kernels of a library")},
      .kind = Kind::compile,
      .errata = {
          {.when = {toolkit >= 13},
           .kind = ErratumKind::implied,
           .correction = "In toolkit 13 kernels and device variables are hidden in their shared "
                         "library. Pass -device-entity-has-hidden-visibility=false to both builds.",
           .seen = {{"default", "rejected"}}}})
{
    const Compilation library =
        compile(CONTROL(storing_kernel, ""), {"-shared", "-Xcompiler=-fPIC", "--cudart=shared"});
    REQUIRE(library.answer == Nvcc::accepts);
    const Compilation program =
        compile_beside("extern \"C\" __global__ void kernel(int* out);\n"
                       "int main() { kernel<<<1, 1>>>(nullptr); }",
                       {{"libkernels.so", library.output}}, {"--cudart=shared"});
    CHECK(answer_of(program, "undefined reference") == Nvcc::accepts);
}

CLAIM("toolchain.default-architecture",
      .says = "Without -arch, nvcc builds for sm_52, and so for every GPU from Maxwell on.",
      .sources = {observed("Build scripts that name no architecture")}, .kind = Kind::compile,
      .errata = {
          {.when = {toolkit >= 13},
           .kind = ErratumKind::implied,
           .cause = "toolkit-13-architectures",
           .correction =
               "Toolkit 13 builds for sm_75 by default, and for nothing older, such as a V100.",
           .seen = {{"default", "sm_75"}}}})
{
    const Flags plain{"-ptx"};
    const Flags named{"-ptx", "-arch=sm_80"};
    CHECK(find_in(compile(storing_kernel, CONTROL(plain, named)).output, R"(\.target (\w+))") ==
          "sm_52");
}

CLAIM("toolchain.older-architectures", .says = "nvcc builds for Maxwell, Pascal and Volta.",
      .sources = {observed("Build scripts list every architecture that their users have")},
      .kind = Kind::compile, .remark = "sm_75 is the control.",
      .errata = {{.when = {toolkit >= 13},
                  .kind = ErratumKind::implied,
                  .cause = "toolkit-13-architectures",
                  .correction = "Toolkit 13 refuses every architecture before sm_75.",
                  .seen = {{"sm_50", "rejected"}, {"sm_60", "rejected"}, {"sm_70", "rejected"}}}})
{
    for (const int architecture : {50, 60, 70, 75}) {
        variant(text("sm_", architecture), [&] {
            const Compilation cubin =
                compile(storing_kernel, {"-cubin", text("-arch=sm_", CONTROL(architecture, 35))});
            CHECK(answer_of(cubin, "[Uu]nsupported gpu architecture|not defined for option") ==
                  Nvcc::accepts);
        });
    }
}

CLAIM("toolchain.older-dialects", .says = "Source in C++14 can include the toolkit's C++ headers.",
      .sources = {observed("Projects that have not moved to C++17")}, .kind = Kind::compile,
      .remark = "cuda_fp16.h is the control.",
      .errata = {
          {.when = {toolkit >= 13},
           .kind = ErratumKind::implied,
           .correction =
               "In toolkit 13, libcu++ needs C++17, and so do Thrust and cooperative groups.",
           .seen = {{"cuda/std/type_traits", "rejected"},
                    {"thrust/version.h", "rejected"},
                    {"cooperative_groups.h", "rejected"}}}})
{
    for (const char* header :
         {"cuda_fp16.h", "cuda/std/type_traits", "thrust/version.h", "cooperative_groups.h"}) {
        variant(header, [&] {
            const std::string source = text("#include <", header, ">");
            const Compilation dependencies =
                compile(CONTROL(source, "#error C++17"), {"-M", "-MF", "/dev/null", "-std=c++14"});
            CHECK(answer_of(dependencies, R"(C\+\+ ?17)") == Nvcc::accepts);
        });
    }
}

CLAIM("toolchain.headers-in-one-folder",
      .says = "Thrust, CUB and libcu++ lie in the folder of the runtime's headers.",
      .sources = {observed("Builds give their host compiler only the toolkit's include folder")},
      .kind = Kind::compile, .remark = "cuda_runtime.h is the control.",
      .errata = {{.when = {toolkit >= 13},
                  .kind = ErratumKind::implied,
                  .correction = "Toolkit 13 has Thrust, CUB and libcu++ in include/cccl, which "
                                "only nvcc adds by itself.",
                  .seen = {{"thrust/version.h", "rejected"},
                           {"cub/version.cuh", "rejected"},
                           {"cuda/std/version", "rejected"}}}})
{
    for (const char* header :
         {"cuda_runtime.h", "thrust/version.h", "cub/version.cuh", "cuda/std/version"}) {
        variant(header, [&] {
            // Only that folder has a crt/, so nvcc's other paths cannot help.
            const std::string source =
                text("#if !__has_include(<crt/../", CONTROL(header, "none.h"),
                     ">)\n#error elsewhere\n#endif");
            CHECK(answer_of(compile(source, {"-E"}, "snippet.cpp"), "elsewhere") == Nvcc::accepts);
        });
    }
}

CLAIM(
    "toolchain.wide-vector-types",
    .says = "Source that uses double4 compiles with warnings as errors.",
    .sources = {observed("Particle codes keep positions in double4")}, .kind = Kind::compile,
    .errata = {
        {.when = {toolkit >= 13},
         .kind = ErratumKind::implied,
         .cause = "toolkit-13-removals",
         .correction =
             "Toolkit 13 deprecates the vector types of 32 bytes. Use double4_16a or double4_32a.",
         .seen = {{"default", "rejected"}}}})
{
    const std::string type = CONTROL(std::string{"double4"}, "[[deprecated]] typedef int old; old");
    const Compilation object = compile("#include <vector_types.h>\n" + type + " position;",
                                       {"-c", "-Xcompiler=-Werror"}, "snippet.cpp");
    CHECK(answer_of(object, "deprecated") == Nvcc::accepts);
}
