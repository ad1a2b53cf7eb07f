#pragma once

// page.css and page.js, defined by the build.
namespace cuconform::render::html {

const char* style_sheet();
const char* script();

} // namespace cuconform::render::html
