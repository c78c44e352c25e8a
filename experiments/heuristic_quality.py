"""How close `method="heuristic"` comes to the best known costs, on one thread.

python -m experiments.heuristic_quality DATA_FOLDER [--only small|random|records|large|classical]
"""

import argparse
import resource
import statistics
from collections.abc import Iterator
from pathlib import Path

import wtgpp
from experiments.measuring import instances, save
from wtgpp.heuristics import NAMES

RECORDS = {"rand300-100": 0.12, "rand500-100": 0.35}  # half the seconds that MDMCP was seen to need
RECORD_SEEDS = 30


def solved(table: wtgpp.Similarities, time_limit: float | None, seed: int = 0) -> wtgpp.Result:
    return wtgpp.solve(table, method="heuristic", time_limit=time_limit, threads=1, seed=seed)


def warm_up() -> None:
    for table in wtgpp.uniform_random(50), wtgpp.planted_partition(2000, 200, strays=5):
        solved(table, 0.3)


def small(data: Path) -> Iterator[str]:
    yield "| set | limit | at the best known cost | missed | median s | most s |"
    yield "|---|---|---|---|---|---|"
    for name in "pace-exact", "weighted":
        tables = [(row, wtgpp.read(path)) for row, path in instances(data / name)]
        for limit in 0.9, None:
            results = [(row, solved(table, limit)) for row, table in tables]
            missed = [row["instance"] for row, x in results if x.cost > float(row["best_cost"])]
            seconds = [result.seconds for _, result in results]
            yield (
                f"| {name} | {limit} | {len(results) - len(missed)} of {len(results)} "
                f"| {' '.join(missed)} | {statistics.median(seconds):.3f} | {max(seconds):.2f} |"
            )


def random(data: Path) -> Iterator[str]:
    yield "| instance | objects | short of best_value, 5 s | s | without a limit | s |"
    yield "|---|---|---|---|---|---|"
    for row, path in instances(data / "cplib"):
        if row["family"] == "Random":
            table, cells = wtgpp.read(path), []
            for result in solved(table, 5), solved(table, None):
                short = (result.cost - float(row["best_cost"])) / float(row["best_value"])
                cells.append(f"{short:.3%} | {result.seconds:.2f}")
            yield f"| {row['instance']} | {row['n']} | {' | '.join(cells)} |"


def records(data: Path) -> Iterator[str]:
    yield "| instance | limit | seeds at best_value | median shortfall |"
    yield "|---|---|---|---|"
    for row, path in instances(data / "cplib"):
        if limit := RECORDS.get(row["instance"]):
            table, best = wtgpp.read(path), float(row["best_cost"])
            over = [solved(table, limit, seed).cost - best for seed in range(RECORD_SEEDS)]
            short = statistics.median(over) / float(row["best_value"])
            hits = sum(excess <= 0 for excess in over)
            yield f"| {row['instance']} | {limit} | {hits} of {RECORD_SEEDS} | {short:.3%} |"


def large(data: Path) -> Iterator[str]:
    yield "| instance | objects | KaPoCE | its s | ours, in half that | without a limit | s |"
    yield "|---|---|---|---|---|---|---|"
    for row, path in instances(data / "pace-heuristic"):
        table, theirs = wtgpp.read(path), float(row["kapoce_cost"])
        half, free = solved(table, float(row["kapoce_limit_s"]) / 2), solved(table, None)
        yield (
            f"| {row['instance']} | {row['n']} | {theirs:.0f} | {row['kapoce_limit_s']} "
            f"| {half.cost - theirs:+.0f} | {free.cost - theirs:+.0f} | {free.seconds:.1f} |"
        )
    yield f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB."


def classical(data: Path) -> Iterator[str]:
    """Over the instances of pace-exact and weighted whose optimum is published and above 0."""
    rows = [entry for name in ("pace-exact", "weighted") for entry in instances(data / name)]
    known = [
        (float(row["best_cost"]), wtgpp.read(path))
        for row, path in rows
        if row["proven"] == "yes" and float(row["best_cost"])
    ]
    yield f"| method | optimal, of {len(known)} | mean gap | worst gap | total s |"
    yield "|---|---|---|---|---|"
    for method in NAMES:
        wtgpp.solve(wtgpp.uniform_random(20), method=method)
        results = [(best, wtgpp.solve(table, method=method, threads=1)) for best, table in known]
        gaps = [result.cost / best - 1 for best, result in results]
        yield (
            f"| {method} | {gaps.count(0)} | {statistics.fmean(gaps):.2%} | {max(gaps):.1%} "
            f"| {sum(result.seconds for _, result in results):.2f} |"
        )


def main() -> None:
    tables = {table.__name__: table for table in (large, small, random, records, classical)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=tables, action="append")
    arguments = parser.parse_args()
    warm_up()
    for name in arguments.only or tables:
        save(f"heuristic_quality_{name}", tables[name](arguments.data))


if __name__ == "__main__":
    main()
