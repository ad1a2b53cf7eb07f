#include "cli/baseline.hpp"

#include "cli/files.hpp"
#include "cli/report_files.hpp"
#include "cli/slots.hpp"

#include <fmt/format.h>

namespace cuconform::cli {

namespace fs = std::filesystem;

std::vector<model::Report> read_baseline(const fs::path& baseline, const fs::path& out)
{
    std::vector<model::Report> reports;
    for (const fs::path& file : report_files_in(baseline)) {
        const model::Environment& setup = reports.emplace_back(read_report(file)).environment;
        std::error_code missing;
        for (const auto& slot :
             fs::directory_iterator{(out / folder_of(setup)).parent_path(), missing}) {
            const fs::path place = slot.path() / "report.json";
            if (slot_of(slot, setup) > 0 && fs::equivalent(place, file, missing)) {
                throw model::InputError{
                    fmt::format("this run could overwrite its baseline, {}; choose "
                                "another folder with --out",
                                place.string())};
            }
        }
    }
    return reports;
}

} // namespace cuconform::cli
