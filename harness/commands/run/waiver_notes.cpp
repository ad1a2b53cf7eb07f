#include "commands/run/waiver_notes.hpp"

#include "base/text/printable.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

std::string remark_on(const WaiverUse& use)
{
    switch (use.status) {
    case WaiverStatus::idle:
        return "is idle: nothing that it names was checked";
    case WaiverStatus::out_of_scope:
        return "does not apply: its scope or hosts do not match";
    case WaiverStatus::unused:
        return "is unused: nothing needed it";
    case WaiverStatus::too_narrow:
        return "does not name what was seen: give that as its `seen`";
    case WaiverStatus::expired:
        return "expired on " + use.waiver.expires;
    case WaiverStatus::used:
        break;
    }
    return "";
}

} // namespace

std::vector<std::string> waiver_notes(const std::vector<WaiverUse>& uses)
{
    std::vector<std::string> notes;
    for (const WaiverUse& use : uses) {
        if (const std::string remark = remark_on(use); !remark.empty()) {
            notes.push_back(fmt::format("The waiver for {}{} (line {}) {}.", use.waiver.claim,
                                        use.waiver.fact, use.waiver.line, remark));
        }
    }
    return notes;
}

std::string waivers_to_paste(const std::vector<Waiver>& waivers)
{
    std::string text;
    for (const Waiver& waiver : waivers) {
        text += (text.empty() ? "" : "\n") + printable(to_toml(waiver));
    }
    return text;
}

view::Block proposals_section(const char* title, const std::vector<Waiver>& waivers,
                              std::size_t on_terminal)
{
    std::vector<Waiver> first = waivers;
    first.resize(std::min(first.size(), on_terminal));
    std::string shown = (first.empty() ? "" : "\n") + waivers_to_paste(first);
    if (waivers.size() > first.size()) {
        shown += fmt::format("\n# and {} more, which the HTML page has\n",
                             waivers.size() - first.size());
    }
    return view::section(
        "waivers", view::strong(title),
        {{view::Verbatim{shown}, view::Reach::terminal},
         only(view::Reach::pages, view::fold(model::count_of(waivers.size(), "waiver"),
                                             {{view::Verbatim{waivers_to_paste(waivers)}}}))});
}

} // namespace cuconform::run
