// Claims for `prove`. They call the real runtime where it needs no GPU, or fails for want of one.
#include "../fixture.hpp"

#include <dlfcn.h>

#define ABOUT(function, id)                                                                        \
    CLAIM(id, .says = "A fixture.", .sources = {reference(function)}, .kind = Kind::host)

namespace {

int twice(int value)
{
    return 2 * value;
}

int version_of_runtime()
{
    int version = 0;
    MUST(cudaRuntimeGetVersion(&version));
    return version;
}

} // namespace

extern "C" cudaError_t cudaStreamQuery_ptsz(cudaStream_t stream); // NOLINT(*-identifier-naming)

ABOUT("cudaRuntimeGetVersion", "proof.by-output")
{
    CHECK(version_of_runtime() == CUDART_VERSION);
}

ABOUT("cudaRuntimeGetVersion", "proof.toothless")
{
    CHECK(version_of_runtime() >= 0);
}

ABOUT("cudaRuntimeGetVersion", "proof.only-breaks")
{
    if (version_of_runtime() == 0) {
        std::abort();
    }
    REQUIRE(version_of_runtime() == CUDART_VERSION);
    CHECK(twice(1) == 2);
}

ABOUT("cudaRuntimeGetVersion", "proof.in-a-child")
{
    const ChildRun child = run_in_child([] { std::printf("%d\n", version_of_runtime()); });
    CHECK(child.lines == Lines{text(CUDART_VERSION)});
}

ABOUT("cudaRuntimeGetVersion", "proof.crashes-in-its-call")
{
    CHECK(run_in_child([] { std::abort(); }).ending == "exit 0");
}

ABOUT("cudaDriverGetVersion", "proof.by-error")
{
    CHECK(cleared(cudaDriverGetVersion(nullptr)) == cudaErrorInvalidValue);
}

ABOUT("cudaStreamQuery", "proof.by-another-name")
{
    CHECK(cleared(cudaStreamQuery_ptsz(nullptr)) != cudaSuccess);
}

FIXTURE("proof.by-control")
{
    CHECK(twice(CONTROL(2, 3)) == 4);
}

FIXTURE("proof.moves-the-goal")
{
    CHECK(twice(2) == CONTROL(4, 5));
}

FIXTURE("proof.holds-only-once")
{
    static int runs = 0;
    CHECK(twice(CONTROL(2, 3)) > 0);
    CHECK(++runs == 1);
}

FIXTURE("proof.fails-by-chance")
{
    static int runs = 0;
    CHECK(twice(CONTROL(2, 3)) > 0);
    CHECK(++runs != 2);
}

CLAIM("proof.half-true", .says = "A fixture.", .sources = {reference("cudaRuntimeGetVersion")},
      .about = {"cudaMemset"}, .kind = Kind::host)
{
    CHECK(version_of_runtime() == CUDART_VERSION);
}

ABOUT("cudaMalloc", "proof.only-the-kit-calls")
{
    const std::vector<std::function<void()>> uses{[] { const DeviceArray<int> array(1); },
                                                  [] { const Stream stream; },
                                                  [] { const Event event; },
                                                  [] { const Gate gate; },
                                                  [] { keep_busy(nullptr, 1us); },
                                                  [] { memory_type_of(nullptr); },
                                                  [] { device_attribute(cudaDevAttrWarpSize); },
                                                  synchronize};
    for (const auto& use : uses) {
        try {
            use();
        } catch (const std::runtime_error& error) { // the tests hide every GPU
            evidence("as expected", error.what());
        }
    }
    CHECK(describe(cleared(cudaSuccess)) == "cudaSuccess");
}

FIXTURE("proof.no-layer")
{
    CHECK(dlopen("libmutants.so", RTLD_LAZY | RTLD_NOLOAD) == nullptr);
}
