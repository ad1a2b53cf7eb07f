#include "commands/audit/flags.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

/// With each value joined to its flag, and one dash before each.
Argv normalized(const Argv& command)
{
    Argv words;
    for (const std::string& word : command) {
        if (!words.empty() && is_one_of(words.back(), "-D -I -L -l")) {
            words.back() += word;
        } else if (!words.empty() &&
                   is_one_of(words.back(),
                             "-arch -code -default-stream -gencode -generate-code "
                             "-gpu-architecture -gpu-code "
                             "-rdc -relocatable-device-code -std -Xcompiler -Xlinker -Xptxas")) {
            words.back() += "=" + word;
        } else {
            words.push_back(word.substr(word.starts_with("--") ? 1 : 0, 100));
        }
    }
    return words;
}

bool is_about_architecture(const std::string& word)
{
    return is_one_of(word.substr(0, word.find('=')),
                     "-arch -code -gencode -generate-code -gpu-architecture -gpu-code");
}

/// A flag, or a variable or command that stands for some, which audit does not make up for.
bool may_matter(const std::string& word)
{
    return word.find_first_of("-$`{") == 0 &&
           !is_one_of(word, "-c -g -lcudart -lineinfo -link -lstdc++ -m64 -o -run -version -w -x "
                            "-Wno-deprecated-gpu-targets");
}

void add_architectures(std::string word, PageFlags& wanted)
{
    static const os::Pattern named{R"((sm|compute)_([0-9]{2,3}[af]?)\b)"};
    static const os::Pattern shorthand{"^-(arch|gpu-architecture)=sm_[0-9]+[af]$"};
    wanted.wants_plain_ptx |= shorthand.is_in(word);
    wanted.wants_native |= word.ends_with("=native");
    for (auto match = named.find_in(word); match; match = named.find_in(word)) {
        if (std::ranges::count(wanted.architectures, "sm_" + match->back()) == 0) {
            wanted.architectures.push_back("sm_" + match->back());
        }
        word.erase(0, word.find(match->front()) + match->front().size());
    }
}

} // namespace

PageFlags flags_in(const std::vector<Argv>& commands)
{
    // nvcc hands its arguments to a shell, so each must be matched whole, and plain.
    static const os::Pattern harmless{
        R"(^-(O[0-3]|G|std=c\+\+(11|14|17|20)|rdc=true|(expt-)?extended-lambda|expt-relaxed-constexpr|)"
        R"(use_fast_math|default-stream=(per-thread|legacy)|Xcompiler=-(fopenmp|pthread)|)"
        R"(D[A-Za-z_][A-Za-z0-9_]*(=[A-Za-z0-9_.]+)?|)"
        R"(l(m|pthread|gomp|cuda|cudadevrt|cublas|cublasLt|cufft|curand|cusolver|cusparse|nvrtc))$)"};
    constexpr std::size_t most_dropped = 32;
    PageFlags wanted;
    for (const Argv& command : commands) {
        for (std::string word : page::is_nvcc(command) ? normalized(command) : Argv{}) {
            if (is_one_of(word, "-dc -relocatable-device-code=true")) {
                word = "-rdc=true";
            }
            if (is_one_of(word, "| ||")) {
                break;
            }
            const auto match = harmless.find_in(word);
            const std::string family = word.substr(0, word.starts_with("-O") ? 2 : word.find('='));
            const auto is_alike = [&](const std::string& flag) {
                return flag == word ||
                       (flag.starts_with(family) && family != "-Xcompiler" && family != word);
            };
            if (match && match->front() == word && std::ranges::none_of(wanted.flags, is_alike)) {
                wanted.flags.push_back(word);
            } else if (is_about_architecture(word)) {
                add_architectures(word, wanted);
            } else if (!match && may_matter(word) && wanted.dropped.size() < most_dropped &&
                       std::ranges::count(wanted.dropped, word) == 0) {
                wanted.dropped.push_back(word);
                wanted.has_own_paths |=
                    !word.starts_with('-') || is_one_of(word.substr(0, 2), "-I -L -l");
            }
        }
    }
    return wanted;
}

Argv options_in(const std::vector<Argv>& commands)
{
    static const os::Pattern plain{R"(^--?[A-Za-z][-A-Za-z0-9_]*(=[A-Za-z0-9_+]+)?$)"};
    static const os::Pattern takes_options{"^(-X[a-z]+|--[-a-z]+-(options|args)|-run-args)$"};
    static const os::Pattern placeholder{"[Xx][XxYy]"};
    Argv options;
    for (const Argv& command : commands) {
        const bool forwards = std::ranges::any_of(
            command, [](const std::string& word) { return contains(word, "-forward-unknown"); });
        for (std::size_t at = 1; page::is_nvcc(command) && !forwards && at < command.size() &&
                                 !is_one_of(command[at], "| ||");
             ++at) {
            const std::string word = head_of(command[at]);
            const auto match = plain.find_in(word);
            if (match && match->front() == command[at] &&
                !takes_options.is_in(head_of(command[at - 1])) &&
                !placeholder.is_in(match->back()) &&
                flags_in({{"nvcc", word}}).architectures.empty() &&
                std::ranges::count(options, word) == 0) {
                options.push_back(word);
            }
        }
    }
    return options;
}

int number_of_architecture(const std::string& name)
{
    static const os::Pattern architecture{"^sm_([0-9]{2,3})[af]?$"};
    const auto match = architecture.find_in(name);
    return match && match->front() == name ? number_in(match->back()) : -1;
}

std::string library_of(const std::string& symbol)
{
    static const os::Pattern prefix{
        "^(cublasLt|cublas|cufft|curand|cusolver|cusparse|nvrtc|cu)[A-Z]"};
    if (const auto match = prefix.find_in(symbol)) {
        return match->at(1) == "cu" ? "-lcuda" : "-l" + match->at(1);
    }
    if (symbol.starts_with("pthread_")) {
        return "-lpthread";
    }
    return symbol.starts_with("omp_") ? "-Xcompiler=-fopenmp" : "";
}

} // namespace cuconform::audit
