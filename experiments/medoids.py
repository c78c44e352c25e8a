"""The speed and quality of `medoids`: OR-Library's p-median instances, a large table, and msweb.

python -m experiments.medoids DATA_FOLDER [--quick]
"""

import csv
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import TypeVar

import kmedoids
import numpy as np
from scipy.spatial.distance import cdist

import wtgpp
from formulations.p_median import solve_p_median
from wtgpp.prototypes.choices import MEASURES

Output = TypeVar("Output")

RESULT = Path(__file__).parent / "results" / "medoids.md"
LIMIT = 30
HEURISTICS = ("swap", "transfer", "dynamic")
TEXTBOOK_UP_TO = 400  # objects; building and solving larger models takes minutes


def timed(work: Callable[[], Output]) -> tuple[Output, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def pmed(data: Path, quick: bool) -> list[str]:
    lines = [
        "| Instance | n | K | Optimum | Exact | s | Textbook s | Ratio | "
        + " | ".join(f"{method} %" for method in HEURISTICS)
        + " |",
        "|---" * 11 + "|",
    ]
    with (data / "pmed" / "reference.csv").open() as stream:
        references = list(csv.DictReader(stream))
    gaps = []
    for reference in references[: 3 if quick else None]:
        table = wtgpp.read_distances(data / "pmed" / f"{reference['instance']}.txt")
        k, optimum = int(reference["k"]), int(reference["optimum"])
        solve = partial(wtgpp.medoids, table, k, 1, time_limit=LIMIT, threads=1)
        exact, seconds = timed(partial(solve, method="exact"))
        if not exact.lower_bound <= optimum <= exact.cost:
            raise RuntimeError(f"{reference['instance']} contradicts its published optimum")
        comparison = " | "
        if len(table) <= TEXTBOOK_UP_TO:
            textbook, slow = timed(partial(solve_p_median, table.values, k, 1, LIMIT))
            finished = textbook.status == "optimal"
            comparison = f"{slow:.2f} | {slow / seconds:.0f}" if finished else f"over {LIMIT} | "
        gaps.append([100 * (solve(method=method).cost / optimum - 1) for method in HEURISTICS])
        lines.append(
            f"| {reference['instance']} | {len(table)} | {k} | {optimum} | {exact.status} | "
            f"{seconds:.3f} | {comparison} | {' | '.join(f'{gap:.2f}' for gap in gaps[-1])} |"
        )
    means = " | ".join(f"{mean(column):.3f}" for column in zip(*gaps, strict=True))
    return [*lines, f"| mean {'| ' * 8}{means} |"]


def large_table(count: int) -> list[str]:
    points = np.random.default_rng(0).normal(size=(count, 10))
    table = cdist(points, points)
    ours = partial(wtgpp.medoids, table, 10, 1, "dynamic")
    contenders: dict[str, Callable[[int], float]] = {
        "`kmedoids.alternating`": lambda s: kmedoids.alternating(table, 10, random_state=s).loss,
        "`dynamic`, one thread": lambda seed: ours(seed=seed, threads=1).cost,
        "`dynamic`, all cores": lambda seed: ours(seed=seed).cost,
    }
    rounds = [[timed(partial(run, seed)) for run in contenders.values()] for seed in range(7)]
    lines = [f"| {count:,} objects, K = 10, power 1 | Median s | Mean cost |", "|---|---|---|"]
    for name, runs in zip(contenders, zip(*rounds, strict=True), strict=True):
        costs, seconds = zip(*runs, strict=True)
        lines.append(f"| {name} | {median(seconds):.3f} | {mean(costs):.0f} |")
    return lines


def msweb(data: Path) -> list[str]:
    visits, reading = timed(partial(wtgpp.read_visits, data / "msweb" / "anonymous-msweb.data"))
    seconds = timed(lambda: [visits.dissimilarities(measure) for measure in MEASURES])[1]
    return [
        f"msweb, {visits.summary()}: {reading:.2f} s to read, {seconds:.3f} s for three tables."
    ]


def run(data: Path, quick: bool = False) -> str:
    setting = (
        f"Wall seconds inside one process, on {os.cpu_count()} cores with a load of "
        f"{os.getloadavg()[0]:.1f}. Gaps are above the optimum, at power 1 and default restarts."
    )
    sections = [[setting], pmed(data, quick), large_table(2000 if quick else 10_000), msweb(data)]
    return "\n\n".join(map("\n".join, sections)) + "\n"


if __name__ == "__main__":
    report = run(Path(sys.argv[1]), "--quick" in sys.argv)
    RESULT.write_text(report)
    print(report)
