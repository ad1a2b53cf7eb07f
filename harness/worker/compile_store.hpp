#pragma once

#include "kit/nvcc.hpp"

#include <optional>
#include <set>

namespace cuconform::worker {

/// The compile records that lie beside the worker, a file to each, so that processes can make them
/// side by side.
class CompileStore {
public:
    static CompileStore& instance();

    /// From here on, `get` compiles what has no record yet.
    void begin_recording(kit::Compiler compiler) { compiler_ = std::move(compiler); }

    /// The names of the records that were asked for since then.
    [[nodiscard]] const std::set<std::string>& wanted() const { return wanted_; }

    void remove_all_but(const std::set<std::string>& names) const;

    kit::Compilation get(const kit::Snippet& snippet);

private:
    CompileStore();

    std::filesystem::path folder_;
    std::set<std::string> wanted_;
    std::optional<kit::Compiler> compiler_;
};

} // namespace cuconform::worker
