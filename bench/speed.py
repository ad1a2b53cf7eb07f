"""How long runs take."""

import subprocess
import time
from statistics import median

from bench import verdicts
from bench.rig import BenchError, Figure, Json, Rig, Run, counted, tool


def attempted(run: Run) -> dict[str, Json]:
    return {id_: claim for id_, claim in run.claims.items() if claim["variants"]}


def in_shared_worker(run: Run) -> dict[str, Json]:
    return {
        id_: claim
        for id_, claim in attempted(run).items()
        if claim["kind"] not in ("own-process", "fault") and not claim["variables"]
    }


def times_announced(run: Run, claims: dict[str, Json]) -> list[float]:
    """A claim's line is its verdict and then its id."""
    return [
        at
        for at, line in run.lines
        if not line.startswith(" ") and "".join(line.split()[1:2]).rstrip(":") in claims
    ]


def shared_seconds(run: Run) -> float:
    """From the title, printed once the context is open, to the shared worker's last result."""
    return times_announced(run, in_shared_worker(run))[-1] - run.lines[0][0]


def supervising_milliseconds(run: Run) -> float:
    claims = in_shared_worker(run).values()
    in_experiments: float = sum(claim["seconds"] for claim in claims)
    return 1000 * (shared_seconds(run) - in_experiments) / len(claims)


def reporting_milliseconds(run: Run) -> float:
    """From the summary to the line that names the report."""
    summary = times_announced(run, run.claims)[-1]
    written = next(at for at, line in reversed(run.lines) if line.startswith("Report: "))
    return 1000 * (written - summary) / len(run.claims)


def spread(runs: list[Run]) -> str:
    seconds = [run.seconds for run in runs]
    return f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f} in {len(runs)} runs)"


def default_run(rig: Rig) -> list[Figure]:
    runs = [rig.reference, *(rig.complete_run(f"default-{n}") for n in rig.rounds(3)[1:])]
    report = rig.reference.report
    surprises = set().union(*(verdicts.unexpected(run.claims) for run in runs))
    shared = median(map(shared_seconds, runs))
    supervising = median(map(supervising_milliseconds, runs))
    reporting = median(map(reporting_milliseconds, runs))
    return [
        Figure(
            "the default run, reports included",
            "at most 15 s",
            f"{spread(runs)}; {counted(surprises, 'unexpected')}",
            median(run.seconds for run in runs) <= 15 and not surprises,
        ),
        Figure(
            "of that, the shared worker",
            "at most 5 s",
            f"{shared:.2f} s for {len(in_shared_worker(rig.reference))} claims",
            shared <= 5,
        ),
        Figure(
            "processes started",
            "",
            f"{report['processes']} workers, and {report['child_processes']} children of claims",
            None,
        ),
        Figure(
            "the harness's cost for a shared claim",
            "at most 0.3 ms",
            f"{supervising + reporting:.2f} ms: {supervising:.2f} to supervise it, "
            f"{reporting:.2f} to report it",
            supervising + reporting <= 0.3,
        ),
    ]


def quick_run(rig: Rig) -> list[Figure]:
    runs = [rig.complete_run(f"quick-{n}", ["--quick"]) for n in rig.rounds(5)]
    areas = {id_.partition(".")[0] for id_ in rig.reference.claims}
    touched = {id_.partition(".")[0] for id_ in attempted(runs[0])}
    surprises = set().union(*(verdicts.unexpected(run.claims) for run in runs))
    return [
        Figure(
            "`run --quick`",
            "at most 2 s, in every area",
            f"{spread(runs)}; {len(runs[0].claims)} claims in {len(touched)} of {len(areas)} "
            f"areas; {counted(surprises, 'unexpected')}",
            median(run.seconds for run in runs) <= 2 and touched == areas and not surprises,
        )
    ]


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
    claims = attempted(rig.reference)
    folder = rig.folder / "ctest"
    folder.mkdir()
    entries = (ctest_entry(str(rig.suite / "worker"), claim) for claim in claims.values())
    (folder / "CTestTestfile.cmake").write_text("".join(entries))
    began = time.monotonic()
    done = subprocess.run([ctest, "-Q", "-j1", "--no-tests=error"], cwd=folder, check=False)
    seconds = time.monotonic() - began
    failures = folder / "Testing/Temporary/LastTestsFailed.log"
    if done.returncode != 0 and not failures.exists():
        raise BenchError(f"ctest ended with {done.returncode}")
    lines = failures.read_text().split() if failures.exists() else []
    differing = [line.partition(":")[2] for line in lines]
    gain = seconds / rig.reference.seconds
    return [
        Figure(
            "against a process for each claim, under CTest",
            "20 times faster, the same verdicts",
            f"{gain:.1f} times: {seconds:.0f} s for {len(claims)} claims; "
            f"{counted(differing, 'verdicts differ')}",
            gain >= 20 and not differing,
        )
    ]
