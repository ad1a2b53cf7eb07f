#include "commands/fleet/fleet.hpp"
#include "commands/run/waiver_fields.hpp"
#include "model/decode.hpp"
#include "model/encode.hpp"

#include <algorithm>

// The JSON form of a fleet. The rules of model/fields.hpp hold here too.
namespace cuconform::fleet {

static void fields(auto& io, model::Is<Node> auto& node)
{
    io.required("name", node.name);
    io.required("status", node.status);
    io.required("reason", node.reason);
    io.required("job", node.job);
}

static void fields(auto& io, model::Is<Roster> auto& roster)
{
    io.derived("format", [] { return fleet_format; });
    io.required("nodes", roster.nodes);
}

static void fields(auto& io, model::Is<Member> auto& member)
{
    io.required("host", member.host);
    io.required("gpu", member.gpu);
    io.required("gpu_uuid", member.gpu_uuid);
    io.required("driver", member.driver);
    io.required("toolkit", member.toolkit);
    io.required("report", member.report);
}

static void fields(auto& io, model::Is<Deviation> auto& deviation)
{
    io.required("kind", deviation.kind);
    io.required("claim", deviation.claim);
    io.required("name", deviation.name);
    io.required("value", deviation.value);
    io.required("usual", deviation.usual);
    io.required("peers", deviation.peers);
    io.required("from_baseline", deviation.is_from_baseline);
}

static void fields(auto& io, model::Is<Outlier> auto& outlier)
{
    fields(io, outlier.member);
    io.required("deviations", outlier.deviations);
}

static void fields(auto& io, model::Is<Behaviour> auto& behaviour)
{
    io.required("gpus", behaviour.gpus);
    io.required("hosts", behaviour.hosts);
    io.required("unexpected", behaviour.unexpected);
    io.derived("usual", [&] { return behaviour.standing == model::Standing::fine; });
    io.required("standing", behaviour.standing);
}

static void fields(auto& io, model::Is<Setup> auto& setup)
{
    io.required("gpu", setup.gpu);
    io.required("driver", setup.driver);
    io.required("toolkit", setup.toolkit);
    io.required("gpus", setup.gpus);
    io.required("behaviours", setup.behaviours);
}

static void fields(auto& io, model::Is<Gap> auto& gap)
{
    io.required("kind", gap.kind);
    io.required("name", gap.name);
    io.required("reason", gap.reason);
}

static void fields(auto& io, model::Is<Omission> auto& omission)
{
    io.required("standing", omission.standing);
    io.required("kind", omission.kind);
    io.required("cause", omission.cause);
    io.required("names", omission.names);
    io.required("hosts", omission.hosts);
}

static void fields(auto& io, model::Is<Fleet> auto& fleet)
{
    io.derived("format", [] { return fleet_format; });
    io.derived("standing", [&] { return standing_of(account_of(fleet)); });
    io.required("reports", fleet.reports);
    io.required("hosts", fleet.hosts);
    io.required("unexpected", fleet.unexpected);
    io.required("outliers", fleet.outliers);
    io.required("drain", fleet.drain);
    io.required("gaps", fleet.gaps);
    io.required("omissions", fleet.omissions);
    io.required("setups", fleet.setups);
    io.required("waivers", fleet.waivers);
    io.derived("proposed_waivers", [&] {
        std::vector<std::string> texts;
        std::ranges::transform(fleet.proposals, std::back_inserter(texts), run::to_toml);
        return texts;
    });
    io.derived("account", [&] { return account_of(fleet); });
}

Roster parse_roster(std::string_view text)
{
    return model::parse_stored<Roster>(text, fleet_format);
}

} // namespace cuconform::fleet

template std::string cuconform::model::to_json(const cuconform::fleet::Fleet&);
template std::string cuconform::model::to_json(const cuconform::fleet::Roster&);
