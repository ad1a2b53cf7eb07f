"""Our copy rates beside those of NVIDIA's nvbandwidth."""

import json
import time
from collections import defaultdict
from statistics import median

from bench.rig import BenchError, Figure, Rig, Skipped, output_of

CLAIM = "copy.pinned-faster-to-device"
MEBIBYTES = 64  # the largest size that the claim measures

# Its name for each direction, and ours.
DIRECTIONS = {
    "host_to_device_memcpy_ce": f"{MEBIBYTES} MiB from pinned",
    "device_to_host_memcpy_ce": f"{MEBIBYTES} MiB to pinned",
}


def rates_in(output: str) -> dict[str, float]:
    """Of the first GPU, in GB/s."""
    try:
        tests = {test["name"]: test for test in json.loads(output)["nvbandwidth"]["testcases"]}
        return {name: float(tests[name]["bandwidth_matrix"][0][0]) for name in DIRECTIONS}
    except (ValueError, LookupError, TypeError) as error:
        raise BenchError(f"nvbandwidth's output is not understood: {error!r}") from error


def against_nvbandwidth(rig: Rig) -> list[Figure]:
    if rig.nvbandwidth is None:
        raise Skipped("no nvbandwidth was given")
    command = [str(rig.nvbandwidth), "--json", "--testcase", *DIRECTIONS]
    rates: dict[str, list[float]] = defaultdict(list)
    seconds = []
    for round_ in rig.rounds(5):
        for name, rate in rates_in(output_of([*command, f"--bufferSize={MEBIBYTES}"])).items():
            rates[name].append(rate)
        run = rig.complete_run(f"bandwidth-{round_}", [CLAIM])
        seconds.append(run.seconds)
        if not run.claims[CLAIM]["measurements"]:
            raise BenchError(f"{CLAIM} measured nothing: {run.claims[CLAIM]['reason']}")
        for measurement in run.claims[CLAIM]["measurements"]:
            rates[measurement["name"]].append(measurement["value"])
    began = time.monotonic()
    output_of(command)
    by_default = time.monotonic() - began

    figures = []
    for their_name, our_name in DIRECTIONS.items():
        theirs, ours = median(rates[their_name]), median(rates[our_name])
        figures.append(
            Figure(
                f"copying {our_name} memory",
                "within 3% of nvbandwidth",
                f"{ours:.1f} against {theirs:.1f} GB/s: {ours / theirs - 1:+.1%}",
                abs(ours / theirs - 1) <= 0.03,
            )
        )
    return [
        *figures,
        Figure(
            "the command that gives pinned and pageable rates",
            "under 1 s",
            f"{median(seconds):.2f} s; nvbandwidth's default takes {by_default:.1f} s for pinned",
            median(seconds) < 1,
        ),
    ]
