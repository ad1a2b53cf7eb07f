#include "numbered_graph.hpp"

#include <cctype>
#include <charconv>

namespace {

/// The graph's DOT file, in lower case.
std::string dot_of(cudaGraph_t graph, unsigned flags = 0)
{
    const ScratchFolder folder;
    const std::string file = folder.path() + "/graph.dot";
    MUST(cudaGraphDebugDotPrint(graph, file.c_str(), flags));
    std::string dot = whole_file(file);
    std::ranges::transform(dot, dot.begin(), [](unsigned char letter) {
        return static_cast<char>(std::tolower(letter));
    });
    return dot;
}

int mentions(const std::string& dot, const std::string& word)
{
    int count = 0;
    for (auto at = dot.find(word); at != std::string::npos; at = dot.find(word, at + 1)) {
        ++count;
    }
    return count;
}

/// Each run of letters and digits, as often as it occurs.
std::vector<std::string> sorted_words(const std::string& dot)
{
    std::vector<std::string> words(1);
    for (const char letter : dot) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    std::erase(words, std::string{});
    std::ranges::sort(words);
    return words;
}

std::string in_hex(const void* address)
{
    std::array<char, 2 * sizeof address> digits{};
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr};
}

/// A graph with a node of each kind that has a flag of its own. It is never launched.
struct Assortment {
    Assortment()
    {
        const KernelCall call = storing(device, 7);
        cudaKernelNodeParams launch = call.node_params();
        launch.gridDim = 54321;
        MUST(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
        cudaGraphNode_t node = nullptr;
        MUST(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, pinned, device, sizeof(int),
                                      cudaMemcpyDeviceToHost));
        const cudaMemsetParams fill{filled, 0, 7, sizeof(int), 1, 1};
        MUST(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
        const cudaHostNodeParams host{[](void* /*unused*/) {}, &user_data};
        MUST(cudaGraphAddHostNode(&node, graph, nullptr, 0, &host));
        MUST(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, event));
    }

    DeviceValue<int> device;
    DeviceValue<int> filled;
    PinnedArray<int> pinned = PinnedArray<int>(1);
    int user_data = 0;
    Event event;
    Graph graph;
    cudaGraphNode_t kernel = nullptr;
};

} // namespace

CLAIM("graphs.dot-shows-the-edges",
      .says = "cudaGraphDebugDotPrint writes a directed graph in DOT, with an arrow for each edge.",
      .sources = {reference("cudaGraphDebugDotPrint")})
{
    const std::string dot = dot_of(NumberedGraph{4, {{1, 2}, {1, 3}, {3, 4}}});
    CHECK(mentions(dot, "digraph") == 1);
    CHECK(mentions(dot, "->") == 3);
    CHECK(mentions(dot, "{") == mentions(dot, "}"));
}

CLAIM("graphs.dot-names-the-work",
      .says = "With no flags, the DOT file has the types of nodes, the names of kernels and the "
              "direction of copies.",
      .sources = {reference("cudaGraphDebugDotPrint")},
      .remark = "The reference fixes no spelling. The words are sought in either case, and the "
                "direction as DtoH.")
{
    const std::string dot = dot_of(Assortment{}.graph);
    evidence("the file", dot);
    for (const char* word : {"memcpy", "memset", "host", "event", "store", "dtoh"}) {
        variant(word, [&] { CHECK(mentions(dot, word) > 0); });
    }
}

CLAIM("graphs.dot-flags-add-detail",
      .says = "Each flag of cudaGraphDebugDotPrint adds the parameters, attributes or handles "
              "that it names.",
      .sources = {reference("cudaGraphDebugDotPrint"), reference_type("cudaGraphDebugDotFlags")},
      .remark = "One value stands for each flag. Addresses and handles are sought in hexadecimal.")
{
    const Assortment all;
    const std::string plain = dot_of(all.graph);
    const auto adds = [&](const char* name, unsigned flag, const std::string& detail) {
        variant(name, [&] {
            const std::string detailed = dot_of(all.graph, flag);
            const bool is_added = mentions(detailed, detail) > mentions(plain, detail);
            CHECK(is_added);
            if (!is_added) {
                evidence("the file, which lacks " + detail, detailed);
            }
        });
    };
    adds("kernel parameters", cudaGraphDebugDotFlagsKernelNodeParams, "54321");
    adds("memcpy parameters", cudaGraphDebugDotFlagsMemcpyNodeParams, in_hex(all.pinned));
    adds("memset parameters", cudaGraphDebugDotFlagsMemsetNodeParams, in_hex(all.filled));
    adds("host parameters", cudaGraphDebugDotFlagsHostNodeParams, in_hex(&all.user_data));
    adds("events", cudaGraphDebugDotFlagsEventNodeParams, in_hex(all.event));
    adds("kernel attributes", cudaGraphDebugDotFlagsKernelNodeAttributes, "priority");
    adds("handles", cudaGraphDebugDotFlagsHandles, in_hex(all.kernel));
}

CLAIM("graphs.dot-verbose-is-every-flag",
      .says = "The verbose flag puts into the DOT file all that the other flags do together.",
      .sources = {reference("cudaGraphDebugDotPrint"), reference_type("cudaGraphDebugDotFlags")},
      .remark = "The driver has debug flags that the runtime does not name, so the verbose file "
                "may have more. The files are compared word by word.")
{
    const Assortment all;
    const std::string verbose = dot_of(all.graph, cudaGraphDebugDotFlagsVerbose);
    const std::string together = dot_of(
        all.graph,
        cudaGraphDebugDotFlagsKernelNodeParams | cudaGraphDebugDotFlagsMemcpyNodeParams |
            cudaGraphDebugDotFlagsMemsetNodeParams | cudaGraphDebugDotFlagsHostNodeParams |
            cudaGraphDebugDotFlagsEventNodeParams | cudaGraphDebugDotFlagsExtSemasSignalNodeParams |
            cudaGraphDebugDotFlagsExtSemasWaitNodeParams |
            cudaGraphDebugDotFlagsKernelNodeAttributes | cudaGraphDebugDotFlagsHandles |
            cudaGraphDebugDotFlagsConditionalNodeParams);
    const bool says_more_than_no_flags = verbose.size() > dot_of(all.graph).size();
    const bool has_every_word =
        std::ranges::includes(sorted_words(verbose), sorted_words(together));
    CHECK(says_more_than_no_flags);
    CHECK(has_every_word);
    observe("only the verbose file has a topoId",
            mentions(verbose, "topoid") > 0 && mentions(together, "topoid") == 0);
}

CLAIM("graphs.dot-reports-a-bad-path",
      .says = "cudaGraphDebugDotPrint returns cudaErrorOperatingSystem if it cannot make the file.",
      .sources = {reference("cudaGraphDebugDotPrint")})
{
    const Graph graph;
    add_empty(graph);
    const ScratchFolder folder;
    const auto check_refused = [&](const std::string& path) {
        CHECK_FAILS(cudaGraphDebugDotPrint(graph, path.c_str(), 0), cudaErrorOperatingSystem);
    };
    variant("in a missing folder", [&] { check_refused(folder.path() + "/missing/graph.dot"); });
    variant("the name of a folder", [&] { check_refused(folder.path()); });
}
