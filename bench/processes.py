"""What /proc says of the processes that a row started."""

from pathlib import Path


def read(process: int, name: str) -> bytes:
    """Empty once the process has gone."""
    try:
        return Path(f"/proc/{process}/{name}").read_bytes()
    except OSError:
        return b""


def every_process() -> list[int]:
    return [int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdecimal()]


def live_children(parent: int) -> list[int]:
    children = []
    for process in every_process():
        state_and_parent = read(process, "stat").rpartition(b")")[2].split()[:2]
        if state_and_parent[1:] == [b"%d" % parent] and state_and_parent[0] != b"Z":
            children.append(process)
    return children


def inheritors_of(name: str, value: str) -> list[int]:
    assignment = f"{name}={value}".encode()
    return [each for each in every_process() if assignment in read(each, "environ").split(b"\0")]


def resident_mebibytes(process: int) -> float:
    return float(read(process, "status").partition(b"VmRSS:")[2].partition(b"kB")[0] or 0) / 1024
