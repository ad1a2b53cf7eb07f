#include "kit/kit.hpp"

namespace {

/// `function` is one that every toolkit has, and `form` what it takes.
void record_declarations(const char* header, const char* function, const std::string& form)
{
    const Compilation preprocessed =
        compile(text("#include <", header, ">"), {"-E", "-Xcompiler=-P,-dD"}, "snippet.c");
    REQUIRE(preprocessed.answer == Nvcc::accepts);
    std::map<std::string, std::string> declarations = declarations_in(preprocessed.output);
    for (const auto& [name, declared] : declarations) {
        observe(name, declared);
    }
    CHECK(declarations[CONTROL(function, "cuNothing")] == form);
}

} // namespace

TABLE(.sources = {observed(
          "A program stops building when what it uses is gone, or has another type")},
      .kind = Kind::compile,
      .remark = "A diff names each that is gone or changed as a finding, and leaves out those that "
                "are new. Macros such as the _v2 names are resolved.");
ROW("toolchain.declarations.runtime",
    record_declarations("cuda_runtime_api.h", "cudaMalloc", "(void**, size_t)"),
    .says =
        "The runtime's header declares its functions and the fields of its structs as observed.");
ROW("toolchain.declarations.driver",
    record_declarations("cuda.h", "cuMemAlloc", "(CUdeviceptr*, size_t)"),
    .says =
        "The driver's header declares its functions and the fields of its structs as observed.");
