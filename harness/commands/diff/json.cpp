#include "commands/diff/narrowing.hpp"
#include "commands/run/waiver_fields.hpp"
#include "model/encode.hpp"

#include <algorithm>

// The JSON form of a diff. The rules of model/fields.hpp hold here too.
namespace cuconform::diff {

static void fields(auto& io, model::Is<Difference> auto& difference)
{
    io.required("name", difference.name);
    io.required("old", difference.before);
    io.required("new", difference.after);
}

static void fields(auto& io, model::Is<Change> auto& change)
{
    io.required("kind", change.kind);
    io.required("id", change.id);
    io.required("statement", change.statement);
    io.required("details", change.details);
    io.derived("finding", [&] { return is_worse(change); });
    io.required("standing", change.standing);
    io.required("cause", change.cause);
    io.required("code_changed", change.code_changed);
    io.required("waiver", change.waiver);
}

static void fields(auto& io, model::Is<AlikeGpu> auto& gpu)
{
    io.required("host", gpu.host);
    io.required("gpu_uuid", gpu.gpu_uuid);
    io.required("environment", gpu.environment);
    io.required("timings", gpu.timings);
}

static void fields(auto& io, model::Is<Diff> auto& diff)
{
    io.required("environment", diff.environment);
    io.derived("complete", [&] { return !diff.problem; });
    io.required("problem", diff.problem);
    io.required("compared", diff.compared);
    io.required("changes", diff.changes);
    io.required("old", diff.before);
    io.required("new", diff.after);
    io.required("alike", diff.alike);
}

static void fields(auto& io, model::Is<Comparison> auto& comparison)
{
    io.derived("findings", [&] { return findings_in(comparison); });
    io.derived("conclusive", [&] { return is_conclusive(comparison); });
    io.derived("set_aside", [&] { return findings_set_aside(comparison); });
    io.required("diffs", comparison.diffs);
    io.required("only_old", comparison.only_before);
    io.required("only_new", comparison.only_after);
    io.required("unpaired", comparison.unpaired);
    io.required("waivers", comparison.waivers);
    io.derived("proposed_waivers", [&] {
        std::vector<std::string> texts(comparison.proposals.size());
        std::ranges::transform(comparison.proposals, texts.begin(), run::to_toml);
        return texts;
    });
}

} // namespace cuconform::diff

template std::string cuconform::model::to_json(const cuconform::diff::Comparison&);
