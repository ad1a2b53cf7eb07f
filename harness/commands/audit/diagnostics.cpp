#include "commands/audit/diagnostics.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

Strings quoted_in(std::string message)
{
    static const os::Pattern quoted{R"re(["`'](\w+::)*(\w+)["'(<[])re"};
    Strings names;
    for (auto match = quoted.find_in(message); match; match = quoted.find_in(message)) {
        names.push_back(match->at(2));
        message.erase(0, message.find(match->front()) + match->front().size());
    }
    return names;
}

} // namespace

std::vector<Diagnostic> errors_in(const std::string& log, const Sources& sources)
{
    static const os::Pattern of_linker{
        "(undefined reference to|multiple definition of|cannot find -l).*"};
    static const os::Pattern of_compiler{
        R"((^|: |^ptxas.* |^nvcc |^nvlink )(catastrophic |fatal )?(error|fatal)( #[-0-9D]+)? *: (.*))"};
    constexpr std::size_t most = 100;
    std::vector<Diagnostic> errors;
    for (const std::string_view whole : split(log, '\n')) {
        const std::string line = whole.starts_with(' ') ? "" : head_of(whole);
        Diagnostic error{.place = place_in(line, sources)};
        if (const auto unresolved = of_linker.find_in(line)) {
            error.message = unresolved->front();
            error.is_of_linker = true;
        } else if (const auto match = of_compiler.find_in(line);
                   match && !line.starts_with("collect2")) {
            error.message = match->back();
        }
        const bool is_repeated =
            !errors.empty() && error.is_of_linker && errors.back().message == error.message;
        if (!error.message.empty() && !is_repeated && errors.size() < most) {
            error.quoted = quoted_in(error.message);
            errors.push_back(std::move(error));
        }
    }
    if (errors.empty()) {
        errors.push_back({.message = "nvcc failed: " + head_of(log)});
    }
    return errors;
}

} // namespace cuconform::audit
