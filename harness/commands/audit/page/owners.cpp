#include "commands/audit/page/owners.hpp"

#include <algorithm>
#include <utility>

namespace cuconform::audit::page {
namespace {

std::string file_name_in(const std::string& word)
{
    return word.substr(word.rfind('/') + 1);
}

std::string executable_of(const Argv& build)
{
    const auto flag = std::ranges::find(build, "-o");
    return build.end() - flag > 1 ? file_name_in(*std::next(flag)) : "a.out";
}

} // namespace

Owners owners_of(const std::vector<Listing>& listings)
{
    std::map<std::string, std::size_t> programs; // by the names of their sources and executables
    Owners owners;
    std::optional<std::size_t> owner;
    for (const Listing& listing : listings) {
        if (listing.kind == ListingKind::program) {
            owner = owners.size();
            if (!listing.block.saved_as.empty()) {
                programs[listing.block.saved_as.filename()] = owners.size();
            }
        }
        bool is_settled = false;
        for (const Argv& command : listing.commands) {
            const bool builds = is_preparation(command);
            const auto word = std::ranges::find_if(command, [&](const std::string& one) {
                return programs.contains(file_name_in(one)) &&
                       (!builds || file_name_in(one) != executable_of(command));
            });
            if (word == command.end()) {
                continue;
            }
            const std::size_t named = programs.at(file_name_in(*word));
            if (builds) {
                programs[executable_of(command)] = named;
            }
            if (!std::exchange(is_settled, true)) {
                owner = named;
            }
        }
        owners.push_back(owner);
    }
    return owners;
}

} // namespace cuconform::audit::page
