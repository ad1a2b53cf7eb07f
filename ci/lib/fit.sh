# shellcheck shell=bash
# Judges how well a toolkit serves this machine's driver and GPUs. Part of ci/lib.sh.

driver_cuda='' gpus=() # such as 12.8 and (70 90); empty if nvidia-smi does not say

# A missing or broken driver rules out nothing: `cuconform run` is what diagnoses it.
look_at_gpus() {
    driver_cuda=$(timeout 30 nvidia-smi 2>/dev/null |
        sed -n 's/.*CUDA[A-Z ]* Version *: \([0-9][0-9.]*\).*/\1/p') || true
    mapfile -t gpus < <(timeout 30 nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        sed -n 's/^\([0-9]\+\)\.\([0-9]\)\s*$/\1\2/p' | sort -un)
}

# architectures_of VERSION [NVCC]: those from sm_70 up, in order. The table is only for choosing
# what to download.
architectures_of() {
    if [[ -n ${2:-} ]]; then
        "$2" --list-gpu-code | sed -n 's/^sm_\([7-9][0-9]\|[0-9]\{3\}\)$/\1/p' | sort -n | paste -sd ' '
    elif at_least "$1" 13.0; then
        echo 75 80 86 87 88 89 90 100 103 110 120 121
    elif at_least "$1" 12.9; then
        echo 70 72 75 80 86 87 89 90 100 101 103 120 121
    elif at_least "$1" 12.8; then
        echo 70 72 75 80 86 87 89 90 100 101 120
    else
        echo 70 72 75 80 86 87 89 90
    fi
}

driver_knows() { at_least "${driver_cuda:-99}" "$1"; }

# judge_toolkit VERSION [NVCC]: sets `fit`, which is 0 if it can use no GPU here and higher the
# better it serves them, and `misfit`, which says what is amiss.
judge_toolkit() {
    local architectures gpu
    fit=0 misfit=''
    if ! driver_knows "${1%%.*}"; then
        misfit="needs a driver for CUDA ${1%%.*}, and this one is for $driver_cuda"
        return
    fi
    ((${#gpus[@]} > 0)) || fit=1
    architectures=$(architectures_of "$@")
    for gpu in "${gpus[@]}"; do
        # One more GPU that runs at all outweighs any number that are spared the JIT.
        if [[ " $architectures " == *" $gpu "* ]]; then
            fit=$((fit + 101))
        elif ((gpu < 70)); then
            misfit+="${misfit:+; }cannot serve sm_$gpu, since cuconform needs sm_70 or newer"
        elif ((gpu > ${architectures%% *})) && driver_knows "$1"; then
            fit=$((fit + 100))
            misfit+="${misfit:+; }has only PTX for sm_$gpu"
        else
            misfit+="${misfit:+; }has no code for sm_$gpu"
        fi
    done
}

# Sorts lines that begin with a version: the newest that the driver knows, down, and then those
# that it does not, up. The driver cannot compile the PTX of these, and lacks some of their calls.
by_nearness_to_driver() {
    local line known='' newer=''
    while read -r line; do
        if driver_knows "${line%% *}"; then known+=$line$'\n'; else newer+=$line$'\n'; fi
    done
    printf %s "$known" | sort -s -k1,1Vr
    printf %s "$newer" | sort -s -k1,1V
}

# by_fit installed|offered: puts its fit before each line, and the best first; ties keep their order.
by_fit() {
    local version rest fit misfit
    while read -r version rest; do
        if [[ $1 == installed ]]; then judge_toolkit "$version" "$rest"; else judge_toolkit "$version"; fi
        echo "$fit $version $rest"
    done | sort -s -k1,1nr
}
