#include "commands/run/usage/scan.hpp"

#include "base/os/parallel.hpp"
#include "base/text/strings.hpp"
#include "base/user_files.hpp"
#include "commands/run/usage/binary.hpp"
#include "commands/run/usage/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

namespace cuconform::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view source_extensions =
    ".c .cc .cpp .cxx .c++ .cppm .cu .cuh .h .hh .hpp .hxx .h++ .inc .inl .ipp .tpp .tcc .in "
    ".py .pyx .pxd .pxi .ipynb .cuf .f .f90 .rs .go .jl .java .cs";

Usage usage_in_file(const fs::path& file)
{
    try {
        const std::string extension = lowered(file.extension().string());
        if (is_one_of(extension, source_extensions)) {
            Usage usage = usage_in_source(read_text(file));
            usage.has_kernels = usage.has_kernels || extension == ".cuf";
            return usage;
        }
        if (is_one_of(extension, ".ptx .fatbin")) {
            return {.has_kernels = true, .sources = 1};
        }
        return usage_in_binary(file).value_or(Usage{});
    } catch (const InputError& error) {
        throw InputError{fmt::format("cannot read {}: {}", file.string(), error.what())};
    }
}

Usage usage_at(const fs::path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error || !(fs::is_directory(status) || fs::is_regular_file(status))) {
        throw InputError{fmt::format("cannot read {}: {}", path.string(),
                                     error ? error.message() : "it is no file and no folder")};
    }
    const auto is_file = [](const fs::directory_entry& entry) {
        std::error_code dangling;
        return entry.is_regular_file(dangling);
    };
    const std::vector<fs::path> files =
        fs::is_directory(status) ? files_below(path, is_file) : std::vector{path};
    Usage usage;
    std::mutex merging;
    os::in_parallel(files.size(), os::usable_cores(), [&](std::size_t at) {
        Usage part = usage_in_file(files[at]);
        const std::scoped_lock lock{merging};
        merge_into(usage, std::move(part));
    });
    if (!uses_cuda(usage)) {
        throw InputError{fmt::format(
            "there is no CUDA in {}; {}", path.string(),
            usage.libraries.empty()
                ? "--for takes sources, executables, libraries and folders of them, unpacked"
                : fmt::format("it names {}, so give --for the path of that",
                              fmt::join(usage.libraries, " and ")))};
    }
    return usage;
}

} // namespace

void take_program(const Command& command, std::vector<std::string>& paths)
{
    command.list(
        "--for", "PATH", paths,
        "Only what this program uses: sources, a binary or a package's folder; repeatable");
}

std::optional<Usage> usage_of(const std::vector<std::string>& paths)
{
    if (paths.empty()) {
        return std::nullopt;
    }
    Usage usage;
    for (const std::string& path : paths) {
        merge_into(usage, usage_at(path));
    }
    for (const std::string& path : paths) { // a package names itself
        usage.libraries.erase(fs::canonical(path).filename().string());
    }
    return usage;
}

} // namespace cuconform::run
