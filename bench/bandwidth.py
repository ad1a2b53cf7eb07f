"""Our copy rates beside those of NVIDIA's nvbandwidth."""

import json
from statistics import median
from typing import NamedTuple

from bench.rig import BenchError, Figure, Rig, Run, Skipped, output_of


class Route(NamedTuple):
    claim: str
    measurement: str
    mebibytes: int  # that the claim copies
    test: str  # of nvbandwidth


ROUTES = [
    Route("copy.pinned-faster-to-device", "64 MiB from pinned", 64, "host_to_device_memcpy_ce"),
    Route("copy.pinned-faster-to-device", "64 MiB to pinned", 64, "device_to_host_memcpy_ce"),
    Route("copy.device-faster-than-link", "device to device", 256, "device_local_copy"),
]


def rate_in(output: str, test: str) -> float:
    """Of the first GPU, in GB/s."""
    try:
        tests = {each["name"]: each for each in json.loads(output)["nvbandwidth"]["testcases"]}
        return float(tests[test]["bandwidth_matrix"][0][0])
    except (ValueError, LookupError, TypeError) as error:
        raise BenchError(f"nvbandwidth's output is not understood: {error!r}") from error


def our_rate(run: Run, route: Route) -> float:
    claim = run.claims[route.claim]
    for measurement in claim["measurements"]:
        if measurement["name"] == route.measurement:
            return float(measurement["value"])
    raise BenchError(f"{route.claim} measured nothing: {claim['reason']}")


def against_nvbandwidth(rig: Rig) -> list[Figure]:
    if rig.nvbandwidth is None:
        raise Skipped("no nvbandwidth was given")
    ours: dict[Route, list[float]] = {route: [] for route in ROUTES}
    theirs: dict[Route, list[float]] = {route: [] for route in ROUTES}
    for round_ in rig.rounds(5):
        run = rig.complete_run(f"bandwidth-{round_}", [route.claim for route in ROUTES])
        for route in ROUTES:
            flags = ["--json", f"--bufferSize={route.mebibytes}", "--testcase", route.test]
            theirs[route].append(rate_in(output_of([rig.nvbandwidth, *flags]), route.test))
            ours[route].append(our_rate(run, route))

    figures = []
    for route in ROUTES:
        their, our = median(theirs[route]), median(ours[route])
        figures.append(
            Figure(
                f"copying {route.measurement}",
                "within 3% of nvbandwidth",
                f"{our:.1f} against {their:.1f} GB/s: {our / their - 1:+.1%}",
                abs(our / their - 1) <= 0.03,
            )
        )
    return figures
