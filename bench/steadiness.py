"""Whether verdicts survive another order, a busy machine and killed workers."""

import contextlib
import os
import random
import signal
import subprocess
import uuid
from collections.abc import Iterator

from bench import processes, verdicts
from bench.rig import ROOT, BenchError, Figure, Rig, counted, output_of, spread, tool


def shuffled(rig: Rig) -> list[Figure]:
    if rig.baseline is None:
        output_of([rig.program, "accept", rig.reference.file, f"--out={rig.folder / 'baseline'}"])
    against = f"--baseline={rig.baseline or rig.folder / 'baseline'}"
    seeds = [rig.first_seed + n - 1 for n in rig.rounds(50)]
    runs = [rig.complete_run(f"shuffle-{seed}", [f"--shuffle={seed}", against]) for seed in seeds]
    failed = [f"seed {seed}" for seed, run in zip(seeds, runs, strict=True) if run.exit_code != 0]
    changed = verdicts.changed([run.claims for run in runs])
    return [
        Figure(
            f"{len(runs)} shuffled runs against one baseline",
            "no finding",
            f"{counted(failed, 'did not pass')}; {counted(changed, 'verdicts changed')}; "
            f"{spread(runs)}",
            not failed and not changed,
        )
    ]


@contextlib.contextmanager
def busy_machine(rig: Rig) -> Iterator[None]:
    load = rig.folder / "load"
    architecture = f"-arch={rig.reference.report['environment']['architecture']}"
    output_of([tool("nvcc"), "-std=c++20", architecture, ROOT / "bench/load.cu", "-o", load])
    with subprocess.Popen([load], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        if process.stdout is None or not process.stdout.readline():
            raise BenchError("the load did not start")
        yield
        if process.poll() is not None:
            raise BenchError("the load ended before the runs did")
        process.communicate()


def contended(rig: Rig) -> list[Figure]:
    calm = rig.reference.claims
    with busy_machine(rig):
        runs = [rig.complete_run(f"contention-{n}") for n in rig.rounds(3)]
    false = set().union(*(verdicts.falsified(calm, run.claims) for run in runs))
    unexplained = set().union(*(verdicts.unexplained(calm, run.claims) for run in runs))
    green = sum(run.exit_code == 0 and bool(verdicts.held_up(run.claims)) for run in runs)
    undecided = max(len(verdicts.with_label(run.claims, "inconclusive")) for run in runs)
    return [
        Figure(
            f"{len(runs)} runs with the GPU and every core busy",
            "no false verdict, no false green",
            f"{counted(false, 'false')}; up to {undecided} inconclusive, "
            f"{counted(unexplained, 'without naming it')}; "
            f"{green} passed with claims undecided; "
            f"up to {max(run.seconds for run in runs):.0f} s",
            not false and not unexplained and not green,
        )
    ]


class Killer:
    """Kills one of a run's workers every 0 to 0.6 s, so at any stage of their lives."""

    def __init__(self, wanted: int) -> None:
        self.wanted = wanted
        self.kills = 0
        self.chance = random.Random(1)

    def __call__(self, run: "subprocess.Popen[bytes]") -> None:
        while self.kills < self.wanted:
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(self.chance.uniform(0, 0.6))
                return
            with contextlib.suppress(IndexError, ProcessLookupError):
                os.kill(self.chance.choice(processes.live_children(run.pid)), signal.SIGKILL)
                self.kills += 1


def killed(rig: Rig) -> list[Figure]:
    calm = rig.reference.claims
    killer = Killer(50)
    mark = ("CUCONFORM_BENCH_RUN", str(uuid.uuid4()))
    runs = []
    left: set[int] = set()
    for round_ in rig.rounds(killer.wanted):
        environment = dict([*os.environ.items(), mark])
        runs.append(rig.run(f"kills-{round_}", meanwhile=killer, environment=environment))
        left.update(processes.inheritors_of(*mark))
        if killer.kills == killer.wanted:
            break
    complete = sum(run.report["complete"] for run in runs)
    hit = sum(len(verdicts.victims(run.claims)) for run in runs)
    others = set().union(
        *(verdicts.changed([calm, run.claims]) - verdicts.victims(run.claims) for run in runs)
    )
    return [
        Figure(
            f"workers killed at random {killer.kills} times",
            "complete, no other verdict changed, no process left",
            f"{complete} of {len(runs)} reports complete; {hit} claims were hit, "
            f"{counted(others, 'others changed')}; {len(left)} processes left",
            complete == len(runs) and not others and not left,
        )
    ]
