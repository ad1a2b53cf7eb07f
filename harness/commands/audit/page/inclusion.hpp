#pragma once

#include "commands/audit/page/folder.hpp"

#include <map>

// The ways in which documentation tools let a page take its code from a file.
namespace cuconform::audit::page {

using DirectiveOptions = std::map<std::string, std::string>;

/// Takes them off the front: either `:name: value` lines, or YAML between `---`.
DirectiveOptions take_options(std::vector<Line>& lines);

/// Sphinx's `literalinclude`, with its options that choose and add lines.
Block literal_include(int line, const std::string& name, const DirectiveOptions& options,
                      Folder& folder);

/// Puts the file's lines in place of each MkDocs `--8<--`, mdBook `{{#include}}` and Jekyll
/// `{% include_relative %}`.
void expand_inclusions(Block& block, Folder& folder);

} // namespace cuconform::audit::page
