"""Time and memory to read a long list of pairs and write a partition, at two sizes.

Run as `python -m experiments.reading DATA_FOLDER [OBJECTS ...]`; the files are generated.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import wtgpp

LINES_PER_OBJECT = 15
FAMILY = 100


def generate(path: Path, count: int) -> None:
    """Shuffled lines, with ids that say nothing about the families."""
    import polars as pl

    rng = np.random.default_rng(0)
    names = pl.Series([f"P{number:07d}" for number in rng.permutation(count)])
    rows = rng.permutation(count * LINES_PER_OBJECT)
    with path.open("wb") as stream:
        for part in np.array_split(rows, 20):
            first, step = np.divmod(part, LINES_PER_OBJECT)
            second = first - first % FAMILY + (first + 1 + step) % FAMILY
            values = rng.uniform(0, 100, len(part)).round(3)
            frame = pl.DataFrame({"a": names[first], "b": names[second], "value": values})
            frame.write_csv(stream, include_header=False, separator="\t")


def measure(path: Path) -> str:
    began, cpu = time.perf_counter(), time.process_time()
    table = wtgpp.read(path)
    read, cpu = time.perf_counter() - began, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    labels, status = np.arange(len(table)) // FAMILY, wtgpp.Status.HEURISTIC
    result = wtgpp.Result(
        ids=table.ids, labels=labels, status=status, method="", threshold=0,
        cost=0, lower_bound=0, seconds=0,
    )  # fmt: skip
    began = time.perf_counter()
    wtgpp.write(result, path.with_name("out.tsv"))
    written = time.perf_counter() - began
    sizes = f"{len(table):,} | {len(table.values):,}"
    return f"| {sizes} | {read:.2f} | {cpu:.2f} | {peak:.2f} | {written:.2f} |"


def main() -> None:
    lines = ["| Objects | Lines | Read, s | Read, CPU s | Peak, GB | Write, s |", "|---" * 6 + "|"]
    fresh = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        for count in map(int, sys.argv[2:] or ["100000", "1000000"]):
            with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
                path = Path(folder, "pairs.tsv")
                pool.submit(generate, path, count).result()
                lines.append(pool.submit(measure, path).result())
    report = "\n".join([*lines, "", f"{os.cpu_count()} cores; load {os.getloadavg()[0]:.1f}.", ""])
    Path(__file__).with_name("results").joinpath("reading.md").write_text(report)
    print(report)


if __name__ == "__main__":
    main()
