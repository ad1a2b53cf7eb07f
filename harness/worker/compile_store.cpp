#include "worker/compile_store.hpp"

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "model/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace cuconform::worker {
namespace {

namespace fs = std::filesystem;
using namespace kit;
using nlohmann::json;

/// It changes with the compilers too.
std::string record_name(const Snippet& snippet)
{
    const std::hash<std::string> digest;
    std::string key =
        fmt::format("{} {} {} {} {:x}", CUCONFORM_NVCC_VERSION, CUCONFORM_HOST_COMPILER,
                    fmt::join(snippet.flags, " "), snippet.file_name, digest(snippet.source));
    for (const auto& [name, content] : snippet.others) {
        key += fmt::format(" {} {:x}", name, digest(content));
    }
    return fmt::format("{:016x}", digest(key));
}

} // namespace

CompileStore& CompileStore::instance()
{
    static CompileStore store;
    return store;
}

CompileStore::CompileStore() : folder_{os::own_executable().parent_path() / model::compiled_folder}
{
}

void CompileStore::remove_all_but(const std::set<std::string>& names) const
{
    std::error_code none_made;
    for (const fs::directory_entry& record : fs::directory_iterator{folder_, none_made}) {
        if (!names.contains(record.path().filename())) {
            fs::remove(record);
        }
    }
}

Compilation CompileStore::get(const Snippet& snippet)
{
    const fs::path file = folder_ / record_name(snippet);
    if (compiler_) {
        wanted_.insert(file.filename());
    }
    if (!fs::exists(file)) {
        if (!compiler_) {
            throw std::runtime_error{
                "the build stored no record of this snippet: a claim that calls "
                "compile needs Kind::compile, or the same call in .compiles"};
        }
        const Compilation made = run_nvcc(*compiler_, snippet);
        std::string bytes;
        json::to_cbor(json::array({made.answer == Nvcc::accepts, made.messages, made.output}),
                      bytes);
        os::write_atomically(file, bytes);
    }
    const json record = json::from_cbor(os::read_file(file));
    return {record.at(0) ? Nvcc::accepts : Nvcc::rejects, record.at(1), record.at(2)};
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
