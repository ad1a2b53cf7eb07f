#include "commands/repro/kit_subset.hpp"

#include "worker/source/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace cuconform::repro {
namespace {

constexpr const char* umbrella = "kit/kit.hpp";

/// These declare claims and assert with doctest. standalone/ takes their place.
constexpr std::array worker_only{"kit/assertions.hpp", "kit/claim.hpp", "kit/conditions.hpp",
                                 "kit/sources.hpp"};

/// The file that a line `#include "…"` names; empty for any other line.
std::string included_by(const std::string& line)
{
    constexpr std::string_view opening = "#include \"";
    return line.starts_with(opening) ? line.substr(opening.size(), line.rfind('"') - opening.size())
                                     : "";
}

/// Appends files of the kit, each once, after those that it includes.
class Joiner {
public:
    explicit Joiner(const model::ReproducerSources& sources) : files_{&sources.kit} {}

    void add(const std::string& name) // NOLINT(misc-no-recursion): as deep as the includes
    {
        if (!files_->contains(name) || !added_.insert(name).second) {
            return;
        }
        std::string text = fmt::format("\n// ---- {} ----\n", name);
        for (const std::string& line : source::lines_of(files_->at(name))) {
            if (const std::string included = included_by(line); !included.empty()) {
                add(included);
            } else if (line != "#pragma once" && !(line.empty() && text.ends_with("\n\n"))) {
                text += line + '\n';
            }
        }
        joined_ += text;
    }

    /// Adds the source file of each header so far, and of each header that those bring in.
    void add_sources()
    {
        for (source::Names before; before != added_;) {
            before = added_;
            for (const std::filesystem::path header : before) {
                for (const char* extension : {".cpp", ".cu"}) {
                    add(std::filesystem::path{header}.replace_extension(extension));
                }
            }
        }
    }

    [[nodiscard]] bool has(const std::string& name) const { return added_.contains(name); }
    std::string take() { return std::exchange(joined_, {}); }

private:
    const std::map<std::string, std::string>* files_;
    source::Names added_;
    std::string joined_;
};

/// "cuMemAlloc" for cuMemAlloc_v2, which is what cuda.h makes of it.
std::string without_version(const std::string& name)
{
    return name.substr(0, name.find('_'));
}

/// The definitions of the driver functions that the code names. There are over 500 in all.
std::string driver_bindings_for(const std::string& code, const model::ReproducerSources& sources)
{
    constexpr std::string_view opening = "CUCONFORM_BIND(";
    source::Names used;
    for (const std::string& name : source::names_used_in(code)) {
        used.insert(without_version(name));
    }
    std::string bindings = "\n// ---- the driver's functions, each bound when first called ----\n";
    for (const std::string& line : source::lines_of(sources.kit.at("kit/driver_bindings.cpp"))) {
        if (line.starts_with(opening) && used.contains(without_version(line.substr(
                                             opening.size(), line.find(',') - opening.size())))) {
            bindings += line + '\n';
        }
    }
    return bindings;
}

} // namespace

KitSubset kit_for(const std::string& code, const model::ReproducerSources& sources)
{
    const source::Names used = source::names_used_in(code);
    Joiner joiner{sources};
    std::string closing; // what the umbrella header says beyond including the others
    for (const std::string& line : source::lines_of(sources.kit.at(umbrella))) {
        const std::string header = included_by(line);
        if (line.starts_with("#include <") || line.starts_with("using ")) {
            closing += line + '\n';
        } else if (!header.empty() && std::ranges::count(worker_only, header) == 0 &&
                   source::overlap(source::names_defined_in(sources.kit.at(header)), used)) {
            joiner.add(header);
        }
    }
    joiner.add("worker/standalone/assertions.hpp");
    joiner.add("worker/standalone/program.hpp");
    KitSubset kit{.header = "#pragma once\n\n#include <chrono>\n" + joiner.take() + '\n' + closing,
                  .has_children = joiner.has("kit/child.hpp")};
    joiner.add("kit/gpu/binding.hpp");
    joiner.add_sources();
    if (joiner.has("kit/compile.hpp")) { // which may be a source's need alone
        joiner.add("worker/standalone/live_compiler.cpp");
        joiner.add_sources();
    }
    kit.source = joiner.take();
    kit.source += driver_bindings_for(code + kit.header + kit.source, sources);
    return kit;
}

} // namespace cuconform::repro
