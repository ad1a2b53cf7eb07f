#pragma once

#include "model/claim.hpp"

#include <set>

// What of CUDA a user's program uses, and which claims that rules out.
namespace cuconform::run {

using Names = std::set<std::string, std::less<>>;

struct Usage {
    Names names{};     ///< CUDA's, as the reference has them
    Names fields{};    ///< of any struct; a binary does not show these
    Names libraries{}; ///< they call CUDA for the program, out of our sight
    bool has_kernels{};
    std::string whole_runtime{}; ///< why no function of the runtime can be ruled out
    std::size_t sources{};       ///< files that show any of this
    std::size_t binaries{};
};

void merge_into(Usage& all, Usage part);

/// Whether it shows any use of CUDA, other than through a library.
bool uses_cuda(const Usage& usage);

bool may_call(const Usage& usage, std::string_view function);

/// False only if the claim is known to be about something that the program does not use.
bool concerns(const Usage& usage, const model::Claim& claim);

/// The same for a variant, observation or measurement of the claim, by its name.
bool concerns(const Usage& usage, const model::Claim& claim, std::string_view part);

/// The ids of those that it does not concern, in order.
std::vector<std::string> ruled_out_by(const Usage& usage, const std::vector<model::Claim>& claims);

/// What was found, and what could not be seen. It counts the functions that `claims` are about.
std::string to_string(const Usage& usage, const std::vector<model::Claim>& claims);

} // namespace cuconform::run
