#include "commands/run/node_run.hpp"
#include "support/program.hpp"

namespace cuconform::tests {
namespace {

/// What an observer hears of real workers, whose claims need no GPU, on a node of made-up ones.
std::string heard_of(const std::string& pattern, const std::vector<std::string>& gpus,
                     run::Pace pace)
{
    const os::TemporaryFolder scratch;
    run::Job job{run::load_suite(CUCONFORM_TEST_SUITE), {.patterns = {pattern}, .no_gpu = true}};
    job.suite.catalog.claims = run::select_claims(job.suite.catalog.claims, job.options);
    std::vector<run::Startup> startups;
    for (const std::string& gpu : gpus) {
        model::Environment& environment = startups.emplace_back(run::Startup{t4()}).environment;
        environment.gpu_uuid = gpu;
        environment.gpu_count = 2;
        environment.harness_variables = {{"CUCONFORM_TEST_SCRATCH", scratch.path()}};
    }
    std::string heard;
    std::string headway;
    run_on_each(
        job, startups, pace,
        {.advanced = [&](const run::Headway& now) { headway = now.text({}); },
         .run_began = [&](const model::Environment& where) { heard += where.gpu_uuid + ':'; },
         .claim_ended = [&](const model::Result& result) { heard += ' ' + label(result); },
         .run_ended =
             [&](const model::Report& report) { heard += report.complete ? ". " : "! "; }});
    return heard + headway;
}

TEST_CASE("claims that share the GPU run at once, and the others wait for them")
{
    CHECK(heard_of("node.sharing.*", {"a"}, {.side_workers = 1}) == "a: holds holds holds. [3/3]");
}

TEST_CASE("GPUs run at once, then take turns at what needs the whole node, and are shown in order")
{
    CHECK(heard_of("node.gpus.*", {"a", "b"}, {.gpus = 2}) ==
          "a: holds holds. b: holds holds. [4/4]");
    CHECK(heard_of("good.first", {"a", "b", "c"}, {}) == "a: holds. b: holds. c: holds. [3/3]");
}

TEST_CASE("what measures or uses a neighbour needs the whole node")
{
    CHECK_FALSE(run::needs_whole_node({.id = "copy.exact-bytes"}));
    CHECK(run::needs_whole_node({.id = "copy.fast", .kind = model::Kind::measured}));
    CHECK(run::needs_whole_node({.id = "streams.query", .code = "{ const Gate gate; }"}));
    CHECK(run::needs_whole_node({.id = "cost.bandwidth"}));
    CHECK(run::needs_whole_node({.id = "device.set", .code = "{ open_second_gpu(); }"}));
}

TEST_CASE("the pace follows the cores, and a GPU that is small or exclusive is not shared")
{
    const auto pace = [](unsigned cores, std::size_t gpus) {
        const run::Pace chosen = run::pace_for(cores, gpus);
        return std::pair{chosen.gpus, chosen.side_workers};
    };
    CHECK(pace(1, 8) == std::pair{1U, 0U});
    CHECK(pace(16, 1) == std::pair{1U, 4U});
    CHECK(pace(16, 8) == std::pair{4U, 3U});
    CHECK(pace(224, 8) == std::pair{8U, 4U});

    const auto has_room = [](std::int64_t mode, std::uint64_t free_gibibytes) {
        return run::has_room_to_share(
            {.environment = {.attributes = {{"cudaDevAttrComputeMode", mode}}},
             .free_bytes = free_gibibytes << 30U});
    };
    CHECK(has_room(0, 70));
    CHECK_FALSE(has_room(3, 70));
    CHECK_FALSE(has_room(0, 7));
}

TEST_CASE("the time left follows the work done, in which a long claim counts for more")
{
    run::Headway headway;
    const model::Claim long_one{.id = "a.long", .thorough = true};
    const model::Claim short_one{.id = "a.short"};
    headway.plan(long_one, 4);
    headway.plan(short_one, 2);
    headway.begin(long_one);
    CHECK(headway.text(os::Seconds{10}) == "[1/6]");
    headway.begin(short_one);
    CHECK(headway.text(os::Seconds{1}) == "[2/6]");
    CHECK(headway.text(os::Seconds{9}) == "[2/6] about 30 s left");
    CHECK(headway.text(os::Seconds{60}) == "[2/6] about 3 min left");
}

} // namespace
} // namespace cuconform::tests
