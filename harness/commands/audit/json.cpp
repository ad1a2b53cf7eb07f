#include "commands/audit/audit.hpp"
#include "model/encode.hpp"
#include "model/fields.hpp"

// The JSON form of an audit. The rules of model/fields.hpp hold here too.
namespace cuconform::audit {

static void fields(auto& io, model::Is<Finding> auto& finding)
{
    io.required("kind", finding.kind);
    io.required("line", finding.line);
    io.required("cell", finding.cell);
    io.required("message", finding.message);
    io.required("evidence", finding.evidence);
    io.required("expected", finding.expected);
}

static void fields(auto& io, model::Is<Hint> auto& hint)
{
    io.required("line", hint.line);
    io.required("message", hint.message);
    io.required("claim", hint.claim);
}

static void fields(auto& io, model::Is<Listing> auto& listing)
{
    io.required("page", listing.page);
    io.required("line", listing.line);
    io.derived("cell", [&] { return listing.cells.cell_of(listing.line); });
    io.required("kind", listing.kind);
    io.required("language", listing.language);
    io.required("file", listing.file);
    io.required("skipped", listing.skipped);
    io.required("program_line", listing.program_line);
    io.required("build", listing.build);
    io.required("cached", listing.cached);
    io.required("parts", listing.parts);
    io.required("flags", listing.flags);
    io.required("dropped_flags", listing.dropped_flags);
    io.required("repairs", listing.repairs);
    io.required("needs_arguments", listing.needs_arguments);
    io.required("arguments", listing.arguments);
    io.required("run", listing.run);
    io.required("sanitizers", listing.sanitizers);
    io.required("output_line", listing.output_line);
    io.required("output_matches", listing.output_matches);
    io.required("printed", listing.printed);
    io.required("findings", listing.findings);
    io.required("hints", listing.hints);
}

static void fields(auto& io, model::Is<AuditedPage> auto& page)
{
    io.required("path", page.path);
    io.required("format", page.format);
    io.required("encoding", page.encoding);
    io.derived("cells", [&] { return page.cells.first_lines(); });
}

static void fields(auto& io, model::Is<Audit> auto& audit)
{
    io.derived("format", [] { return audit_format; });
    io.derived("complete", [&] { return is_complete(audit); });
    io.derived("standing", [&] { return standing_of(account_of(audit)); });
    io.required("problem", audit.problem);
    io.required("seconds", audit.seconds);
    io.required("toolkit", audit.toolkit);
    io.required("host_compiler", audit.host_compiler);
    io.required("architecture", audit.architecture);
    io.required("gpu", audit.gpu);
    io.required("driver", audit.driver);
    io.required("sandboxed", audit.sandboxed);
    io.required("runs_programs", audit.runs_programs);
    io.required("leaves_out_gpu", audit.leaves_out_gpu);
    io.required("has_sanitizer", audit.has_sanitizer);
    io.required("pages", audit.pages);
    io.required("listings", audit.listings);
    io.derived("account", [&] { return account_of(audit); });
}

} // namespace cuconform::audit

template std::string cuconform::model::to_json(const cuconform::audit::Audit&);
