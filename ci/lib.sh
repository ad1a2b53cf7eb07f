# shellcheck shell=bash
# Finds or installs what the scripts beside this file need. Source it from the project's root.
# docs/setup.md has the rules.

source ci/lib/fit.sh
source ci/lib/toolkit.sh
source ci/lib/host.sh
source ci/lib/build.sh

deps="$PWD/.deps"

say() { echo "cuconform: $*" >&2; }

die() {
    say "$@"
    exit 3
}

have() { command -v "$1" >/dev/null; }

# at_least VERSION MINIMUM: compares the major and minor numbers.
at_least() {
    [[ "$1 $2" =~ ^([0-9]+)\.?([0-9]*)[^\ ]*\ ([0-9]+)\.?([0-9]*) ]] || return 1
    local n=("${BASH_REMATCH[@]/#/10#0}") # or Ubuntu's 04 would be octal
    ((n[1] > n[3] || (n[1] == n[3] && n[2] >= n[4])))
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

can_be_root() { ((EUID == 0)) || sudo -n true 2>/dev/null; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

apt_missing() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            echo "$package"
    done
}

# The installers check each step, since `set -e` is off for a caller that has a fallback.
apt_install() {
    local missing
    mapfile -t missing < <(apt_missing "$@")
    if ((${#missing[@]} > 0)); then
        echo "Installing with apt: ${missing[*]}"
        {
            flock 9 # apt refuses to run twice at once
            as_root apt-get update -qq || return
            as_root env DEBIAN_FRONTEND=noninteractive \
                apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
        } 9<"${BASH_SOURCE[0]}"
    fi
}

# conda_install PREFIX PACKAGE...
conda_install() {
    local prefix=$1
    shift
    if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
        conda_client >/dev/null || die "there is no micromamba, mamba or conda on PATH"
        echo "Installing from conda-forge into $prefix: $*"
        rm -rf "$prefix"
        "$(conda_client)" create --yes --quiet --prefix "$prefix" --override-channels \
            --channel conda-forge "$@" >/dev/null || return
        echo "$*" >"$prefix/.packages"
    fi
}

apt_packages=(g++ cmake ninja-build doctest-dev libcli11-dev libfmt-dev libpugixml-dev
    libtomlplusplus-dev nlohmann-json3-dev libcmark-gfm-dev libsimdjson-dev libxml2-dev
    libelf-dev libmpfr-dev libuchardet-dev libutf8proc-dev bubblewrap)

# Debian 12 and Ubuntu 24.04 are the first releases with CMake 3.25, doctest 2.4.9 and fmt 9.
apt_is_recent() {
    have apt-get || return 1
    local ID='' VERSION_ID=''
    eval "$(grep -E '^(ID|VERSION_ID)=' /etc/os-release)"
    case $ID in
    debian) at_least "${VERSION_ID:-99}" 12 ;;
    ubuntu) at_least "$VERSION_ID" 24.04 ;;
    esac
}

# has_nvidia_hardware ROOT: whether there is any sign of an NVIDIA GPU, working or not.
has_nvidia_hardware() {
    local root=${1%/}
    grep -qsx 0x10de "$root"/sys/bus/pci/devices/*/vendor ||
        compgen -G "$root/dev/nvidia*" >/dev/null ||
        [[ -e $root/proc/driver/nvidia || -e $root/usr/lib/wsl/lib/libcuda.so.1 ||
            -e $root/etc/nv_tegra_release ]]
}
