#pragma once

// page.css and page.js, defined by the build.
namespace cuconform {

const char* style_sheet();
const char* script();

} // namespace cuconform
