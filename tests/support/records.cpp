#include "support/records.hpp"

#include <algorithm>

namespace cuconform::tests {
namespace {

using namespace model;

Environment machine(const char* gpu, int major, int minor, const char* driver, const char* toolkit,
                    int pageable_access, int concurrent_managed)
{
    return {.host = "node",
            .architecture = "sm_" + std::to_string(major) + std::to_string(minor),
            .gpu = gpu,
            .gpu_uuid = "GPU-1a2b3c4d-0000-0000-0000-000000000000",
            .gpu_count = 1,
            .driver = driver,
            .toolkit = toolkit,
            .attributes = {{"cudaDevAttrComputeCapabilityMajor", major},
                           {"cudaDevAttrComputeCapabilityMinor", minor},
                           {"cudaDevAttrPageableMemoryAccess", pageable_access},
                           {"cudaDevAttrConcurrentManagedAccess", concurrent_managed}}};
}

} // namespace

Environment t4()
{
    return machine("Tesla T4", 7, 5, "550.54.15", "12.4", 0, 1);
}

Environment rtx4090()
{
    return machine("NVIDIA GeForce RTX 4090", 8, 9, "580.95.05", "13.0", 0, 1);
}

Environment gh200()
{
    return machine("NVIDIA GH200 480GB", 9, 0, "595.45.04", "13.2", 1, 1);
}

Environment wsl()
{
    Environment environment = machine("NVIDIA GeForce RTX 3060", 8, 6, unknown, "12.9", 0, 0);
    environment.hypervisor = "WSL";
    return environment;
}

Claim claim_named(const std::string& id)
{
    return {.id = id,
            .statement = "It is so.",
            .sources = {{SourceKind::function, "Reference", "cudaFree"}},
            .file = "cases/" + id.substr(0, id.find('.')) + "/topic.cu",
            .line = 1};
}

Variant variant_with(const std::string& name, Verdict verdict, const std::string& seen)
{
    return {.name = name,
            .verdict = verdict,
            .checks_run = 1,
            .checks = {{verdict != Verdict::refuted, "call() == wanted", seen, "wanted"}}};
}

Outcome outcome_of(std::vector<Variant> variants)
{
    const Verdict worst = std::ranges::max(variants, {}, &Variant::verdict).verdict;
    return {.verdict = worst, .variants = std::move(variants)};
}

Outcome outcome_of(Verdict verdict)
{
    return outcome_of({variant_with("default", verdict, "seen")});
}

Result result_of(const std::string& id, Verdict verdict, bool expected)
{
    return {.claim = claim_named(id), .outcome = outcome_of(verdict), .expected = expected};
}

Report report_of(std::vector<Result> results, Environment environment)
{
    return {.complete = true, .environment = std::move(environment), .results = std::move(results)};
}

Report full_report(const std::string& text)
{
    const Condition condition{text, Relation::at_least, text};
    const Claim claim{
        .id = "area." + text,
        .statement = text,
        .remark = text,
        .sources = {{SourceKind::tutorial, text, text, text}},
        .functions = {text},
        .kind = Kind::measured,
        .needs = {condition},
        .variables = {{text, text}},
        .errata = {{{condition}, ErratumKind::fault, text, text, {{text, text}, {text}}}},
        .quick = true,
        .file = text,
        .line = 7,
        .code = text};
    const std::vector<Series> series{{text, {{1024, 2, 1, 3, text}, {4096, 5, 4, 6, text}}}};
    const Outcome outcome{
        .verdict = Verdict::refuted,
        .reason = text,
        .variants =
            {{text, Verdict::refuted, text, 2, {{false, text, text, text}}, {{text, text}}}},
        .observations = {{text, text}},
        .measurements = {{text, text, 2, 1, 3, 15}},
        .plots = {{PlotKind::lines, text, text, series},
                  {PlotKind::bars, text, text, series},
                  {PlotKind::timeline, text, text, series},
                  {PlotKind::profile, text, text, series}},
        .output = text,
        .seconds = 0.25};
    Report report = report_of({{.claim = claim,
                                .outcome = outcome,
                                .expected = false,
                                .erratum = ErratumStatus::differs,
                                .correction = text,
                                .attempts = {{outcome, true, 2}}}});
    report.problem = {text, text};
    report.started = text;
    report.options = {.patterns = {text}, .shuffle = 5};
    report.child_processes = 3;
    report.environment.gpu = report.environment.host = report.environment.driver = text;
    report.environment.variables = {{text, text}};
    return report;
}

} // namespace cuconform::tests
