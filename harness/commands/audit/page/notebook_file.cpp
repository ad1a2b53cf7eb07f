#include "commands/audit/page/notebook_file.hpp"

#include "base/input_error.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cuconform::audit::page {
namespace {

using nlohmann::json;

/// Null if it is missing, or `object` is none.
const json& member(const json& object, const char* name)
{
    static const json missing;
    const auto found = object.find(name);
    return found != object.end() ? *found : missing;
}

/// The format has a text either whole or as a list of its lines.
std::string text_in(const json& value, const char* name)
{
    std::string text;
    for (const json& part : value) { // a string is a range of itself
        if (!part.is_string() || value.is_object()) {
            throw InputError{fmt::format("its \"{}\" is neither a text nor a list of texts", name)};
        }
        text += part.get_ref<const std::string&>();
    }
    std::erase_if(text, [](char letter) { return letter == '\r' || letter == '\0'; });
    return text;
}

std::string without_colours(std::string_view text)
{
    std::string plain;
    for (std::size_t escape = text.find("\x1b["); escape != std::string_view::npos;
         escape = text.find("\x1b[")) {
        plain += text.substr(0, escape);
        const std::size_t last = text.find_first_not_of("0123456789;", escape + 2);
        text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
    }
    return plain.append(text);
}

/// Early forms of `%%cu` return what the program printed, so it is stored as Python quotes it.
std::string returned_text(std::string_view quoted)
{
    std::string text;
    if (quoted.size() < 2 || !is_one_of(quoted.substr(0, 1), "' \"") ||
        quoted.back() != quoted.front()) {
        return text;
    }
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
        const bool is_escape = quoted[at] == '\\';
        const char letter = quoted[is_escape ? ++at : at];
        if (is_escape && (letter == 'n' || letter == 't')) {
            text += letter == 'n' ? '\n' : '\t';
        } else {
            text += letter;
        }
    }
    return text;
}

Cell cell_in(const json& stored)
{
    const json& type = member(stored, "cell_type");
    if (!type.is_string() || member(stored, "source").is_null()) {
        throw InputError{R"(it lacks a "cell_type" or a "source")"};
    }
    Cell cell{.kind = type == "code" ? CellKind::code : CellKind::raw,
              .source = text_in(member(stored, "source"), "source")};
    if (type == "markdown") {
        cell.kind = CellKind::markdown;
    }
    for (const json& output : member(stored, "outputs")) {
        if (member(output, "output_type") == "stream") {
            cell.output += text_in(member(output, "text"), "text");
        } else if (member(output, "output_type") == "execute_result") {
            cell.output +=
                returned_text(text_in(member(member(output, "data"), "text/plain"), "text/plain"));
        }
    }
    cell.output = without_colours(cell.output);
    return cell;
}

json json_in(const std::string& text)
{
    try {
        return json::parse(text);
    } catch (const json::exception& error) {
        if (contains(text, "\n<<<<<<< ")) {
            throw InputError{"it has the marks of a merge conflict"};
        }
        const std::string_view message = error.what(); // starts with the library's own code
        throw InputError{"it is not JSON: " + head_of(message.substr(message.find(']') + 1))};
    }
}

} // namespace

Notebook parse_notebook(const std::string& text)
{
    const json stored = json_in(text);
    if (!member(stored, "worksheets").is_null()) {
        throw InputError{"it is a notebook of format 3 or older; Jupyter saves it as format 4"};
    }
    if (!member(stored, "cells").is_array()) {
        throw InputError{R"(it is no notebook: it has no list of "cells")"};
    }
    const json& language = member(member(member(stored, "metadata"), "kernelspec"), "language");
    Notebook notebook{.language = language.is_string() ? lowered(language.get<std::string>()) : ""};
    for (const json& cell : member(stored, "cells")) {
        try {
            notebook.cells.push_back(cell_in(cell));
        } catch (const InputError& error) {
            throw InputError{fmt::format("cell {}: {}", notebook.cells.size() + 1, error.what())};
        }
    }
    return notebook;
}

} // namespace cuconform::audit::page
