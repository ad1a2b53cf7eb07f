"""Whether memory grows from round to round of --repeat."""

import subprocess
import time
from collections.abc import Callable
from statistics import quantiles

from bench import processes, verdicts
from bench.rig import BenchError, Figure, Rig, counted, tool

GROWTH_ALLOWED = 1.05


def high_level(samples: list[float]) -> float:
    """The 90th percentile: whether a brief peak is sampled at all is chance."""
    return quantiles(samples, n=10)[-1]


def growth(name: str, samples: list[float], level: Callable[[list[float]], float]) -> Figure:
    quarter = len(samples) // 4
    if quarter < 2:
        raise BenchError(f"too few samples of {name}")
    early, late = level(samples[:quarter]), level(samples[-quarter:])
    return Figure(
        f"{name}, in the first and last quarter of that",
        "flat: at most 5% more",
        f"{early:.0f} and {late:.0f} MiB",
        late <= early * GROWTH_ALLOWED,
    )


def repeated(rig: Rig) -> list[Figure]:
    gpu = rig.reference.report["environment"]["gpu_uuid"]
    query = ["--query-gpu=memory.used", "--format=csv,noheader,nounits", "--loop-ms=100"]
    monitor_command = [tool("nvidia-smi"), f"--id={gpu}", *query]
    of_supervisor: list[float] = []
    of_workers: list[float] = []

    def sample(run: "subprocess.Popen[bytes]") -> None:
        while run.poll() is None:
            if len(workers := processes.live_children(run.pid)) > 1:  # one only holds the driver
                of_supervisor.append(processes.resident_mebibytes(run.pid))
                of_workers.append(sum(map(processes.resident_mebibytes, workers)))
            time.sleep(0.05)

    rounds = len(rig.rounds(20))
    log = rig.folder / "device-memory"
    with log.open("w") as file, subprocess.Popen(monitor_command, stdout=file) as monitor:
        try:
            run = rig.run("repeat", [f"--repeat={rounds}"], meanwhile=sample)
        finally:
            monitor.terminate()
    of_device = [float(word) for word in log.read_text().split() if word.isdecimal()]
    surprises = verdicts.unexpected(run.claims)
    return [
        Figure(
            f"`--repeat {rounds}`",
            "complete, nothing unexpected",
            f"{run.seconds:.0f} s; {counted(surprises, 'unexpected')}",
            run.report["complete"] and not surprises,
        ),
        growth("cuconform's memory", of_supervisor, max),
        growth("its workers' memory", of_workers, high_level),
        growth("device memory", of_device, high_level),
    ]
