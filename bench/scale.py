"""How reading and rendering grow with the number of claims. Needs no GPU."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from bench.meter import Costs, costs_of
from bench.rig import ROOT, Figure, Rig, output_of


def multiplied(rig: Rig, times: int) -> Path:
    """A folder with the committed report, with each claim so many times, under new ids."""
    folder = rig.folder / f"scale-{times}"
    folder.mkdir()
    report = json.loads(min(ROOT.glob("reports/sm_*/*/report.json")).read_bytes())
    report["claims"] = [
        claim | {"id": f"{claim['id']}-{copy}"}
        for copy in range(times)
        for claim in report["claims"]
    ]
    text = json.dumps(report, indent=1, ensure_ascii=False)
    (folder / "run.json").write_text(text, encoding="utf-8")
    return folder


def medians_in_turn(rig: Rig, folders: list[Path], measure: Callable[[Path], Costs]) -> list[Costs]:
    """For each folder. They take turns, so that a machine that slows down favours none."""
    rounds = [[measure(folder) for folder in folders] for _ in rig.rounds(5)]
    return [
        {name: median(sample[name] for sample in samples) for name in samples[0]}
        for samples in zip(*rounds, strict=True)
    ]


def command_costs(rig: Rig, command: str, folder: Path) -> Costs:
    out = folder / command
    shutil.rmtree(out, ignore_errors=True)
    inputs = [str(folder / "run.json")] * (2 if command == "diff" else 1)
    words = [command, *inputs, f"--out={out}"]
    return costs_of([rig.program, *words])


def command_figure(rig: Rig, command: str, folders: list[Path]) -> Figure:
    small, large = medians_in_turn(rig, folders, partial(command_costs, rig, command))
    return Figure(
        f"`{command}` on ten times the claims",
        "at most 12 times the time and memory",
        f"{large['seconds'] / small['seconds']:.1f} times the time ({large['seconds']:.2f} s), "
        f"{large['MiB'] / small['MiB']:.1f} times the memory ({large['MiB']:.0f} MiB)",
        all(large[cost] <= 12 * small[cost] for cost in small),
    )


def page_seconds(browser: str, folder: Path) -> Costs:
    """Of each step, on the page that `report` left."""
    page = next(folder.glob("report/*/*/report.html"))
    seconds: Costs = json.loads(output_of(["node", ROOT / "bench/page.mjs", browser, page]))
    return seconds


def page_figure(rig: Rig, folders: list[Path]) -> Figure:
    measure = "the report's page, with ten times the claims"
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser or not (ROOT / "node_modules").is_dir():
        return Figure(measure, "", "not measured: it needs what `ci/pages` installs", None)
    before, after = medians_in_turn(rig, folders, partial(page_seconds, browser))
    seen = "; ".join(f"{step} {before[step]:.2f} to {after[step]:.2f} s" for step in before)
    del after["loading"]  # the evidence comes last, and search does not wait for it
    return Figure(
        measure,
        "quick: can be searched in 3 s, answers in 0.5 s",
        seen,
        max(after.pop("the first search"), after.pop("the first screen")) <= 3
        and max(after.values()) <= 0.5,
    )


def tenfold(rig: Rig) -> list[Figure]:
    folders = [multiplied(rig, times) for times in (1, 10)]
    commands = [command_figure(rig, command, folders) for command in ("diff", "report")]
    return [*commands, page_figure(rig, folders)]
