"""The merge of a large fleet, made of copies of the committed report. Needs no GPU."""

import re
import shutil

from bench.meter import costs_of
from bench.rig import ROOT, Figure, Rig

NODES = 1000


def merged(rig: Rig) -> list[Figure]:
    report = min(ROOT.glob("reports/sm_*/*/report.json")).read_bytes()
    head, claims, rest = report.partition(b'"claims"')
    folder = rig.folder / "fleet"
    try:
        for node in range(NODES):
            own = re.sub(rb'("(host|gpu_uuid)": ")[^"]*', rb"\1GPU-%d" % node, head)
            (folder / str(node)).mkdir(parents=True)
            (folder / str(node) / "report.json").write_bytes(own + claims + rest)
        costs = costs_of([rig.program, "fleet", "merge", folder])
    finally:
        shutil.rmtree(folder)
    megabytes = costs["MiB"] * 2**20 / 1e6
    return [
        Figure(
            f"`fleet merge` of {NODES:,} reports of {len(report) / 1e6:.0f} MB",
            "30 s and 300 MB",
            f"{costs['seconds']:.1f} s and {megabytes:.0f} MB",
            costs["seconds"] <= 30 and megabytes <= 300,
        )
    ]
