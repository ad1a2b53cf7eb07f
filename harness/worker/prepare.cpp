#include "worker/prepare.hpp"

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "kit/claim.hpp"
#include "kit/hooks.hpp"
#include "kit/recorder.hpp"
#include "model/json.hpp"
#include "worker/assertions.hpp"
#include "worker/build_facts.hpp"
#include "worker/compile_store.hpp"
#include "worker/source/excerpt.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace cuconform::worker {
namespace {

namespace fs = std::filesystem;

/// Makes the case's compilations, and those under each of its controls. A run judges them.
void rehearse(const kit::Case& each)
{
    static std::set<std::string> met;
    static std::string chosen;
    kit::detail::hooks().is_changed = [](const char* control) {
        met.insert(control);
        return chosen == control;
    };
    met.clear();
    chosen.clear();
    kit::Recorder::record(each.setting, each.at_build_time);
    for (const std::string& control : std::exchange(met, {})) {
        chosen = control;
        kit::Recorder::record(each.setting, each.at_build_time);
    }
}

void record_compilations(kit::Compiler compiler, const model::Environment& built)
{
    CompileStore& store = CompileStore::instance();
    store.begin_recording(std::move(compiler), built.nvcc + " " + built.host_compiler);
    with_assertions([] {
        std::set<void (*)()> rehearsed{nullptr}; // the rows of a table share theirs
        for (const kit::Case& each : kit::all_cases()) {
            if (rehearsed.insert(each.at_build_time).second) {
                rehearse(each);
            }
        }
    });
    store.save();
}

std::map<std::string, std::string> kit_sources(const fs::path& harness)
{
    std::map<std::string, std::string> sources{
        {"kit/driver_bindings.cpp", os::read_file(CUCONFORM_DRIVER_BINDINGS_FILE)},
        {"kit/enum_names.cpp", os::read_file(CUCONFORM_ENUM_NAMES_FILE)}};
    for (const char* layer : {"kit", "model", "base/os", "worker/standalone"}) {
        for (const auto& entry : fs::recursive_directory_iterator{harness / layer}) {
            if (entry.is_regular_file()) {
                sources[entry.path().lexically_relative(harness)] = os::read_file(entry.path());
            }
        }
    }
    return sources;
}

} // namespace

void prepare_suite(const fs::path& source_root, const fs::path& nvcc, const fs::path& host_compiler)
{
    model::Catalog catalog{.environment = build_facts()};
    record_compilations({nvcc, host_compiler}, catalog.environment);

    model::ReproducerSources sources{.kit = kit_sources(source_root / "harness")};
    for (const kit::Case& each : kit::all_cases()) {
        model::Claim& claim = catalog.claims.emplace_back(each.claim);
        claim.code = source::excerpt(each.claim.file, claim.id);
        claim.file = fs::proximate(each.claim.file, source_root);
        sources.includes[claim.file] = source::includes_of(each.claim.file);
    }
    std::ranges::stable_sort(catalog.claims, {}, &model::Claim::file);
    const fs::path suite = os::own_executable().parent_path();
    os::write_atomically(suite / model::reproducer_sources_file, model::to_line(sources));
    os::write_atomically(suite / model::catalog_file, model::to_line(catalog));
}

} // namespace cuconform::worker
