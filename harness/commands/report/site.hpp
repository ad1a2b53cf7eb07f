#pragma once

#include "base/view/document.hpp"
#include "commands/report/matrix.hpp"
#include "model/proof.hpp"

// Pages that are written together, and so can link to each other.
namespace cuconform::report {

inline constexpr const char* index_file = "index.html";
inline constexpr const char* matrix_file = "matrix.html";

/// It points into the reports and the proofs, which must outlive it.
struct Site {
    Matrix matrix{}; ///< of all its runs
    std::span<const model::Proof> proofs{};
    bool has_index{};
};

/// Where its page lies in a site. A baseline has none, and this is its own file.
std::string page_of(const model::Report& report);
std::string page_of(const model::Proof& proof);

/// The run that stands for the others: a report before a baseline, then one that has a proof, then
/// the fullest, and then one whose toolkit is its driver's own.
const model::Report& reference_among(std::span<const model::Report> reports,
                                     std::span<const model::Proof> proofs);

/// The ways from one page to the others. A link to a page that is not there is empty.
class Links {
public:
    /// Of a page that stands alone.
    Links();
    Links(const Site& site, std::string page);

    [[nodiscard]] const Matrix& matrix() const { return site_->matrix; }
    [[nodiscard]] std::vector<view::Link> menu() const;
    [[nodiscard]] std::string to_page(const std::string& page) const;
    [[nodiscard]] std::string to_proof(const model::Proof& proof) const;

    /// The claim's row in the matrix.
    [[nodiscard]] std::string to_row(const std::string& id) const;

    /// The claim on a report's page: on that of this setup, if it has one.
    [[nodiscard]] std::string to_evidence(const std::string& id,
                                          const model::Environment& setup = {}) const;

private:
    const Site* site_;
    std::string page_;
};

} // namespace cuconform::report
