#include "worker/mutants/signature.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace cuconform::mutants {
namespace {

/// Splits "const void *src" into its type and its name.
Parameter parameter_in(std::string_view text)
{
    std::string spaced;
    for (const char letter : text) {
        spaced += letter == '*' ? " * " : std::string{letter};
    }
    Parameter parameter;
    std::istringstream words{spaced};
    for (std::string word; words >> word;) {
        const bool is_joined = parameter.type.empty() || parameter.name == "*";
        parameter.type += (is_joined ? "" : " ") + parameter.name;
        parameter.name = word;
    }
    return parameter;
}

std::string documented_name(std::string_view symbol)
{
    symbol.remove_prefix(symbol.starts_with("__") ? 2 : 0);
    return std::string{symbol.substr(0, symbol.find('_'))}; // _v2, _ptsz, _ptds
}

/// The runtime's name for a type of the driver that is the same thing, so that one mutation serves
/// both APIs. Empty for any other.
std::string_view runtime_twin_of(std::string_view type)
{
    using Twin = std::pair<std::string_view, std::string_view>;
    constexpr std::array twins{Twin{"CUstream", "cudaStream_t"},
                               Twin{"CUstreamCaptureMode", "enum cudaStreamCaptureMode"},
                               Twin{"CUgraph", "cudaGraph_t"},
                               Twin{"CUgraph*", "cudaGraph_t*"},
                               Twin{"CUgraphNode*", "cudaGraphNode_t*"},
                               Twin{"CUgraphNodeParams*", "struct cudaGraphNodeParams*"},
                               Twin{"const CUgraphEdgeData*", "const cudaGraphEdgeData*"},
                               Twin{"CUuserObject", "cudaUserObject_t"},
                               Twin{"CUhostFn", "cudaHostFn_t"},
                               Twin{"CUstreamCallback", "cudaStreamCallback_t"},
                               Twin{"CUlogsCallback", "cudaLogsCallback_t"},
                               Twin{"const CUmemPoolProps*", "const struct cudaMemPoolProps*"}};
    const auto* const twin = std::ranges::find(twins, type, &Twin::first);
    return twin != twins.end() ? twin->second : "";
}

} // namespace

Signature::Signature(std::string_view declaration)
{
    const std::size_t opening = declaration.find('(');
    const Parameter head = parameter_in(declaration.substr(0, opening));
    symbol_ = head.name;
    name_ = documented_name(symbol_);
    result_ = head.type;
    is_of_driver_ = result_ == "CUresult";
    returns_code_ = is_of_driver_ || result_ == "cudaError_t";
    std::istringstream list{
        std::string{declaration.substr(opening + 1, declaration.rfind(')') - opening - 1)}};
    for (std::string text; std::getline(list, text, ',');) {
        if (Parameter parameter = parameter_in(text); !parameter.type.empty()) { // not (void)
            parameters_.push_back(std::move(parameter));
        }
    }
}

bool Signature::is_one_of(std::initializer_list<std::string_view> names) const
{
    return std::ranges::find(names, name_) != names.end();
}

bool Signature::name_has(std::initializer_list<std::string_view> parts) const
{
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return name_.find(part) != std::string::npos; });
}

std::optional<std::size_t> Signature::find(std::string_view type, std::string_view name) const
{
    const auto found = std::ranges::find_if(parameters_, [&](const Parameter& parameter) {
        return (parameter.type == type || runtime_twin_of(parameter.type) == type) &&
               (name.empty() || parameter.name == name);
    });
    if (found == parameters_.end()) {
        return std::nullopt;
    }
    return found - parameters_.begin();
}

} // namespace cuconform::mutants
