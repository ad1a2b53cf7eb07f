"""The time and peak memory of a command."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bench.rig import output_of

Costs = dict[str, float]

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


def costs_of(command: Sequence[str | Path]) -> Costs:
    seconds, memory = output_of([sys.executable, "-Sc", METER, *command]).split()
    return {"seconds": float(seconds), "MiB": float(memory)}
