#include "worker/compile_store.hpp"

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "model/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace cuconform::worker {

using namespace kit;
using nlohmann::json;

CompileStore& CompileStore::instance()
{
    static CompileStore store;
    return store;
}

CompileStore::CompileStore() : suite_{os::own_executable().parent_path()}
{
    const json stored =
        json::from_cbor(os::read_file_or_empty(suite_ / model::compilations_file), true, false);
    if (!stored.is_object() || !stored.contains("index")) {
        return;
    }
    identity_ = stored.at("identity");
    for (const auto& item : stored.at("index").items()) {
        const json& record = item.value();
        stored_[item.key()] = {
            {record.at("accepted") ? Nvcc::accepts : Nvcc::rejects, record.at("messages")},
            record.at("output_file")};
    }
}

void CompileStore::begin_recording(Compiler compiler, const std::string& identity)
{
    if (std::exchange(identity_, identity) != identity) {
        stored_.clear();
    }
    compiler_ = std::move(compiler);
}

void CompileStore::save() const
{
    // Each worker reads the index, so the outputs, which come to megabytes, lie apart.
    std::filesystem::remove(suite_ / model::compilations_file);
    std::filesystem::remove_all(suite_ / model::compiled_folder);
    json index = json::object();
    for (const auto& [key, compilation] : wanted_) {
        const std::string file = compilation.output.empty() ? "" : std::to_string(index.size());
        if (!file.empty()) {
            os::write_atomically(suite_ / model::compiled_folder / file, compilation.output);
        }
        index[key] = {{"accepted", compilation.answer == Nvcc::accepts},
                      {"messages", compilation.messages},
                      {"output_file", file}};
    }
    std::string bytes;
    json::to_cbor({{"identity", identity_}, {"index", index}}, bytes);
    os::write_atomically(suite_ / model::compilations_file, bytes);
}

Compilation CompileStore::get(const Snippet& snippet)
{
    // Generated sources come to megabytes, which the index must not hold.
    const std::hash<std::string> digest;
    std::string key = fmt::format("{} {} {:x}", fmt::join(snippet.flags, " "), snippet.file_name,
                                  digest(snippet.source));
    for (const auto& [name, content] : snippet.others) {
        key += fmt::format(" {} {:x}", name, digest(content));
    }
    if (compiler_ && !stored_.contains(key)) {
        stored_[key] = {run_nvcc(*compiler_, snippet)};
    }
    const auto record = stored_.find(key);
    if (record == stored_.end()) {
        throw std::runtime_error{"the build stored no record of this snippet: a claim that calls "
                                 "compile needs Kind::compile, or the same call in .compiles"};
    }
    Compilation compilation = record->second.compilation;
    if (const std::string& file = record->second.output_file; !file.empty()) {
        compilation.output = os::read_file(suite_ / model::compiled_folder / file);
    }
    if (compiler_) {
        wanted_.emplace(key, compilation);
    }
    return compilation;
}

} // namespace cuconform::worker

cuconform::kit::Compilation cuconform::kit::compilation_of(const Snippet& snippet)
{
    return worker::CompileStore::instance().get(snippet);
}

std::vector<int> cuconform::kit::toolkit_architectures()
{
    return {CUCONFORM_TOOLKIT_ARCHITECTURES};
}

std::vector<int> cuconform::kit::built_architectures()
{
    return {CUCONFORM_BUILT_ARCHITECTURES};
}
