"""What the benchmark scripts share: instances with their references, timers and tables."""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

RESULTS = Path(__file__).parent / "results"


def instances(folder: Path) -> Iterator[tuple[dict[str, str], Path]]:
    """Each row of the folder's `reference.csv` whose instance is there, with its file."""
    files = {path.stem: path for path in folder.rglob("*") if path.is_file()}
    with (folder / "reference.csv").open() as stream:
        for row in csv.DictReader(stream):
            if row["instance"] in files:
                yield row, files[row["instance"]]


class Process(NamedTuple):
    wall: float
    cpu: float
    gigabytes: float
    output: str


def run_python(*arguments: object) -> Process:
    """Time a fresh interpreter from start to exit."""
    began = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    cpu = usage.ru_utime + usage.ru_stime
    return Process(time.perf_counter() - began, cpu, usage.ru_maxrss / 2**20, output)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [header, ["---"] * len(header), *rows]
    return ["| " + " | ".join(map(str, line)) + " |" for line in lines]


def save(name: str, lines: Iterable[str]) -> None:
    """Print a result, and keep it as the latest."""
    machine = f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}."
    text = "\n".join([*lines, "", machine, ""])
    (RESULTS / f"{name}.md").write_text(text)
    print(text)
