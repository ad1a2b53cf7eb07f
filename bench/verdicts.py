"""Which differences between runs count. Pure functions over the claims of reports."""

from collections.abc import Mapping, Sequence

from bench.rig import Json

Claims = Mapping[str, Json]


def label(claim: Json) -> str:
    return "flaky" if claim["flaky"] else str(claim["verdict"])


def changed(runs: Sequence[Claims]) -> set[str]:
    """Claims whose verdict differs, other than a measured one's to or from inconclusive."""
    ids = set()
    for id_, first in runs[0].items():
        labels = {label(run[id_]) for run in runs}
        if len(labels - ({"inconclusive"} if first["kind"] == "measured" else set())) > 1:
            ids.add(id_)
    return ids


def with_label(claims: Claims, wanted: str) -> set[str]:
    return {id_ for id_, claim in claims.items() if label(claim) == wanted}


def unexpected(claims: Claims) -> set[str]:
    return {id_ for id_, claim in claims.items() if not claim["expected"]}


def falsified(calm: Claims, busy: Claims) -> set[str]:
    """Claims to which contention did anything but make them inconclusive."""
    undecided = with_label(calm, "inconclusive") | with_label(busy, "inconclusive")
    return (changed([calm, busy]) - undecided) | (unexpected(busy) - unexpected(calm))


def unexplained(calm: Claims, busy: Claims) -> set[str]:
    """Claims that became inconclusive without naming the contention."""
    became = with_label(busy, "inconclusive") - with_label(calm, "inconclusive")
    return {id_ for id_ in became if "contention: " not in busy[id_]["reason"]}


def held_up(claims: Claims) -> set[str]:
    """Claims that other work left undecided, in whole or in part."""
    return {
        id_
        for id_, claim in claims.items()
        if any("contention: " in each["reason"] for each in [claim, *claim["variants"]])
    }


def victims(claims: Claims) -> set[str]:
    """Claims whose own worker was killed under them."""
    return {
        id_
        for id_, claim in claims.items()
        if any("ended with SIGKILL" in each["reason"] for each in [claim, *claim["attempts"]])
    }
