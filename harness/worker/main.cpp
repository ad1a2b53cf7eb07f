// A worker holds the cases and one toolkit's runtime. cuconform starts it to serve requests, a
// case starts it as a child process, and the build starts it to write the files beside it.
// `worker --run ID` runs one claim, as for a debugger.
#include "kit/child.hpp"
#include "kit/hooks.hpp"
#include "worker/prepare.hpp"
#include "worker/serve.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

namespace {

using namespace cuconform;

void require_own_runtime()
{
    const kit::detail::OwnCalls own;
    // Toolkits of one major version share a file name, so a preloaded cudart could stand in.
    int loaded = 0;
    if (cudaRuntimeGetVersion(&loaded) == cudaSuccess && loaded != CUDART_VERSION) {
        throw std::runtime_error{
            fmt::format("built for cudart {}, but cudart {} was loaded", CUDART_VERSION, loaded)};
    }
}

int dispatch(std::span<const std::string> words)
{
    require_own_runtime();
    if (words.empty()) {
        return worker::serve();
    }
    if (words.front() == "--child" && words.size() >= 2) {
        return kit::detail::child_main(words.subspan(1));
    }
    if (words.front() == "--run" && words.size() == 2) {
        return worker::run_bare(words[1]);
    }
    if (words.front() == "--prepare" && words.size() >= 3) {
        worker::prepare_suite(words[1], words[2] == "-" ? "" : words[2], words.subspan(3));
        return 0;
    }
    if (words.front() == "--record" && words.size() == 3) {
        worker::record_compilations(std::stoul(words[1]), std::stoul(words[2]));
        return 0;
    }
    throw std::runtime_error{"this program is started by cuconform"};
}

} // namespace

int main(int count, char** words)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_dumps{}; // some cases crash on purpose
    setrlimit(RLIMIT_CORE, &no_core_dumps);
    try {
        return dispatch(std::vector<std::string>(words + 1, words + count));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "worker: %s\n", error.what());
        return 3;
    }
}
