#pragma once

#include "model/account.hpp"
#include "model/codec.hpp"
#include "model/protocol.hpp"
#include "model/report.hpp"

// The JSON form of the model. docs/report.schema.json publishes it, and released names are
// permanent. A field added later must be optional, so that older reports still open.
namespace cuconform::model {

void fields(auto& io, Is<Source> auto& source)
{
    io.required("kind", source.kind);
    io.required("title", source.title);
    io.optional("section", source.section);
    io.optional("url", source.url);
}

void fields(auto& io, Is<Condition> auto& condition)
{
    io.required("subject", condition.subject);
    io.required("relation", condition.relation);
    io.required("value", condition.value);
}

void fields(auto& io, Is<Failure> auto& failure)
{
    io.required("variant", failure.variant);
    io.optional("value", failure.value);
}

void fields(auto& io, Is<Erratum> auto& erratum)
{
    io.optional("when", erratum.when);
    io.optional("kind", erratum.kind);
    io.optional("cause", erratum.cause);
    io.required("correction", erratum.correction);
    io.optional("seen", erratum.seen);
}

void fields(auto& io, Is<Claim> auto& claim)
{
    io.required("id", claim.id);
    io.bulk("statement", claim.statement);
    io.bulk("remark", claim.remark);
    io.derived("basis", [&] { return basis_of(claim); });
    io.bulk("sources", claim.sources);
    io.bulk("functions", claim.functions);
    io.optional("kind", claim.kind);
    io.optional("needs", claim.needs);
    io.optional("variables", claim.variables);
    io.optional("errata", claim.errata);
    io.optional("quick", claim.quick);
    io.optional("thorough", claim.thorough);
    io.optional("shares_gpu", claim.shares_gpu);
    io.bulk("file", claim.file);
    io.optional("line", claim.line);
    io.bulk("code", claim.code);
}

void fields(auto& io, Is<Check> auto& check)
{
    io.required("passed", check.passed);
    io.optional("expression", check.expression);
    io.optional("seen", check.seen);
    io.optional("expected", check.expected);
}

void fields(auto& io, Is<Evidence> auto& evidence)
{
    io.required("label", evidence.label);
    io.required("text", evidence.text);
}

void fields(auto& io, Is<Variant> auto& variant)
{
    io.required("name", variant.name);
    io.required("verdict", variant.verdict);
    io.optional("reason", variant.reason);
    io.optional("checks_run", variant.checks_run);
    if (variant.verdict == Verdict::holds) {
        io.bulk("checks", variant.checks);
    } else {
        io.optional("checks", variant.checks);
    }
    io.bulk("evidence", variant.evidence);
}

void fields(auto& io, Is<Measurement> auto& measurement)
{
    io.required("name", measurement.name);
    io.required("unit", measurement.unit);
    io.required("value", measurement.value);
    io.required("low", measurement.low);
    io.required("high", measurement.high);
    io.optional("samples", measurement.samples);
}

void fields(auto& io, Is<Point> auto& point)
{
    io.optional("x", point.x);
    io.optional("value", point.value);
    io.optional("low", point.low);
    io.optional("high", point.high);
    io.optional("label", point.label);
}

void fields(auto& io, Is<Series> auto& series)
{
    io.required("name", series.name);
    io.required("points", series.points);
}

void fields(auto& io, Is<Plot> auto& plot)
{
    io.required("kind", plot.kind);
    io.required("title", plot.title);
    io.optional("unit", plot.unit);
    io.required("series", plot.series);
}

void fields(auto& io, Is<Outcome> auto& outcome)
{
    io.required("verdict", outcome.verdict);
    io.optional("reason", outcome.reason);
    io.optional("variants", outcome.variants);
    io.optional("observations", outcome.observations);
    io.optional("measurements", outcome.measurements);
    io.bulk("plots", outcome.plots);
    io.optional("output", outcome.output);
    io.optional("seconds", outcome.seconds);
}

void fields(auto& io, Is<Attempt> auto& attempt)
{
    io.optional("alone", attempt.alone);
    io.optional("times", attempt.times);
    fields(io, attempt.outcome);
}

void fields(auto& io, Is<Result> auto& result)
{
    fields(io, result.claim);
    fields(io, result.outcome);
    io.required("expected", result.expected);
    io.optional("planned", result.planned);
    io.optional("flaky", result.flaky);
    io.optional("erratum", result.erratum);
    io.optional("correction", result.correction);
    io.optional("attempts", result.attempts);
    io.optional("waiver", result.waiver);
    io.optional("code_digest", result.code_digest);
}

void fields(auto& io, Is<Environment> auto& environment)
{
    io.optional("host", environment.host);
    io.required("architecture", environment.architecture);
    io.required("gpu", environment.gpu);
    io.optional("gpu_uuid", environment.gpu_uuid);
    io.optional("gpu_count", environment.gpu_count);
    io.optional("pcie_link", environment.pcie_link);
    io.required("driver", environment.driver);
    io.optional("driver_cuda", environment.driver_cuda);
    io.optional("libcuda", environment.libcuda);
    io.optional("kernel_module", environment.kernel_module);
    io.required("toolkit", environment.toolkit);
    io.optional("cudart", environment.cudart);
    io.optional("nvcc", environment.nvcc);
    io.optional("host_compiler", environment.host_compiler);
    io.optional("built_for", environment.built_for);
    io.optional("os", environment.os);
    io.optional("linux_kernel", environment.linux_kernel);
    io.optional("cpu", environment.cpu);
    io.optional("container", environment.container);
    io.optional("hypervisor", environment.hypervisor);
    io.optional("cuconform_version", environment.cuconform_version);
    io.optional("cuconform_commit", environment.cuconform_commit);
    io.optional("variables", environment.variables);
    io.optional("harness_variables", environment.harness_variables);
    io.optional("unset_variables", environment.unset_variables);
    io.optional("attributes", environment.attributes);
}

void fields(auto& io, Is<Options> auto& options)
{
    io.optional("patterns", options.patterns);
    io.optional("excluded", options.excluded);
    io.optional("devices", options.devices);
    io.optional("toolkits", options.toolkits);
    io.optional("suites", options.suites);
    io.optional("quick", options.quick);
    io.optional("thorough", options.thorough);
    io.optional("no_gpu", options.no_gpu);
    io.optional("allow_faults", options.allow_faults);
    io.optional("isolate", options.isolate);
    io.optional("strict_timings", options.strict_timings);
    io.optional("shuffle", options.shuffle);
    io.optional("repeat", options.repeat);
    io.optional("timeout", options.timeout);
    io.optional("unused", options.unused);
}

void fields(auto& io, Is<Problem> auto& problem)
{
    io.required("cause", problem.cause);
    io.optional("fix", problem.fix);
}

void fields(auto& io, Is<Report> auto& report)
{
    io.derived("format", [] { return report_format; });
    io.optional("baseline", report.is_baseline);
    io.required("complete", report.complete);
    io.optional("problem", report.problem);
    io.optional("started", report.started);
    io.required("seconds", report.seconds);
    io.optional("processes", report.processes);
    io.optional("child_processes", report.child_processes);
    io.optional("options", report.options);
    io.required("environment", report.environment);
    io.required("claims", report.results);
}

void fields(auto& io, Is<Checkup> auto& checkup)
{
    io.derived("usable", [&] { return !checkup.problem; });
    io.required("problem", checkup.problem);
    io.required("environment", checkup.environment);
}

void fields(auto& io, Is<Item> auto& item)
{
    io.required("standing", item.standing);
    io.required("kind", item.kind);
    io.required("name", item.name);
    io.required("cause", item.cause);
}

void fields(auto& io, Is<Catalog> auto& catalog)
{
    io.required("environment", catalog.environment);
    io.required("claims", catalog.claims);
    io.optional("name", catalog.name);
    io.optional("libraries", catalog.libraries);
}

void fields(auto& io, Is<ReproducerSources> auto& sources)
{
    io.required("kit", sources.kit);
    io.required("includes", sources.includes);
}

void fields(auto& io, Is<StartFailure> auto& failure)
{
    io.required("call", failure.call);
    io.required("code", failure.code);
    io.required("name", failure.name);
}

void fields(auto& io, Is<Probe> auto& probe)
{
    io.required("environment", probe.environment);
    io.required("gpu_uuids", probe.gpu_uuids);
    io.required("peers", probe.peers);
    io.required("failure", probe.failure);
    io.required("free_bytes", probe.free_bytes);
    io.required("contention", probe.contention);
}

void fields(auto& io, Is<Reply> auto& reply)
{
    io.required("id", reply.id);
    io.required("outcome", reply.outcome);
    io.optional("contention", reply.contention);
    io.optional("child_processes", reply.child_processes);
}

} // namespace cuconform::model
