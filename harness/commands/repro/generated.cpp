#include "commands/repro/generated.hpp"

#include <algorithm>
#include <cctype>

namespace cuconform::repro {
namespace {

/// "cuMemAlloc" for cuMemAlloc_v2, which is what cuda.h makes of it.
std::string without_version(const std::string& name)
{
    return name.substr(0, name.find('_'));
}

source::Names words_even_in_strings(std::string code)
{
    std::ranges::replace_if(
        code, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '_'; }, ' ');
    return source::names_used_in(code);
}

source::Names types_returned_in(const Selection& selection)
{
    source::Names types;
    for (const std::string& name : selection.files_in_use()) {
        for (const Piece& piece : selection.file(name).pieces) {
            if (selection.has(piece) && piece.declares.sort == Sort::function) {
                types.insert(piece.text.substr(0, piece.text.find(' ')));
            }
        }
    }
    return types;
}

} // namespace

std::string driver_bindings_for(const source::Names& words, const std::string& all_bindings)
{
    constexpr std::string_view opening = "CUCONFORM_BIND(";
    source::Names used;
    for (const std::string& word : words) {
        used.insert(without_version(word));
    }
    std::string bindings;
    for (const std::string& line : source::lines_of(all_bindings)) {
        if (line.starts_with(opening) && used.contains(without_version(line.substr(
                                             opening.size(), line.find(',') - opening.size())))) {
            bindings += line + '\n';
        }
    }
    return bindings;
}

void keep_enum_names(Selection& selection, const std::string& code)
{
    source::Names mentioned = words_even_in_strings(code);
    const bool reads_tables = source::overlap({"enumerators", "name_in_header"}, mentioned);
    mentioned.merge(types_returned_in(selection));
    std::erase_if(mentioned, [](const std::string& word) {
        return !word.starts_with("cuda") && !word.starts_with("CU");
    });
    if (selection.words().contains("driver_symbol")) { // which every call of the driver uses
        mentioned.insert("CUresult");
    }
    source::Names enums;
    for (const Piece& table : selection.file("kit/enum_names.cpp").pieces) {
        if (source::overlap(mentioned, table.mentions.words)) {
            enums.insert(table.declares.parameters.begin(), table.declares.parameters.end());
        }
    }
    if (!reads_tables) {
        enums.erase("cudaError"); // the runtime names these itself
    }
    selection.keep_if([&](const Piece& piece) {
        return piece.declares.name == "enumerators" &&
               source::overlap(piece.declares.parameters, enums);
    });
}

} // namespace cuconform::repro
