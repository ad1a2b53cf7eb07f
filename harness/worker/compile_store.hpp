#pragma once

#include "kit/nvcc.hpp"

#include <map>
#include <optional>

namespace cuconform::worker {

/// The compile records that lie beside the worker.
class CompileStore {
public:
    static CompileStore& instance();

    /// From here on, `get` compiles what has no record yet. Records that were made under another
    /// identity are not reused.
    void begin_recording(kit::Compiler compiler, const std::string& identity);

    /// Stores the records that were asked for since begin_recording.
    void save() const;

    kit::Compilation get(const kit::Snippet& snippet);

private:
    struct Record {
        kit::Compilation compilation{};
        std::string output_file{}; ///< if the output is still to be read
    };

    CompileStore();

    std::filesystem::path suite_;
    std::string identity_;
    std::map<std::string, Record> stored_;
    std::map<std::string, kit::Compilation> wanted_;
    std::optional<kit::Compiler> compiler_;
};

} // namespace cuconform::worker
