#include "images.hpp"

CLAIM("toolchain.ptx-then-cubin", .says = "Source compiles to PTX, and PTX to a cubin.",
      .sources = {tutorial::notes("ptx, cubin, fat cubin")}, .kind = Kind::compile)
{
    const Compilation source{.output = storing_kernel};
    const Compilation ptx = CONTROL(ptx_for(80), source);
    CHECK(find_in(ptx.output, R"(\.entry (\w+))") == "kernel");
    CHECK(is_cubin(assembled(ptx, 80)));
}

CLAIM("toolchain.one-ptx-many-cubins",
      .says = "One PTX file assembles for several GPU architectures.",
      .sources = {tutorial::notes("ptx, cubin, fat cubin")}, .kind = Kind::compile)
{
    const Compilation ptx = ptx_for(CONTROL(75, 90));
    for (const int architecture : {75, 80, 90}) {
        variant(text("sm_", architecture), [&] { CHECK(is_cubin(assembled(ptx, architecture))); });
    }
}

CLAIM("toolchain.ptx-hardware-independent", .says = "PTX is independent of the GPU hardware.",
      .sources = {tutorial::notes("ptx, cubin, fat cubin")}, .kind = Kind::compile,
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "PTX names a target architecture, and assembles only for that one "
                                "and newer ones. It is portable forwards, not backwards.",
                  .seen = {{"for an older GPU", "rejected"}}}})
{
    const auto assembles_for = [](int architecture) {
        const Compilation cubin = assembled(ptx_for(80), architecture);
        REQUIRE((is_cubin(cubin) || !find_in(cubin.messages, R"(\.target)").empty()));
        return cubin.answer;
    };
    variant("for a newer GPU", [&] { CHECK(assembles_for(90) == Nvcc::accepts); });
    variant("for an older GPU", [&] { CHECK(assembles_for(75) == Nvcc::accepts); });
}

CLAIM("toolchain.arch-and-code-select",
      .says = "-arch=compute_XY selects the PTX target, and -code=sm_XY the binary's.",
      .sources = {tutorial::notes("CUDA兼容性")}, .kind = Kind::compile)
{
    variant("-arch", [] {
        const Compilation ptx = ptx_for(CONTROL(86, 80));
        CHECK(find_in(ptx.output, R"(\.target (\w+))") == "sm_86");
    });
    variant("-code", [] {
        const Compilation cubin =
            compile(storing_kernel, {"-cubin", "-arch=compute_80", "-code=sm_89", "-Xptxas=-v"});
        CHECK(find_in(cubin.messages, R"(for '(\w+)')") == "sm_89");
    });
}

CLAIM("toolchain.real-above-virtual",
      .says = "The real architecture must be greater than the virtual one.",
      .sources = {tutorial::notes("CUDA兼容性")}, .kind = Kind::compile,
      .errata = {{.kind = ErratumKind::documentation,
                  .cause = "equal-architecture-allowed",
                  .correction = "Greater or equal. Equal is the usual choice, and the tutorial's "
                                "own example makes it.",
                  .seen = {{"equal", "accepted"}}}})
{
    const auto for_compute_80 = [](const char* real) {
        return try_compiling({.code = storing_kernel,
                              .construct = real,
                              .control = "sm_86",
                              .diagnostic = "Incompatible code generation|is not compatible",
                              .flags = {"-cubin", "-arch=compute_80", "-code=@"}});
    };
    variant("lower", [&] { CHECK(for_compute_80("sm_75") == Nvcc::rejects); });
    variant("equal", [&] { CHECK(for_compute_80("sm_80") == Nvcc::rejects); });
}

CLAIM("toolchain.example-architectures", .says = "A fat binary can be built for sm_35 and sm_50.",
      .sources = {tutorial::notes("CUDA兼容性")}, .kind = Kind::compile,
      .remark = "The tutorial gives these as an example. Both worked up to toolkit 11.8.",
      .errata = {
          {.when = {toolkit < 13},
           .kind = ErratumKind::documentation,
           .correction = "Toolkit 12 dropped sm_35. nvcc --list-gpu-code shows what is left.",
           .seen = {{"sm_35", "rejected"}}},
          {.when = {toolkit >= 13},
           .kind = ErratumKind::documentation,
           .correction = "Toolkit 12 dropped sm_35, and toolkit 13 all that is older than "
                         "sm_75. nvcc --list-gpu-code shows what is left.",
           .seen = {{"sm_35", "rejected"}, {"sm_50", "rejected"}}}})
{
    for (const int architecture : {35, 50}) {
        variant(text("sm_", architecture), [&] {
            CHECK(try_compiling({.code = storing_kernel,
                                 .construct = text(architecture),
                                 .control = "80",
                                 .diagnostic = "Unsupported gpu architecture",
                                 .flags = {"-fatbin", "-gencode=arch=compute_@,code=sm_@"}}) ==
                  Nvcc::accepts);
        });
    }
}

CLAIM("toolchain.jit-versions-match", .says = "With code=compute_XY, arch must name the same XY.",
      .sources = {tutorial::notes("CUDA兼容性")}, .kind = Kind::compile)
{
    for (const char* code : {"compute_75", "compute_90"}) {
        variant(text("compute_80 with ", code), [&] {
            CHECK(try_compiling({.code = storing_kernel,
                                 .construct = code,
                                 .control = "compute_80",
                                 .diagnostic = "Incompatible code generation|is not compatible",
                                 .flags = {"-fatbin", "-gencode=arch=compute_80,code=@"}}) ==
                  Nvcc::rejects);
        });
    }
}

CLAIM("toolchain.runtime-header-needed",
      .says = "Calling cudaDeviceSynchronize needs an include of cuda_runtime.h.",
      .sources = {tutorial::basics("Hello world，Cuda in C")}, .kind = Kind::compile,
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "nvcc includes cuda_runtime.h in every .cu file by itself. Only "
                                "plain C and C++ files need the line.",
                  .seen = {{"in a .cu file", "accepted"}}}})
{
    const auto without_include = [](const std::string& file_name) {
        const std::string program = "int main() { return cudaDeviceSynchronize(); }";
        REQUIRE(compile("#include <cuda_runtime.h>\n" + program, {"-c"}, file_name).answer ==
                Nvcc::accepts);
        return compile(program, {"-c"}, file_name).answer;
    };
    variant("in a .cu file", [&] { CHECK(without_include("snippet.cu") == Nvcc::rejects); });
    variant("in a .cpp file", [&] { CHECK(without_include("snippet.cpp") == Nvcc::rejects); });
}
