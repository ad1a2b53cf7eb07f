"""What every row needs: a way to run the program, and the form of a figure."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).parent.parent

Json = dict[str, Any]


class Skipped(Exception):
    """A row lacks a tool that it needs."""


class BenchError(Exception):
    """A row could not be measured."""


@dataclass(frozen=True)
class Figure:
    measure: str
    target: str
    seen: str
    is_met: bool | None  # None where there is no target

    @property
    def result(self) -> str:
        return {True: "met", False: "**missed**", None: ""}[self.is_met]


@dataclass(frozen=True)
class Run:
    file: Path
    seconds: float  # of the whole command
    exit_code: int

    @cached_property
    def report(self) -> Json:
        report: Json = json.loads(self.file.read_bytes())
        return report

    @cached_property
    def claims(self) -> dict[str, Json]:
        return {claim["id"]: claim for claim in self.report["claims"]}


@dataclass
class Rig:
    program: Path
    toolkit: str | None
    folder: Path
    most_runs: int
    nvbandwidth: Path | None
    allows_faults: bool
    baseline: Path | None
    first_seed: int

    def need_faults(self) -> None:
        if not self.allows_faults:
            raise Skipped("it faults kernels, so it needs --allow-faults")

    def command(self, name: str, out: Path) -> list[str]:
        toolkit = [f"--toolkit={self.toolkit}"] if self.toolkit else []
        return [str(self.program), name, "--device=0", f"--out={out}", *toolkit]

    def rounds(self, wanted: int) -> range:
        return range(1, min(wanted, self.most_runs) + 1)

    def run(
        self,
        name: str,
        flags: Sequence[str] = (),
        *,
        meanwhile: Callable[["subprocess.Popen[bytes]"], None] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> Run:
        """`cuconform run`, writing below `name`."""
        out = self.folder / name
        out.mkdir()
        command = [*self.command("run", out), *flags]
        with (out / "log").open("wb") as log:
            began = time.monotonic()
            with subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process:
                if meanwhile:
                    meanwhile(process)
            seconds = time.monotonic() - began
        reports = list(out.glob("*/*/report.json"))
        if not reports:
            raise BenchError(f"{name} wrote no report: {(out / 'log').read_text()[-300:]}")
        return Run(reports[0], seconds, process.returncode)

    def complete_run(self, name: str, flags: Sequence[str] = ()) -> Run:
        run = self.run(name, flags)
        if not run.report["complete"]:
            raise BenchError(f"the run is incomplete: {run.report['problem']['cause']}")
        return run

    @cached_property
    def reference(self) -> Run:
        """A default run on the undisturbed machine."""
        return self.complete_run("reference")

    @property
    def suite(self) -> Path:
        toolkit: str = self.reference.report["environment"]["toolkit"]
        return self.program.parent.parent / "libexec/cuconform" / f"cuda-{toolkit}"


def tool(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise Skipped(f"{name} is not on PATH")
    return found


def output_of(command: Sequence[str | Path]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        said = (done.stdout + done.stderr)[-300:]
        raise BenchError(f"{Path(command[0]).name} ended with {done.returncode}: {said}")
    return done.stdout


def spread(runs: list[Run]) -> str:
    seconds = [run.seconds for run in runs]
    return f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f} in {len(runs)} runs)"


def counted(ids: Iterable[str], what: str) -> str:
    """Such as "2 changed (a.b, c.d)"."""
    names = sorted(set(ids))
    shown = ", ".join(names[:8]) + (", …" if len(names) > 8 else "")
    return f"{len(names)} {what}" + (f" ({shown})" if names else "")
