#include "commands/run/usage/binary.hpp"

#include "base/input_error.hpp"
#include "base/os/descriptor.hpp"
#include "base/text/strings.hpp"
#include "commands/run/usage/words.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <memory>

namespace cuconform::run {
namespace {

using OwnedElf = std::unique_ptr<Elf, decltype(&elf_end)>;

/// cudart is one object, so a linker takes all of its functions, and symbols tell no more than
/// this.
constexpr std::string_view text_of_cudart =
    "CUDA driver version is insufficient for CUDA runtime version";

template <class Result>
Result* unless_damaged(Result* result)
{
    if (result == nullptr) {
        throw InputError{std::string{"it is a damaged ELF file: "} + elf_errmsg(-1)};
    }
    return result;
}

void note_imports(Usage& usage, Elf* elf, Elf_Scn* section, const GElf_Shdr& header)
{
    Elf_Data* const table = unless_damaged(elf_getdata(section, nullptr));
    GElf_Sym symbol{};
    for (int index = 0; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
        if (symbol.st_shndx == SHN_UNDEF) {
            const std::string_view name =
                unless_damaged(elf_strptr(elf, header.sh_link, symbol.st_name));
            note_name(usage, name.substr(0, name.find('@')));
            note_library(usage, name);
            usage.has_kernels = usage.has_kernels || name.starts_with("nvrtc");
        }
    }
}

/// A name that is looked up at run time is among the strings.
void note_strings(Usage& usage, Elf_Scn* section)
{
    const Elf_Data* const data = unless_damaged(elf_rawdata(section, nullptr));
    const std::string_view text{static_cast<const char*>(data->d_buf), data->d_size};
    for_each_word(text, [&](std::string_view word) {
        const char* const end = word.data() + word.size();
        if (end != text.data() + text.size() && *end == '\0') { // and not by chance, in a table
            note_name(usage, word);
        }
    });
    if (contains(text, text_of_cudart)) {
        usage.whole_runtime = "cudart is linked statically";
    }
}

void note_sections(Usage& usage, Elf* elf)
{
    GElf_Ehdr file{};
    std::size_t names = 0;
    std::size_t count = 0;
    if (unless_damaged(gelf_getehdr(elf, &file))->e_machine == EM_CUDA) {
        usage.has_kernels = true;
        return;
    }
    if (elf_getshdrstrndx(elf, &names) != 0 || elf_getshdrnum(elf, &count) != 0 || count == 0) {
        throw InputError{"it is an ELF file that is cut short, or has no table of sections"};
    }
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header{};
        unless_damaged(gelf_getshdr(section, &header));
        const std::string_view name = unless_damaged(elf_strptr(elf, names, header.sh_name));
        if (header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB) {
            note_imports(usage, elf, section, header);
        } else if (contains(name, "fatbin")) {
            usage.has_kernels = true;
        } else if (header.sh_type == SHT_PROGBITS && header.sh_size > 0 &&
                   (name.starts_with(".rodata") || name.starts_with(".data"))) {
            note_strings(usage, section);
        }
    }
}

} // namespace

std::optional<Usage> usage_in_binary(const std::filesystem::path& file)
{
    static const unsigned version = elf_version(EV_CURRENT);
    const os::Descriptor opened{open(file.c_str(), O_RDONLY | O_CLOEXEC)};
    if (!opened.is_open() || version == EV_NONE) {
        throw InputError{std::generic_category().message(errno)};
    }
    if (std::filesystem::is_empty(file)) {
        return std::nullopt;
    }
    const OwnedElf elf{unless_damaged(elf_begin(opened.number(), ELF_C_READ_MMAP, nullptr)),
                       elf_end};
    Usage usage{.binaries = 1};
    if (elf_kind(elf.get()) == ELF_K_ELF) {
        note_sections(usage, elf.get());
        return usage;
    }
    if (elf_kind(elf.get()) != ELF_K_AR) {
        return std::nullopt;
    }
    Elf_Cmd next = ELF_C_READ_MMAP;
    while (const OwnedElf member{elf_begin(opened.number(), next, elf.get()), elf_end}) {
        if (elf_kind(member.get()) == ELF_K_ELF) {
            note_sections(usage, member.get());
        }
        next = elf_next(member.get());
    }
    return usage;
}

} // namespace cuconform::run
