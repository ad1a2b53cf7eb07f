"""How long runs take."""

import random
import subprocess
import time
from statistics import median

from bench import verdicts
from bench.rig import BenchError, Figure, Json, Rig, Run, counted, spread, tool


def attempted(run: Run) -> dict[str, Json]:
    return {id_: claim for id_, claim in run.claims.items() if claim["variants"]}


def timed(measure: str, most_seconds: int, runs: list[Run]) -> Figure:
    surprises = set().union(*(verdicts.unexpected(run.claims) for run in runs))
    failed = sum(run.exit_code != 0 for run in runs)
    return Figure(
        measure,
        f"{most_seconds} s",
        f"{spread(runs)}; {len(attempted(runs[0]))} claims; {counted(surprises, 'unexpected')}"
        + (f"; {failed} did not pass" if failed else ""),
        median(run.seconds for run in runs) <= most_seconds and not failed,
    )


def default_run(rig: Rig) -> list[Figure]:
    runs = [rig.reference, *(rig.complete_run(f"default-{n}") for n in rig.rounds(3)[1:])]
    report = rig.reference.report
    started = f"{report['processes']} workers, and {report['child_processes']} children of claims"
    return [timed("`run`, reports included", 25, runs), Figure("its processes", "", started, None)]


def with_faults(rig: Rig) -> list[Figure]:
    rig.need_faults()
    runs = [rig.complete_run(f"faults-{n}", ["--allow-faults"]) for n in rig.rounds(3)]
    return [timed("`run --allow-faults`", 27, runs)]


def quick_run(rig: Rig) -> list[Figure]:
    runs = [rig.complete_run(f"quick-{n}", ["--quick"]) for n in rig.rounds(5)]
    tried = attempted(runs[0])
    lacking = {id_.partition(".")[0] for id_ in rig.reference.claims}
    lacking -= {id_.partition(".")[0] for id_ in tried}
    if not any(
        each["unit"] == "GB/s" for claim in tried.values() for each in claim["measurements"]
    ):
        lacking.add("bandwidth")
    return [
        timed("`run --quick`", 2, runs),
        Figure(
            "what it touches", "every area, and bandwidth", counted(lacking, "lacking"), not lacking
        ),
    ]


def thorough_run(rig: Rig) -> list[Figure]:
    return [timed("`run --thorough`", 300, [rig.complete_run("thorough", ["--thorough"])])]


def proof(rig: Rig) -> list[Figure]:
    rig.need_faults()
    command = [*rig.command("prove", rig.folder / "prove"), "--allow-faults"]
    with (rig.folder / "prove.log").open("wb") as log:
        began = time.monotonic()
        code = subprocess.run(command, stdout=log, stderr=log, check=False).returncode
        seconds = time.monotonic() - began
    if code not in (0, 1):
        raise BenchError(f"prove ended with {code}")
    return [Figure("`prove`", "480 s", f"{seconds:.0f} s", seconds <= 480)]


def ctest_entry(worker: str, claim: Json) -> str:
    """A test that passes if the bare worker gives the claim's verdict."""

    def quoted(text: str) -> str:
        return f"[==[{text}]==]"

    name = quoted(claim["id"])
    variables = ";".join(f"{key}={value}" for key, value in claim["variables"].items())
    return (
        f"add_test({name} {quoted(worker)} --run {name})\n"
        f"set_tests_properties({name} PROPERTIES ENVIRONMENT {quoted(variables)} TIMEOUT 30\n"
        f"    PASS_REGULAR_EXPRESSION {quoted('verdict: ' + claim['verdict'])})\n"
    )


def against_ctest(rig: Rig) -> list[Figure]:
    ctest = tool("ctest")
    every_claim = list(attempted(rig.reference).values())
    sample = random.Random(1).sample(every_claim, min(150, len(every_claim)))
    folder = rig.folder / "ctest"
    folder.mkdir()
    entries = (ctest_entry(str(rig.suite / "worker"), claim) for claim in sample)
    (folder / "CTestTestfile.cmake").write_text("".join(entries))
    began = time.monotonic()
    done = subprocess.run([ctest, "-Q", "-j1", "--no-tests=error"], cwd=folder, check=False)
    seconds = time.monotonic() - began
    failures = folder / "Testing/Temporary/LastTestsFailed.log"
    if done.returncode != 0 and not failures.exists():
        raise BenchError(f"ctest ended with {done.returncode}")
    lines = failures.read_text().split() if failures.exists() else []
    differing = [line.partition(":")[2] for line in lines]
    in_all = seconds * len(every_claim) / len(sample)
    gain = in_all / rig.reference.seconds
    return [
        Figure(
            "against a process for each claim, under CTest",
            "30 times faster, the same verdicts",
            f"{gain:.1f} times: {seconds:.0f} s for {len(sample)} of {len(every_claim)} claims; "
            f"{counted(differing, 'verdicts differ')}",
            gain >= 30 and not differing,
        )
    ]
