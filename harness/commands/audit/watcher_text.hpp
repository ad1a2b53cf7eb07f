#pragma once

// The files of harness/watcher, which the build embeds.
namespace cuconform::audit {

const char* watcher_header();
const char* watcher_source();

} // namespace cuconform::audit
