# shellcheck shell=bash
# shellcheck disable=SC2154 # ci/lib.sh sets deps, and host.sh installer
# Configures and builds with the chosen compilers. Part of ci/lib.sh.

# recorded FOLDER NAME: what CMake found out about the compilers.
recorded() {
    sed -n "s/^set($2 \"\(.*\)\")$/\1/p" "$1"/CMakeFiles/*/CMake{CXX,CUDA}Compiler.cmake 2>/dev/null |
        tail -n 1
}

# c++ and g++ are one compiler, but ccache is one file for many.
same_compiler() { [[ $1 -ef $2 && $("$1" -dumpversion) == "$("$2" -dumpversion)" ]]; }

has_chosen_compilers() {
    local libraries=apt
    if grep -qF "=$deps/host/" "$1/CMakeCache.txt"; then libraries=conda; fi
    # The version too, since an upgrade moves /usr/local/cuda.
    [[ $libraries == "$installer" && $(recorded "$1" CMAKE_CUDA_COMPILER) -ef $CUDACXX &&
        $(recorded "$1" CMAKE_CUDA_COMPILER_VERSION) == "$(toolkit_of "$CUDACXX")".* ]] &&
        same_compiler "$(recorded "$1" CMAKE_CXX_COMPILER)" "$CXX" &&
        same_compiler "$(recorded "$1" CMAKE_CUDA_HOST_COMPILER)" "${CUDAHOSTCXX:-$CXX}"
}

# forget_other_compilers FOLDER: CMake reads CUDACXX and CXX only when it first configures a folder.
forget_other_compilers() {
    if [[ ! -e $1/CMakeCache.txt ]] || has_chosen_compilers "$1"; then return; fi
    say "$1/ was configured with other compilers, so all of it is built again"
    sed -i -E '/^(CUCONFORM_[A-Z_]+|CMAKE_INSTALL_PREFIX):/!d' "$1/CMakeCache.txt"
    # Without its log, Ninja trusts no object. `run` could pick a worker that was left in libexec.
    rm -rf "$1/CMakeFiles" "$1/.ninja_log" "$1/libexec"
}

# set_up_and_build PRESET [CMAKE_ARGUMENT...]
set_up_and_build() {
    set_up_toolkit
    case $1 in # the folders that CMakePresets.json names
    default | strict) forget_other_compilers build ;;
    instrumented) forget_other_compilers build-instrumented ;;
    esac
    cmake --preset "$1" --log-level=NOTICE "${@:2}" >/dev/null
    cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
