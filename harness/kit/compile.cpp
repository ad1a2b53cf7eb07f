#include "kit/compile.hpp"

#include "kit/describe.hpp"
#include "kit/hooks.hpp"
#include "kit/nvcc.hpp"
#include "kit/recorder.hpp"

#include <regex>

namespace cuconform::kit {
namespace {

std::string with(std::string code, const std::string& construct)
{
    for (auto at = code.find('@'); at != std::string::npos;
         at = code.find('@', at + construct.size())) {
        code.replace(at, 1, construct);
    }
    return code;
}

Compilation compile_with(const Trial& trial, const std::string& construct)
{
    Flags flags;
    for (const std::string& flag : trial.flags) {
        flags.push_back(with(flag, construct));
    }
    return compile(with(trial.code, construct), flags);
}

Compilation compile_and_show(const Snippet& snippet)
{
    Compilation compilation = compilation_of(snippet);
    std::string command = "nvcc ";
    for (const std::string& flag : snippet.flags) {
        command += flag + " ";
    }
    command += snippet.file_name;
    for (const auto& [name, content] : snippet.others) {
        command += " " + name;
    }
    Recorder::current().add_evidence({text(command, ": ", compilation.answer),
                                      compilation.messages.empty()
                                          ? snippet.source
                                          : compilation.messages + "\n" + snippet.source});
    return compilation;
}

} // namespace

Compilation compile(const std::string& source, const Flags& flags, const std::string& file_name)
{
    return compile_and_show({source, flags, file_name});
}

Compilation compile_beside(const std::string& source,
                           const std::map<std::string, std::string>& others, const Flags& flags)
{
    return compile_and_show({source, flags, "snippet.cu", others});
}

Nvcc try_compiling(const Trial& trial)
{
    const std::string change = text("`", trial.construct, "` → `", trial.control, "`");
    const bool is_changed = detail::hooks().is_changed(change.c_str());
    const Compilation construct = compile_with(trial, is_changed ? trial.control : trial.construct);
    if (compile_with(trial, trial.control).answer == Nvcc::rejects) {
        throw std::runtime_error{"the control does not compile"};
    }
    if (construct.answer == Nvcc::rejects &&
        find_in(construct.messages, trial.diagnostic).empty()) {
        throw std::runtime_error{
            text("nvcc rejects the snippet, but not with \"", trial.diagnostic, "\"")};
    }
    return construct.answer;
}

Compilation library_for_all_gpus(const std::string& source, Flags flags)
{
    const std::vector<int> architectures = toolkit_architectures();
    flags.emplace_back("-fatbin");
    for (const int architecture : architectures) {
        flags.push_back(
            text("-gencode=arch=compute_", architectures.front(), ",code=sm_", architecture));
    }
    return compile(source, flags);
}

std::string find_in(const std::string& text, const std::string& pattern)
{
    std::smatch match;
    return std::regex_search(text, match, std::regex{pattern}) ? match.str(match.size() > 1 ? 1 : 0)
                                                               : "";
}

} // namespace cuconform::kit
