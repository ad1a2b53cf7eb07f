# Enables CUDA and chooses the GPUs to build for. Sets CUCONFORM_TOOLKIT ("13.0"),
# CUCONFORM_SUPPORTED (75;80;…), CUCONFORM_WANTED (those to build for), CUCONFORM_BUILT_FOR and
# CUCONFORM_GENCODE. Those that a suite needs are cached, since it may lie in a user's project.

set(CMAKE_CUDA_ARCHITECTURES OFF) # CMake cannot say "one PTX, many cubins", so we pass -gencode
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # the worker links the shared cudart by its path
if(NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "cuconform needs project(… LANGUAGES CXX CUDA) to come first")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
    message(FATAL_ERROR "cuconform needs nvcc 12.4 or newer; "
                        "${CMAKE_CUDA_COMPILER} is ${CMAKE_CUDA_COMPILER_VERSION}")
endif()
find_package(CUDAToolkit REQUIRED)
string(REGEX MATCH "^[0-9]+\\.[0-9]+" CUCONFORM_TOOLKIT "${CMAKE_CUDA_COMPILER_VERSION}")

# Sets `result` to the numbers that a command prints, such as 75;80;90.
function(architectures_from result)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text RESULT_VARIABLE failed ERROR_QUIET
                    TIMEOUT 30)
    set(numbers "")
    if(NOT failed)
        string(REPLACE "." "" text "${text}")
        string(REGEX MATCHALL "[0-9]+" numbers "${text}")
        list(REMOVE_DUPLICATES numbers)
        list(SORT numbers COMPARE NATURAL)
    endif()
    set(${result} "${numbers}" PARENT_SCOPE)
endfunction()

architectures_from(supported "${CMAKE_CUDA_COMPILER}" --list-gpu-code)
list(FILTER supported EXCLUDE REGEX "^[1-6].$")
list(GET supported 0 oldest)
set(CUCONFORM_SUPPORTED "${supported}")

set(wanted "${CUCONFORM_ARCHITECTURES}")
if(wanted STREQUAL "local")
    architectures_from(wanted nvidia-smi --query-gpu=compute_cap --format=csv,noheader)
    if(NOT wanted)
        architectures_from(wanted "${CUDAToolkit_BIN_DIR}/__nvcc_device_query")
    endif()
endif()
if(NOT wanted OR wanted STREQUAL "all")
    set(wanted "${supported}")
endif()

set(CUCONFORM_WANTED "")
foreach(architecture IN LISTS wanted)
    if(architecture IN_LIST supported)
        list(APPEND CUCONFORM_WANTED "${architecture}")
    elseif(CUCONFORM_ARCHITECTURES STREQUAL "local")
        message(WARNING "Toolkit ${CUCONFORM_TOOLKIT} has no sm_${architecture} that cuconform "
                        "supports. A newer GPU can still compile the PTX; an older one cannot.")
    else()
        message(FATAL_ERROR "CUCONFORM_ARCHITECTURES names ${architecture}; "
                            "toolkit ${CUCONFORM_TOOLKIT} offers ${supported}")
    endif()
endforeach()

# Sets `result` to nvcc's flags for code that needs `lowest`, such as 80 or 90a.
#
# Device code goes through the front end once, for that architecture. That is five times faster
# than once for each, and every GPU then runs the same PTX. The PTX is kept, so there is code even
# if no GPU that was asked for is new enough.
function(cuconform_gencode result lowest)
    string(REGEX REPLACE "a$" "" number "${lowest}")
    set(codes "")
    foreach(architecture IN LISTS CUCONFORM_WANTED)
        if(architecture EQUAL number)
            list(APPEND codes "sm_${lowest}")
        elseif(architecture GREATER number AND lowest STREQUAL number)
            list(APPEND codes "sm_${architecture}")
        endif()
    endforeach()
    list(APPEND codes "compute_${lowest}")
    list(TRANSFORM codes PREPEND "-gencode=arch=compute_${lowest},code=")
    set(${result} "${codes}" PARENT_SCOPE)
endfunction()

cuconform_gencode(CUCONFORM_GENCODE ${oldest})
list(TRANSFORM CUCONFORM_GENCODE REPLACE ".*=" "" OUTPUT_VARIABLE codes)
list(JOIN codes " " CUCONFORM_BUILT_FOR)
message(STATUS "Toolkit ${CUCONFORM_TOOLKIT}, building for ${CUCONFORM_BUILT_FOR}")

get_target_property(CUCONFORM_CUDART CUDA::cudart LOCATION)
set(CUCONFORM_CUDART_NAME "libcudart.so.${CUDAToolkit_VERSION_MAJOR}")
foreach(name IN ITEMS TOOLKIT SUPPORTED WANTED GENCODE CUDART CUDART_NAME)
    set(CUCONFORM_${name} "${CUCONFORM_${name}}" CACHE INTERNAL "")
endforeach()
