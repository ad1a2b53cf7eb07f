#pragma once

// The style sheets and the scripts of this folder, each joined by the build.
namespace cuconform {

const char* style_sheet();
const char* script();

} // namespace cuconform
