#pragma once

#include "kit/ptx/form.hpp"

namespace cuconform::kit::ptx {

/// The forms that one claim is about.
struct Row {
    std::string name{};
    std::vector<const Form*> forms{};
};

/// Every row that a GPU of that architecture has.
std::vector<Row> rows_for(int architecture);

/// Throws if there is none of that name.
const Row& row_named(const std::string& name);
const Form& form_named(const std::string& name);

} // namespace cuconform::kit::ptx
