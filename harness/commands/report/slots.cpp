#include "commands/report/slots.hpp"

#include "base/user_files.hpp"
#include "commands/report/reruns.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

#include <charconv>

namespace cuconform::report {
namespace {

namespace fs = std::filesystem;

/// Making a folder is atomic on network file systems too, where locks may not work.
class SlotLock {
public:
    explicit SlotLock(const fs::path& slot) : mark_{slot / ".cuconform-writing"}
    {
        fs::create_directories(slot);
        is_held_ = fs::create_directory(mark_);
    }

    SlotLock(const SlotLock&) = delete;
    SlotLock& operator=(const SlotLock&) = delete;
    SlotLock(SlotLock&&) = delete;
    SlotLock& operator=(SlotLock&&) = delete;

    ~SlotLock()
    {
        if (std::error_code ignored; is_held_) {
            fs::remove(mark_, ignored);
        }
    }

    [[nodiscard]] bool is_held() const { return is_held_; }

private:
    fs::path mark_;
    bool is_held_ = false;
};

bool holds_covered_run(const fs::path& slot, const model::Report& report)
{
    try {
        return fs::is_regular_file(slot / "report.json") &&
               covers(report, model::parse_report(read_text(slot / "report.json")));
    } catch (const InputError&) {
        return false; // what cannot be read may be worth more
    }
}

void clear_if_covered(const fs::path& slot, const model::Report& report)
{
    if (const SlotLock lock{slot}; lock.is_held() && holds_covered_run(slot, report)) {
        for (const char* name : {"report.html", "report.md", "junit.xml", "report.json"}) {
            fs::remove(slot / name);
        }
    }
    std::error_code not_empty;
    fs::remove(slot, not_empty);
}

} // namespace

int slot_of(const fs::path& folder, const model::Environment& environment)
{
    const std::string name = folder.filename();
    const std::string setup = fs::path{folder_of(environment)}.filename();
    if (!name.starts_with(setup + '.')) {
        return name == setup ? 1 : 0;
    }
    int slot = 0;
    const std::string_view digits = std::string_view{name}.substr(setup.size() + 1);
    return std::from_chars(digits.begin(), digits.end(), slot).ptr == digits.end() ? slot : 0;
}

void store_in_slot(model::Report& report, const fs::path& out,
                   const std::function<void(const fs::path&)>& write)
{
    try {
        for (report.slot = 1;; ++report.slot) {
            const fs::path slot = out / folder_of(report);
            if (const SlotLock lock{slot}; lock.is_held() && (!fs::exists(slot / "report.json") ||
                                                              holds_covered_run(slot, report))) {
                write(slot);
                break;
            }
        }
        for (const auto& entry : fs::directory_iterator{(out / folder_of(report)).parent_path()}) {
            if (slot_of(entry, report.environment) > report.slot && !entry.is_symlink() &&
                entry.is_directory()) {
                clear_if_covered(entry, report);
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError{
            fmt::format("cannot write {}: {}", error.path1().string(), error.code().message())};
    }
}

} // namespace cuconform::report
