#pragma once

#include "commands/repro/mentions.hpp"

// Cuts C++ into declarations. Relies on clang-format's layout, in which each ends with its line.
namespace cuconform::repro {

/// A namespace, or a branch of an `#if`.
struct Scope {
    std::string opening{};
    std::string closing{};
    std::string name{}; ///< "::cuconform::kit"; empty if it adds nothing to a name

    bool operator==(const Scope&) const = default;
};

/// A declaration or a directive. A class is several: its head, each member, and its end.
struct Piece {
    std::string text{};    ///< whole lines, without their comments
    std::string comment{}; ///< the `///` lines above it
    std::vector<Scope> scopes{};
    std::string home{}; ///< the namespace or class of its name: "::cuconform::kit::Gate"
    bool is_private{};  ///< to its file
    Declarator declares{};
    Mentions mentions{};
};

struct CutFile {
    std::vector<std::string> includes{}; ///< of our own files
    source::Names system_includes{};     ///< whole lines
    std::vector<Piece> pieces{};
};

CutFile cut(std::string_view text);

} // namespace cuconform::repro
