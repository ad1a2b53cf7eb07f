"""Runs the chosen rows, and prints a Markdown table of their figures."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import bandwidth, fleet, memcheck, memory, scale, speed, steadiness
from bench.rig import ROOT, BenchError, Figure, Rig, Skipped

ROWS: dict[str, Callable[[Rig], list[Figure]]] = {
    "default": speed.default_run,
    "faults": speed.with_faults,
    "quick": speed.quick_run,
    "thorough": speed.thorough_run,
    "prove": speed.proof,
    "bandwidth": bandwidth.against_nvbandwidth,
    "shuffle": steadiness.shuffled,
    "contention": steadiness.contended,
    "kills": steadiness.killed,
    "repeat": memory.repeated,
    "ctest": speed.against_ctest,
    "scale": scale.tenfold,
    "fleet": fleet.merged,
    "memcheck": memcheck.under_memcheck,
}


def program_at(text: str) -> Path:
    if not shutil.which(Path(text).absolute()):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return Path(text).resolve()


def row_names(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in ROWS:
            raise argparse.ArgumentTypeError(f"there is no row '{name}'")
    return names


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ci/bench",
        description="Measures speed and steadiness on the first visible GPU.",
        epilog="Exits 1 if a target is missed, 2 on bad usage, and 3 if a row cannot be measured.",
    )
    add = parser.add_argument
    add("nvbandwidth", nargs="?", type=program_at, help="NVIDIA's program, for the bandwidth row")
    add(
        "--program",
        type=program_at,
        default=str(ROOT / "build/bin/cuconform"),
        metavar="FILE",
        help="the cuconform to measure",
    )
    add("--toolkit", metavar="VERSION", help="which of a bundle's toolkits to use")
    add("--rows", type=row_names, default=list(ROWS), help=f"some of {', '.join(ROWS)}")
    add("--most-runs", type=positive, default=sys.maxsize, metavar="N", help="for a first look")
    add("--allow-faults", action="store_true", help="also the rows that fault kernels")
    add("--baseline", type=Path, metavar="OLD", help="for the shuffled runs, as of another machine")
    add("--first-seed", type=positive, default=1, metavar="N", help="of the shuffled runs")
    add("--out", type=Path, metavar="DIR", help="keep reports and logs in a new folder below this")
    return parser.parse_args()


def print_row(*cells: str) -> None:
    print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


def run_rows(arguments: argparse.Namespace, folder: Path) -> int:
    rig = Rig(
        arguments.program,
        arguments.toolkit,
        folder,
        arguments.most_runs,
        arguments.nvbandwidth,
        arguments.allow_faults,
        arguments.baseline,
        arguments.first_seed,
    )
    code = 0
    print_row("Measure", "Target", "Figure", "Result")
    print_row(*["---"] * 4)
    for name in arguments.rows:
        try:
            for figure in ROWS[name](rig):
                print_row(figure.measure, figure.target, figure.seen, figure.result)
                code = max(code, int(figure.is_met is False))
        except Skipped as reason:
            print_row(name, "", str(reason), "skipped")
        except BenchError as error:
            print_row(name, "", " ".join(str(error).split()), "failed")
            code = 3
    return code


def main() -> int:
    arguments = parse_arguments()
    if arguments.out is None:
        with tempfile.TemporaryDirectory(prefix="cuconform-bench-") as folder:
            return run_rows(arguments, Path(folder))
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        kept = Path(tempfile.mkdtemp(prefix="bench-", dir=arguments.out)).resolve()
    except OSError as error:
        print(f"ci/bench: cannot write in {arguments.out}: {error.strerror}", file=sys.stderr)
        return 2
    return run_rows(arguments, kept)


sys.exit(main())
