"""How reading and rendering grow with the number of claims. Needs no GPU."""

import json
import shutil
import sys
from pathlib import Path
from statistics import median

from bench.rig import ROOT, Figure, Rig, output_of

# A child's peak memory starts from its parent's, so a small process stands between.
METER = """
import os, sys, time
began = time.monotonic()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ,
                       file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
_, status, usage = os.wait4(child, 0)
print(time.monotonic() - began, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status) not in (0, 1))
"""


def multiplied(toolkit: str, times: int, folder: Path) -> Path:
    """A committed run with each claim so many times, under new ids."""
    stored = min(ROOT.glob(f"reports/*/*_cuda-{toolkit}_*/report.json"))
    report = json.loads(stored.read_bytes())
    report["claims"] = [
        claim | {"id": f"{claim['id']}-{copy}"}
        for copy in range(times)
        for claim in report["claims"]
    ]
    file = folder / f"{toolkit}.json"
    file.write_text(json.dumps(report, indent=1, ensure_ascii=False), encoding="utf-8")
    return file


def costs(rig: Rig, times: int) -> tuple[dict[str, tuple[float, float]], Path]:
    """Median seconds and MiB of each command, and the page that `report` made."""
    folder = rig.folder / f"scale-{times}"
    folder.mkdir()
    old, new = (multiplied(toolkit, times, folder) for toolkit in ("12.4", "13.0"))
    out = folder / "out"
    found = {}
    for words in (["diff", str(old), str(new)], ["report", str(new)]):
        samples = []
        for _ in rig.rounds(5):
            shutil.rmtree(out, ignore_errors=True)
            said = output_of([sys.executable, "-Sc", METER, rig.program, *words, f"--out={out}"])
            samples.append([float(word) for word in said.split()])
        found[words[0]] = (median(each[0] for each in samples), median(each[1] for each in samples))
    return found, next(out.glob("*/*/report.html"))


def page_seconds(rig: Rig, browser: str, page: Path) -> dict[str, float]:
    """The median of each step."""
    command: list[str | Path] = ["node", ROOT / "bench/page.mjs", browser, page]
    samples = [json.loads(output_of(command)) for _ in rig.rounds(5)]
    return {step: median(each[step] for each in samples) for step in samples[0]}


def page_figure(rig: Rig, small: Path, large: Path) -> Figure:
    measure = "the report's page, with ten times the claims"
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser or not (ROOT / "node_modules").is_dir():
        return Figure(measure, "", "not measured: it needs what `ci/pages` installs", None)
    before, after = (page_seconds(rig, browser, page) for page in (small, large))
    return Figure(
        measure,
        "quick: loads in 3 s, answers in 0.5 s",
        "; ".join(f"{step} {before[step]:.2f} to {after[step]:.2f} s" for step in before),
        after.pop("loading") <= 3 and max(after.values()) <= 0.5,
    )


def tenfold(rig: Rig) -> list[Figure]:
    (small, small_page), (large, large_page) = costs(rig, 1), costs(rig, 10)
    figures = []
    for command, (seconds, memory) in small.items():
        more_seconds, more_memory = large[command]
        figures.append(
            Figure(
                f"`{command}` on ten times the claims",
                "at most 12 times the time and memory",
                f"{more_seconds / seconds:.1f} times the time ({more_seconds:.2f} s), "
                f"{more_memory / memory:.1f} times the memory ({more_memory:.0f} MiB)",
                more_seconds <= 12 * seconds and more_memory <= 12 * memory,
            )
        )
    return [*figures, page_figure(rig, small_page, large_page)]
