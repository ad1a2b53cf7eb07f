#include "worker/prepare.hpp"

#include "base/os/files.hpp"
#include "base/os/lines.hpp"
#include "base/os/parallel.hpp"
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

/// A process records one case at a time, and nvcc uses one core.
void record_side_by_side()
{
    const std::size_t parts = std::min(std::size_t{4} * os::usable_cores(), std::size_t{64});
    std::vector<std::string> names_by_part(parts);
    os::in_parallel(parts, os::usable_cores(), [&](std::size_t part) {
        const os::Finished worker =
            os::run_to_end({.program = os::own_executable(),
                            .arguments = {"--record", std::to_string(part), std::to_string(parts)}},
                           std::chrono::hours{2});
        if (!is_success(worker.ending)) {
            throw std::runtime_error{"a claim that compiles ended with " +
                                     to_string(worker.ending) + '\n' + worker.err};
        }
        names_by_part[part] = worker.out;
    });
    std::set<std::string> wanted;
    for (const std::string& names : names_by_part) {
        std::ranges::move(os::lines_of(names), std::inserter(wanted, wanted.end()));
    }
    CompileStore::instance().remove_all_but(wanted);
}

/// "acme" for libacme.so.1.
std::string link_name_of(const fs::path& library)
{
    const std::string file = library.filename();
    const std::size_t prefix = file.starts_with("lib") ? 3 : 0;
    return file.substr(prefix, std::min(file.find(".so"), file.rfind(".a")) - prefix);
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

void record_compilations(std::size_t part, std::size_t parts)
{
    CompileStore& store = CompileStore::instance();
    store.begin_recording({CUCONFORM_NVCC, CUCONFORM_NVCC_HOST});
    with_assertions([&] {
        std::set<void (*)()> met{nullptr}; // the rows of a table share theirs
        for (const kit::Case& each : kit::all_cases()) {
            if (met.insert(each.at_build_time).second && met.size() % parts == part) {
                rehearse(each);
            }
        }
    });
    for (const std::string& name : store.wanted()) {
        std::puts(("\n" + name).c_str()); // a claim may have printed part of a line
    }
}

void prepare_suite(const fs::path& source_root, const std::string& name,
                   std::span<const std::string> libraries)
{
    if (!name.empty()) { // a user's snippet may include a header that has changed
        CompileStore::instance().remove_all_but({});
    }
    record_side_by_side();
    model::Catalog catalog{.environment = build_facts(), .name = name};
    std::ranges::transform(libraries, std::back_inserter(catalog.libraries), link_name_of);

    model::ReproducerSources sources{.kit = kit_sources(CUCONFORM_HARNESS_FOLDER)};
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
