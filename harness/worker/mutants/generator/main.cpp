// Run by the build. From a toolkit's preprocessed headers it writes a wrapper for each
// documented function, and the list of them that `prove` counts coverage against.
#include "base/os/files.hpp"
#include "kit/hooks.hpp"
#include "model/json.hpp"
#include "model/layer.hpp"
#include "worker/mutants/mutations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>

namespace {

using namespace cuconform;
using mutants::Signature;

/// What a `<<<>>>` launch calls from toolkit 13 on. It is not in that header.
constexpr std::array launchers{"__cudaLaunchKernel", "__cudaLaunchKernel_ptsz"};
constexpr const char* launcher_parameters = "(void* kernel, dim3 gridDim, dim3 blockDim, void** "
                                            "args, size_t sharedMem, cudaStream_t stream)";

/// How the header of one API is written.
struct Dialect {
    std::string_view api;
    std::string_view opening; ///< of a line that declares a function
    std::string_view success;
    std::string_view error_prefix;
};

constexpr std::array dialects{Dialect{"runtime", "extern ", "cudaSuccess", "cudaError"},
                              Dialect{"driver", "CUresult cu", "CUDA_SUCCESS", "CUDA_ERROR_"}};

const Dialect& dialect_of(std::string_view api)
{
    const auto* const dialect = std::ranges::find(dialects, api, &Dialect::api);
    if (dialect == dialects.end()) {
        throw std::runtime_error{fmt::format("there is no {} API", api)};
    }
    return *dialect;
}

void erase_word(std::string& line, std::string_view word)
{
    if (const auto at = line.find(word); at != std::string::npos) {
        line.erase(at, word.size());
    }
}

struct Entry {
    std::string declaration;
    std::string comment;
};

/// Each function with the comment before it; one with no \brief there is private to CUDA.
std::vector<Entry> documented_in(const std::string& header, const Dialect& dialect)
{
    std::vector<Entry> entries;
    std::string comment;
    std::istringstream lines{header};
    for (std::string line; std::getline(lines >> std::ws, line);) {
        if (std::string name; line == "CUresult" && std::getline(lines >> std::ws, name)) {
            line += " " + name; // the linker's functions have their names on the next line
        }
        if (!line.starts_with(dialect.opening)) {
            comment += line + '\n';
            continue;
        }
        for (std::string more; line.find(';') == std::string::npos && std::getline(lines, more);) {
            line += ' ' + more;
        }
        erase_word(line, "extern ");
        erase_word(line, "__attribute__((deprecated))");
        if (const auto brief = comment.rfind("\\brief"); brief != std::string::npos) {
            entries.push_back({line.substr(0, line.find(';')), comment.substr(brief)});
        }
        comment.clear();
    }
    return entries;
}

/// The codes in the paragraph that begins with \return.
std::vector<std::string> codes_in(const std::string& comment, const Dialect& dialect)
{
    std::vector<std::string> codes;
    std::string rest = comment.substr(std::min(comment.find("\\return"), comment.size()));
    std::ranges::replace_if(
        rest, [](char letter) { return letter == ':' || letter == ',' || letter == '.'; }, ' ');
    std::istringstream words{rest};
    for (std::string word; words >> word && word != "\\sa" && !word.starts_with("\\note");) {
        if ((word == dialect.success || word.starts_with(dialect.error_prefix)) &&
            word != "cudaError_t" && std::ranges::count(codes, word) == 0) {
            codes.push_back(word);
        }
    }
    return codes;
}

std::string wrapper_for(const std::string& declaration)
{
    const Signature function{declaration};
    std::string arguments;
    for (const mutants::Parameter& parameter : function.parameters()) {
        arguments += ", " + parameter.name;
    }
    std::string head = declaration;
    if (function.is_of_driver()) {
        head.insert(head.find(function.symbol()), kit::detail::driver_wrapper_prefix);
    }
    return fmt::format(R"(extern "C" {3}
{{
    static const auto* const wrapped = new cuconform::mutants::Function{{"{0}"}};
    return cuconform::mutants::intercept<{1}>(*wrapped{2});
}}
)",
                       declaration, function.result(), arguments, head);
}

void write_outputs(const std::filesystem::path& wrappers_file,
                   const std::filesystem::path& api_file, std::span<char*> headers)
{
    std::map<std::string, std::string> wrappers;
    for (const char* launcher : launchers) {
        wrappers[launcher] =
            wrapper_for(fmt::format("cudaError_t {}{}", launcher, launcher_parameters));
    }
    model::layer::Api api;
    for (; !headers.empty(); headers = headers.subspan(2)) {
        const Dialect& dialect = dialect_of(headers[0]);
        const std::vector<Entry> entries = documented_in(os::read_file(headers[1]), dialect);
        if (entries.empty()) {
            throw std::runtime_error{fmt::format("{} documents no function", headers[1])};
        }
        for (const auto& [declaration, comment] : entries) {
            const Signature function{declaration};
            wrappers[function.symbol()] = wrapper_for(declaration);
            if (std::ranges::count(api.functions, function.name(), &model::layer::Function::name) >
                0) {
                continue;
            }
            api.functions.push_back({.name = function.name(),
                                     .codes = function.returns_code()
                                                  ? codes_in(comment, dialect)
                                                  : std::vector<std::string>{}});
            for (const mutants::Mutation& mutation : mutations_of(function)) {
                api.functions.back().mutations.push_back(
                    {mutation.name, mutation.needs_error, mutation.area});
            }
        }
    }
    std::string source = "#include \"worker/mutants/call.hpp\"\n#include <cuda_runtime_api.h>\n";
    for (const auto& [symbol, wrapper] : wrappers) {
        source += wrapper;
    }
    os::write_atomically(wrappers_file, source);
    os::write_atomically(api_file, model::to_line(api));
}

} // namespace

int main(int count, char** words)
{
    try {
        const std::span arguments{words + 1, words + count};
        if (arguments.size() < 4 || arguments.size() % 2 != 0) {
            throw std::runtime_error{"usage: WRAPPERS.cpp API.json (runtime|driver HEADER.i)..."};
        }
        write_outputs(arguments[0], arguments[1], arguments.subspan(2));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "generator: %s\n", error.what());
        return 1;
    }
}
