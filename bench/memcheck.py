"""The suite with each worker under compute-sanitizer's memcheck."""

import re
import shlex
from collections import Counter

from bench import verdicts
from bench.rig import Figure, Rig, counted, tool

# The first line of a finding has one space after the bars, and its details have more.
FINDING = re.compile(r"^========= (?!COMPUTE-SANITIZER|ERROR SUMMARY)(\S.*)$", re.MULTILINE)


def under_memcheck(rig: Rig) -> list[Figure]:
    suite = rig.folder / "memcheck-suite"
    command = [
        tool("compute-sanitizer"),
        "--tool=memcheck",
        "--report-api-errors=no",  # many claims are about calls that fail
        "--require-cuda-init=no",
        f"--log-file={suite}/%p.log",
        str(rig.suite / "worker"),
    ]
    suite.mkdir()
    (suite / "catalog.json").symlink_to(rig.suite / "catalog.json")
    (suite / "worker").write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n")
    (suite / "worker").chmod(0o755)
    run = rig.complete_run("memcheck", [f"--suite={suite}"])
    logs = "".join(log.read_text(errors="replace") for log in suite.glob("*.log"))
    findings = Counter(FINDING.findall(logs))
    listed = "; ".join(f"{count} × {text}" for text, count in findings.most_common())
    return [
        Figure(
            "under memcheck",
            "",
            f"{listed or 'no finding'}; {counted(verdicts.unexpected(run.claims), 'unexpected')}; "
            f"{run.seconds:.0f} s",
            None,
        )
    ]
