cmake_minimum_required(VERSION 3.25)
project(acme LANGUAGES CXX CUDA)

set(CUCONFORM_GIT_URL "" CACHE STRING "Fetch cuconform from this URL, rather than use an installed one")
set(CUCONFORM_GIT_TAG main CACHE STRING "The commit or tag to fetch")
if(CUCONFORM_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(cuconform GIT_REPOSITORY "${CUCONFORM_GIT_URL}" GIT_TAG "${CUCONFORM_GIT_TAG}")
    FetchContent_MakeAvailable(cuconform)
else()
    find_package(cuconform 0.2 REQUIRED)
endif()

# The team's own code. It shares the suite's cudart, so that `prove` can break its calls.
add_library(acme_histogram SHARED src/histogram.cu)
target_include_directories(acme_histogram PUBLIC include)
set_target_properties(acme_histogram PROPERTIES CUDA_RUNTIME_LIBRARY Shared CUDA_ARCHITECTURES 75-virtual)

cuconform_add_suite(acme CASES cases LIBRARIES acme_histogram)
