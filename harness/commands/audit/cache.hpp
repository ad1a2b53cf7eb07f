#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cuconform::audit {

struct Build {
    bool succeeded{};
    std::string log{};
    std::string program{}; ///< its bytes, if they were asked for
    bool was_cached{};
};

/// Builds by recipe, which is all that went into one. Safe to share between threads and processes.
class Cache {
public:
    /// Keeps nothing if `folder` is empty. Drops what has not been used for a month.
    explicit Cache(std::filesystem::path folder);

    [[nodiscard]] std::optional<Build> find(const std::string& recipe) const;

    /// A full disk costs only the next build's time, so it is no error.
    void keep(const std::string& recipe, const Build& build) const;

private:
    [[nodiscard]] std::filesystem::path file_of(const std::string& recipe) const;

    std::filesystem::path folder_;
};

} // namespace cuconform::audit
