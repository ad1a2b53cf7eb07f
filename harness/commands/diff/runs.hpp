#pragma once

#include "model/report.hpp"

#include <filesystem>
#include <functional>
#include <set>
#include <span>

namespace cuconform::diff {

/// One side of a diff. A fleet's reports come to gigabytes, so of files it keeps only outlines.
class Runs {
public:
    explicit Runs(std::span<const model::Report> reports);

    /// Throws InputError for a file that is no report.
    static Runs in_files(const std::vector<std::filesystem::path>& files);

    /// Of the latest run of each setup: all but its results.
    [[nodiscard]] std::span<const model::Report> outlines() const { return outlines_; }

    /// How many claims held; -1 if the run is incomplete.
    [[nodiscard]] std::ptrdiff_t health_of(const model::Report& outline) const;

    /// With the latest answer to each claim. It lasts until another is asked for.
    const model::Report& in_full(const model::Report& outline);

    /// Of all their claims.
    [[nodiscard]] const std::set<std::string>& ids() const { return ids_; }

private:
    struct Part {
        std::function<model::Report()> read{};
        std::ptrdiff_t health{};
    };

    Runs() = default;
    void add(model::Report report, std::function<model::Report()> read);
    [[nodiscard]] const std::vector<Part>& parts_of(const model::Report& outline) const;

    std::vector<model::Report> outlines_;
    std::map<std::string, std::vector<Part>> parts_; ///< by place
    std::set<std::string> ids_;
    const model::Report* asked_for_{};
    model::Report full_;
};

} // namespace cuconform::diff
