#include "base/text/host_ranges.hpp"
#include "commands/fleet/slurm.hpp"
#include "support/records.hpp"

namespace cuconform::tests::fleets {
namespace {

TEST_CASE("hosts are listed as Slurm does")
{
    CHECK(host_ranges({"n10", "g08", "g09", "g10", "n9", "login", "g12", "x1"}) ==
          "g[08-10,12],login,n[9-10],x1");
}

TEST_CASE("sinfo tells each node's GPUs and outage")
{
    const auto nodes = fleet::parse_nodes("a|debug|mixed|gpu:a100:4(S:0-1),gpu:t4:2,nic:1|none\n"
                                          "a|main*|mixed|gpu:a100:4(S:0-1),gpu:t4:2,nic:1|none\n"
                                          "b|debug|drained|gpu:8|bad | fan\n"
                                          "c|debug|idle*|(null)|none\n");
    CHECK(nodes.at("a").gpus == 6);
    CHECK(nodes.at("a").partition == "main");
    CHECK(nodes.at("a").outage.empty());
    CHECK(nodes.at("b").gpus == 8);
    CHECK(nodes.at("b").outage == "Slurm lists it as drained: bad | fan");
    CHECK_HAS(nodes.at("c").outage, "not responding");
}

} // namespace
} // namespace cuconform::tests::fleets
