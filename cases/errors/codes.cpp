#include "kit/kit.hpp"

CLAIM("errors.name-and-string",
      .says = "cudaGetErrorName and cudaGetErrorString describe every error code.",
      .sources = {tutorial::notes("CUDA错误检查"), reference("cudaGetErrorName"),
                  reference("cudaGetErrorString")},
      .kind = Kind::host, .remark = "Every enumerator of cudaError in the toolkit's header.",
      .quick = true)
{
    const std::string unrecognized = "unrecognized error code";
    Lines misnamed;
    Lines undescribed;
    for (const auto& [code, name] : enumerators(cudaError{})) {
        if (std::string{cudaGetErrorName(code)} != name) {
            misnamed.emplace_back(name);
        }
        if (cudaGetErrorString(code) == unrecognized) {
            undescribed.emplace_back(name);
        }
    }
    REQUIRE(enumerators(cudaError{}).size() > 100);
    variant("names", [&] { CHECK(misnamed == Lines{}); });
    variant("descriptions", [&] {
        CHECK(undescribed == Lines{});
        CHECK(find_in(cudaGetErrorString(cudaErrorMemoryAllocation), "memory") == "memory");
    });
}

CLAIM("errors.calls-return-a-code", .says = "Almost every runtime call returns an error code.",
      .sources = {tutorial::notes("CUDA错误检查"), tutorial::basics("cudaMalloc()")},
      .kind = Kind::compile,
      .remark = "Almost every is read as more than 95% of the functions that cuda_runtime_api.h "
                "declares.")
{
    const std::string prelude = CONTROL("", "#define cudaError_t void\n");
    const Compilation header =
        compile(prelude + "#include <cuda_runtime_api.h>", {"-E", "-Xcompiler=-P"}, "snippet.cpp");
    double functions = 0;
    Lines others;
    for (const std::string& line : lines_of(header.output)) {
        if (line.find("extern") == std::string::npos) {
            continue; // far sooner than by the pattern
        }
        if (const std::string name = find_in(line, R"(^ *extern .*\b(cuda\w+) *\()");
            !name.empty()) {
            ++functions;
            if (line.find("cudaError_t " + name) == std::string::npos) {
                others.push_back(name);
            }
        }
    }
    REQUIRE(functions > 200);
    CHECK(1 - (static_cast<double>(others.size()) / functions) > 0.95);
    observe("functions that return something else", others);
}
