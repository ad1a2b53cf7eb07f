# shellcheck shell=bash
# shellcheck disable=SC2154 # ci/lib.sh sets deps
# Finds, installs and chooses the toolkit. Part of ci/lib.sh.

tested_toolkits=(12.4 12.6 12.8 12.9 13.0 13.1 13.2)
toolkit_homes=/usr/local
must_run_here=false # whether to stop, or only warn, if the toolkit can use no GPU here

toolkit_of() { "$1" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

# with_versions NVCC...: prints "VERSION NVCC" for each that is recent enough.
with_versions() {
    local nvcc version
    for nvcc in "$@"; do
        [[ -x $nvcc ]] || continue
        version=$(toolkit_of "$nvcc") || true
        if at_least "$version" 12.4; then echo "$version $nvcc"; fi
    done
}

# Prints "VERSION NVCC" for each toolkit here. The machine's default comes first, since that is
# what its programs are built with.
installed_toolkits() {
    with_versions "${CUDACXX:-}" "$(command -v nvcc)" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" \
        "$toolkit_homes/cuda/bin/nvcc"
    with_versions "$toolkit_homes"/cuda-*/bin/nvcc "$deps"/cuda-*/bin/nvcc | by_nearness_to_driver
}

# Prints "VERSION SOURCE" for each toolkit that could be installed. SOURCE is conda or apt's packages.
offered_toolkits() {
    local version
    if conda_client >/dev/null; then
        printf '%s conda\n' "${tested_toolkits[@]}"
    elif have apt-get; then
        as_root apt-get update -qq >&2 || true
        # NVIDIA's repository if the machine has it, and the distribution's own package.
        for version in "${tested_toolkits[@]}"; do
            if apt-cache show "cuda-nvcc-${version/./-}" &>/dev/null; then
                echo "$version cuda-nvcc-${version/./-} cuda-cudart-dev-${version/./-}"
            fi
        done
        version=$(LC_ALL=C apt-cache policy nvidia-cuda-toolkit |
            sed -n 's/ *Candidate: \([0-9]*\.[0-9]*\).*/\1/p')
        if at_least "$version" 12.4; then echo "$version nvidia-cuda-toolkit"; fi
    fi
}

# conda_toolkit VERSION: installs it as $deps/cuda-VERSION.
conda_toolkit() {
    conda_install "$deps/cuda-$1" "cuda-version=$1" cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev \
        cuda-cudart-static cuda-nvrtc-dev "libnvjitlink-dev=$1"
}

# Installs the best toolkit on offer, unless it is useless or one that is here is as good. The
# caller's `tried` has those that found no host compiler.
install_better_toolkit() {
    local best offered source fit version nvcc
    read -r best offered source < <(offered_toolkits | by_nearness_to_driver | by_fit offered) || return 0
    if ((best == 0)) && $must_run_here; then return; fi
    while read -r fit version nvcc; do
        if [[ $fit -ge $best && -z ${tried[$(realpath "$nvcc")]:-} ]]; then return; fi
    done < <(installed_toolkits | by_fit installed)
    # shellcheck disable=SC2086 # a list of packages
    if [[ $source == conda ]]; then conda_toolkit "$offered"; else apt_install $source; fi ||
        say "toolkit $offered could not be installed"
}

# take_installed_toolkit FIT: sets `chosen` to the best that fits so well and has a host compiler.
take_installed_toolkit() {
    local lines line fit version nvcc
    mapfile -t lines < <(installed_toolkits | by_fit installed)
    for line in "${lines[@]}"; do
        read -r fit version nvcc <<<"$line"
        [[ $fit -ge $1 && -z ${tried[$(realpath "$nvcc")]:-} ]] || continue
        tried[$(realpath "$nvcc")]=1
        if choose_host_compiler "$nvcc"; then
            chosen=$nvcc
            return
        fi
    done
    return 1
}

# Says why the machine's default toolkit is not the one to build with, if the GPUs are why.
explain_passing_over() {
    local version nvcc fit misfit
    read -r version nvcc < <(installed_toolkits) || return 0
    judge_toolkit "$version" "$nvcc"
    if [[ $nvcc != "$chosen" && -n $misfit ]]; then say "toolkit $version ($nvcc) $misfit"; fi
}

# Sets `chosen`.
choose_toolkit() {
    local ideal version least=0 fit misfit
    local -A tried=()
    read -r ideal version _ < <(printf '%s\n' "${tested_toolkits[@]}" | by_nearness_to_driver | by_fit offered)
    if $must_run_here; then least=1; fi
    if ((ideal < least)); then
        judge_toolkit "$version"
        die "no toolkit can run here: $version $misfit. Use a newer driver or GPU, or pass --no-gpu"
    fi

    if take_installed_toolkit "$ideal" || { install_better_toolkit; take_installed_toolkit $least; }; then
        explain_passing_over
        return
    fi
    explain_passing_over
    ((${#tried[@]} == 0)) || die_for_lack_of_host_compiler
    if conda_client >/dev/null; then
        die "there is no toolkit for this machine; install toolkit $version and name its nvcc in CUDACXX"
    fi
    die "there is no toolkit for this machine, here or in apt; install toolkit $version, or micromamba" \
        "or conda, or add NVIDIA's apt repository, and retry"
}

check_named_nvcc() {
    [[ -n ${CUDACXX:-} ]] || return 0
    local version
    version=$(toolkit_of "$CUDACXX") || true
    [[ -n $version ]] || die "CUDACXX is '$CUDACXX', which is no nvcc; correct or unset it"
    at_least "$version" 12.4 ||
        die "CUDACXX is toolkit $version, and cuconform needs 12.4 or newer; change or unset it"
    CUDACXX=$(path_of "$CUDACXX")
}

# Exports CUDACXX and CXX, and installs the libraries that go with that CXX.
set_up_toolkit() {
    local chosen='' version fit misfit
    check_named_nvcc
    check_host_choices
    look_at_gpus
    if [[ -n ${CUDACXX:-} ]]; then chosen=$CUDACXX; else choose_toolkit; fi

    version=$(toolkit_of "$chosen")
    judge_toolkit "$version" "$chosen"
    if ((fit == 0)) && $must_run_here; then
        die "CUDACXX is toolkit $version, which $misfit; change or unset it"
    fi
    if [[ -n $misfit ]]; then
        say "warning: toolkit $version $misfit"
    elif ! driver_knows "$version"; then
        say "warning: toolkit $version is newer than the driver, which is for CUDA $driver_cuda"
    fi
    [[ -z ${CUDACXX:-} ]] || choose_host_compiler "$chosen" || die_for_lack_of_host_compiler
    set_up_host_tools
    export CUDACXX=$chosen
    say "using toolkit $version ($CUDACXX) with ${CUDAHOSTCXX:-$CXX}"
}

# set_up_named_toolkits VERSION...: the same for other machines, so the GPUs here do not count. Sets
# `compilers` to an nvcc for each. They share one CXX, so that a bundle has one minimum glibc.
set_up_named_toolkits() {
    local version nvcc
    check_named_nvcc
    check_host_choices
    compilers=()
    for version in "$@"; do
        nvcc=$(installed_toolkits | sed -n "s/^${version/./\\.} //p" | sed -n 1p)
        if [[ -z $nvcc ]]; then
            conda_client >/dev/null ||
                die "toolkit $version is not installed, and there is no micromamba, mamba or conda to fetch it"
            conda_toolkit "$version" >&2 || die "toolkit $version could not be installed from conda-forge"
            nvcc=$deps/cuda-$version/bin/nvcc
        fi
        compilers+=("$nvcc")
    done
    choose_host_compiler "${compilers[@]}" || die_for_lack_of_host_compiler
    set_up_host_tools
    say "using toolkits $* with ${CUDAHOSTCXX:-$CXX}"
}
