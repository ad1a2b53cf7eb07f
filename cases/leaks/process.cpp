#include "growth.hpp"

CLAIM("leaks.start-up",
      .says = "Starting CUDA takes less than 1 GiB of the host's resident memory.",
      .sources = {observed("A node runs many processes that each use a GPU.")},
      .kind = Kind::own_process,
      .remark = "What it takes is recorded, and a diff finds memory that has tripled. Device "
                "memory is what a second context takes.")
{
    const std::vector<HeldResource> before = host_resources_held();
    MUST(cudaSetDevice(0));
    const std::vector<char> ballast(CONTROL(0U, 1024 * MiB), 1);
    const std::vector<HeldResource> after = host_resources_held();
    for (std::size_t at = 0; at < after.size(); ++at) {
        const double taken =
            (after[at].amount - before[at].amount) / (after[at].is_bytes ? MiB : 1);
        measured_once(after[at].name, after[at].is_bytes ? "MiB" : "more", taken);
        if (after[at].name == "resident memory") {
            CHECK(taken < 1024);
        }
    }
    const double free = free_device_memory();
    OwnedContext second;
    MUST(cuCtxCreate_v2(second.put(), 0, 0));
    measured_once("device memory", "MiB", (free - free_device_memory()) / MiB);
}

CLAIM("leaks.contexts", .says = "Contexts can be created and destroyed without a leak.",
      .sources = {observed("Test runners and services make a context for each job.")},
      .about = {"cuCtxDestroy"}, .kind = Kind::own_process, .variables = one_queue(),
      .remark = "A context is slow to make, so this has four rounds.",
      .errata = {{.kind = ErratumKind::fault,
                  .correction =
                      "cuCtxDestroy leaves about 280 bytes of the heap behind. That was "
                      "seen over 15 contexts, which cannot rule out a cache that fills later.",
                  .seen = {{"cuCtxDestroy", "[heap]"}}}},
      .thorough = true)
{
    MUST(cudaSetDevice(0));
    const auto make_one = [] {
        CUcontext context = nullptr;
        MUST(cuCtxCreate_v2(&context, 0, 0));
        MUST(cuCtxDestroy(context));
    };
    variant("cuCtxDestroy", [&] { check_flat(1, make_one, 4); });
}
