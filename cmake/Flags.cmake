set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>") # Debian 12's CMake cannot ask for it
set(CMAKE_CUDA_STANDARD_DEFAULT "")
unset(CMAKE_CUDA_STANDARD) # that of a project around ours

# Little on the host is hot enough to repay more build time. nvcc optimizes device code anyway.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
set(CMAKE_CUDA_FLAGS_RELEASE "-Xcompiler=-O1")
set(CMAKE_CXX_FLAGS_DEBUG "-g1")

set(warnings -Wall -Wextra -Wshadow -Wnon-virtual-dtor)
if(CUCONFORM_WERROR)
    list(APPEND warnings -Werror)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
list(JOIN warnings "," warnings_through_nvcc)
add_compile_options(
    # nvcc's generated code trips the last two.
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic;-Wconversion>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${warnings_through_nvcc}>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<BOOL:$<TARGET_PROPERTY:GENCODE_BY_FILE>>>>:${CUCONFORM_GENCODE}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>")

if(CUCONFORM_INSTRUMENT)
    set(instrument -fsanitize=address,undefined -fno-sanitize-recover=all --coverage)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${instrument};-D_GLIBCXX_ASSERTIONS>")
    add_link_options(${instrument})
else()
    add_link_options(-static-libstdc++ -static-libgcc) # a node need have only glibc and a driver
endif()
