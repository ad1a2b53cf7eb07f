# shellcheck shell=bash
# shellcheck disable=SC2154 # ci/lib.sh sets deps and apt_packages
# Chooses a host compiler that the toolkit accepts, and the libraries for it. Part of ci/lib.sh.

installer='' host_compiler='' # what choose_host_compiler chose
refusal=''                    # why the last pair failed: version, glibc or other

# path_of PROGRAM: absolute, since CMake runs it from elsewhere. Links stay: ccache goes by its name.
path_of() { realpath --no-symlinks -- "$(command -v -- "$1")"; }

check_host_choices() {
    local name
    [[ ${CUCONFORM_INSTALLER:-apt} =~ ^(apt|conda)$ ]] ||
        die "CUCONFORM_INSTALLER is '$CUCONFORM_INSTALLER'; it must be apt or conda"
    for name in CXX CUDAHOSTCXX; do
        [[ -n ${!name:-} ]] || continue
        have "${!name}" || die "$name is '${!name}', which is no program; correct or unset it"
        export "$name=$(path_of "${!name}")"
    done
}

choose_installer() {
    if [[ -n ${CUCONFORM_INSTALLER:-} ]]; then
        installer=$CUCONFORM_INSTALLER
    elif [[ -e $deps/host/.packages && ${CXX:-$deps/host/} == "$deps/host/"* ]]; then
        installer=conda # build/ was configured with it
    elif apt_is_recent &&
        { [[ -z $(apt_missing "${apt_packages[@]}") ]] || can_be_root || ! conda_client >/dev/null; }; then
        installer=apt
    elif conda_client >/dev/null; then
        installer=conda
    else
        die "this system's packages are too old or not apt's; install micromamba or conda and retry"
    fi
}

# g++ 12 is the newest that every supported nvcc accepts with C++20. Its sysroot hides the system's
# glibc, and so apt's libraries too.
conda_host_tools() {
    local platform
    platform=linux-$(uname -m)
    platform=${platform/x86_64/64}
    conda_install "$deps/host" "gxx_impl_$platform=12" "sysroot_$platform=2.28" cmake ninja \
        doctest cli11 fmt pugixml nlohmann_json simdjson tomlplusplus cmark-gfm libxml2-devel uchardet \
        libutf8proc elfutils mpfr bubblewrap
}

# compiles NVCC HOST_COMPILER: tries the pair. The headers that clash are those that nvcc includes
# by itself, so the file can be small.
compiles() {
    local scratch output flags status=0
    scratch=$(mktemp -d)
    cat >"$scratch/probe.cu" <<'END'
#include <concepts>
template <std::integral T> __global__ void set(T* out) { *out = 1; }
void launch(int* out) { set<<<1, 1>>>(out); }
END
    read -ra flags <<<"${CUDAFLAGS:-}"
    output=$(LC_ALL=C "$1" -ccbin "$2" "${flags[@]}" -std=c++20 -Wno-deprecated-gpu-targets \
        -c "$scratch/probe.cu" -o "$scratch/probe.o" 2>&1) || status=$?
    rm -rf "$scratch"
    ((status != 0)) || return 0

    case $output in
    *'unsupported '*' version'*) refusal=version ;;
    *'exception specification is incompatible'*) refusal=glibc ;;
    *) refusal=other ;;
    esac
    say "toolkit $(toolkit_of "$1") ($1) does not work with $2:"
    echo "    $(grep -m 1 -iE 'error|fatal' <<<"$output" || tail -n 1 <<<"$output")" >&2
    return 1
}

# take_host_compiler COMPILER NVCC...: chooses it, if each nvcc works with it.
take_host_compiler() {
    local nvcc compiler
    have "$1" || return 1
    compiler=$(path_of "$1")
    for nvcc in "${@:2}"; do
        compiles "$nvcc" "${CUDAHOSTCXX:-$compiler}" || return 1
    done
    host_compiler=$compiler
}

take_conda_compiler() {
    conda_host_tools || { say "conda-forge's g++ could not be installed" && return 1; }
    take_host_compiler "$deps/host/bin/$(uname -m)-conda-linux-gnu-g++" "$@" && installer=conda
}

# Of the names that it reads, prints g++-12 and later, the oldest first.
numbered_compilers() { grep -xE 'g\+\+-(1[2-9]|[2-9][0-9])' | sort -uV; }

take_numbered_compiler() {
    local names name
    mapfile -t names < <(compgen -c g++- | numbered_compilers | tac)
    for name in "${names[@]}"; do
        [[ $refusal != glibc ]] || return 1 # they all share it
        [[ $(command -v "$name") -ef $(command -v g++) ]] && continue
        take_host_compiler "$name" "$@" && return
    done
    # One download at most: a toolkit that refuses the oldest refuses the rest.
    [[ $refusal == version ]] || return 1
    name=$(apt-cache pkgnames g++- | numbered_compilers | sed -n 1p)
    [[ -n $name ]] && ! have "$name" && apt_install "$name" && take_host_compiler "$name" "$@"
}

# choose_host_compiler NVCC...: sets `installer` and `host_compiler` to suit them all, or fails.
choose_host_compiler() {
    choose_installer
    if [[ -n ${CXX:-} ]]; then
        take_host_compiler "$CXX" "$@"
    elif [[ $installer == conda ]]; then
        take_conda_compiler "$@"
    else
        apt_install g++ || die "apt could not install g++"
        take_host_compiler g++ "$@" && return
        [[ -z ${CUDAHOSTCXX:-} ]] || return 1
        if [[ -z ${CUCONFORM_INSTALLER:-} ]] && conda_client >/dev/null; then
            take_conda_compiler "$@" && return
        fi
        take_numbered_compiler "$@"
    fi
}

die_for_lack_of_host_compiler() {
    local cause fix
    case $refusal in
    version) cause="the toolkit refuses this version of the host compiler" ;;
    glibc) cause="the toolkit's math headers clash with this system's newer glibc" ;;
    *) cause="no host compiler works with the toolkit" ;;
    esac
    if [[ -n ${CUDAHOSTCXX:-} ]]; then
        fix="change or unset CUDAHOSTCXX"
    elif [[ -n ${CXX:-} ]]; then
        fix="change or unset CXX"
    elif ! conda_client >/dev/null; then
        fix="install micromamba or conda, to get conda-forge's g++ 12 and its glibc"
    elif [[ ${CUCONFORM_INSTALLER:-} == apt ]]; then
        fix="unset CUCONFORM_INSTALLER, to get conda-forge's g++ 12 and its glibc"
    else
        fix="name a compiler that works in CXX"
    fi
    die "$cause; $fix, or use another toolkit"
}

# Installs the tools and libraries that go with the chosen compiler, and exports CXX.
set_up_host_tools() {
    if [[ $installer == apt ]]; then
        apt_install "${apt_packages[@]}" || die "apt could not install the libraries"
    else
        conda_host_tools || die "the libraries could not be installed from conda-forge"
        export PATH="$deps/host/bin:$PATH" CMAKE_PREFIX_PATH="$deps/host"
    fi
    export CXX=$host_compiler
}
