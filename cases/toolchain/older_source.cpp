#include "kit/kit.hpp"

namespace {

struct OlderUse {
    std::string name;
    std::string statement;
};

/// One compilation tries them all, each on a line of its own. An error must match `diagnostic`.
void check_each_compiles(const std::string& parameters, const std::vector<OlderUse>& uses,
                         const std::string& diagnostic)
{
    std::string source = "#include <cuda_runtime.h>\nvoid use(" + parameters + ") {\n";
    for (const OlderUse& use : uses) {
        source += use.statement + "\n";
    }
    const std::string messages = compile(source + "}\n", {"-c"}, "snippet.cpp").messages;
    const auto error_in_line = [&](int line) {
        return find_in(messages, text(R"(snippet\.cpp:)", line, R"(:\d+: (?:fatal )?error: (.*))"));
    };
    REQUIRE(error_in_line(1) + error_in_line(2) == "");
    int line = 3;
    for (const OlderUse& use : uses) {
        const std::string error = error_in_line(line++);
        variant(use.name, [&] {
            REQUIRE((error.empty() || !find_in(error, diagnostic).empty()));
            CHECK((error.empty() ? Nvcc::accepts : Nvcc::rejects) == Nvcc::accepts);
        });
    }
}

} // namespace

CLAIM("toolchain.older-property-fields",
      .says = "Source that reads the fields which cudaDeviceProp had in toolkit 12 compiles.",
      .sources = {observed("Programs print or divide by cudaDeviceProp::clockRate")},
      .kind = Kind::compile, .remark = "warpSize is the control.",
      .errata = {
          {.when = {toolkit >= 13},
           .kind = ErratumKind::implied,
           .cause = "toolkit-13-removals",
           .correction = "Toolkit 13 removed these eight fields. Ask cudaDeviceGetAttribute, "
                         "which has all but cooperativeMultiDeviceLaunch.",
           .seen = {{"clockRate", "rejected"},
                    {"memoryClockRate", "rejected"},
                    {"computeMode", "rejected"},
                    {"deviceOverlap", "rejected"},
                    {"kernelExecTimeoutEnabled", "rejected"},
                    {"maxTexture1DLinear", "rejected"},
                    {"singleToDoublePrecisionPerfRatio", "rejected"},
                    {"cooperativeMultiDeviceLaunch", "rejected"}}}})
{
    std::vector<OlderUse> uses;
    for (const char* field : {"warpSize", "clockRate", "memoryClockRate", "computeMode",
                              "deviceOverlap", "kernelExecTimeoutEnabled", "maxTexture1DLinear",
                              "singleToDoublePrecisionPerfRatio", "cooperativeMultiDeviceLaunch"}) {
        uses.push_back({field, text("value = gpu.", field, ";")});
    }
    check_each_compiles("int& value, cudaDeviceProp gpu", uses, "no member named");
}

CLAIM("toolchain.older-calls",
      .says = "Source that calls the runtime's functions as toolkit 12 declared them compiles.",
      .sources = {observed("Programs pass cudaMemPrefetchAsync a device ordinal")},
      .kind = Kind::compile, .remark = "cudaMemset is the control.",
      .errata = {{.when = {toolkit >= 13},
                  .kind = ErratumKind::implied,
                  .cause = "toolkit-13-removals",
                  .correction = "In toolkit 13, advice and prefetches take a cudaMemLocation, and "
                                "functions about graph edges take edge data. cudaThreadSynchronize "
                                "is gone: call cudaDeviceSynchronize.",
                  .seen = {{"cudaMemPrefetchAsync", "rejected"},
                           {"cudaMemAdvise", "rejected"},
                           {"cudaGraphAddDependencies", "rejected"},
                           {"cudaGraphGetEdges", "rejected"},
                           {"cudaStreamUpdateCaptureDependencies", "rejected"},
                           {"cudaThreadSynchronize", "rejected"}}}})
{
    const auto call = [](const char* function, const char* arguments) {
        return OlderUse{function, text(function, "(", arguments, ");")};
    };
    check_each_compiles("void* memory, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count",
                        {call("cudaMemset", "memory, 0, 4"),
                         call("cudaMemPrefetchAsync", "memory, 4, 0, nullptr"),
                         call("cudaMemAdvise", "memory, 4, cudaMemAdviseSetReadMostly, 0"),
                         call("cudaGraphAddDependencies", "graph, nodes, nodes + 1, 1"),
                         call("cudaGraphGetEdges", "graph, nodes, nodes + 1, count"),
                         call("cudaStreamUpdateCaptureDependencies", "nullptr, nodes, 1, 0"),
                         call("cudaThreadSynchronize", "")},
                        "conver|too few|no matching|declared");
}
