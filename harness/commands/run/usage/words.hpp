#pragma once

#include "commands/run/usage/usage.hpp"

#include <algorithm>

// What the words of a source, or the symbols and strings of a binary, tell of its use of CUDA.
namespace cuconform::run {

/// Calls `take` with each run of ASCII letters, digits and underscores.
template <class Take>
void for_each_word(std::string_view text, Take take)
{
    const auto is_in_word = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '_';
    };
    for (const auto* start = text.begin();
         (start = std::find_if(start, text.end(), is_in_word)) != text.end();) {
        const auto* const end = std::find_if_not(start, text.end(), is_in_word);
        take(std::string_view{start, end});
        start = end;
    }
}

/// As cudaMalloc and cuInit are. So are the runtime's types and constants.
bool is_name_of_cuda(std::string_view word);

/// cuMemAlloc for cuMemAlloc_v2, and cudaLaunchKernel for __cudaLaunchKernel_ptsz.
std::string_view without_suffixes(std::string_view symbol);

/// If it is a name of CUDA's, notes it and what a call by that name implies.
void note_name(Usage& usage, std::string_view word);

/// If it is the name of a library that calls CUDA, or starts as that library's functions do.
void note_library(Usage& usage, std::string_view word);

/// Comments and strings count too: a string can hold a kernel, or a name that is looked up.
Usage usage_in_source(std::string_view text);

} // namespace cuconform::run
