"""Every command and public function, on a small and a large generated input.

    python -m experiments.timings

Commands are whole processes. Functions are timed in one process after a first call, so add the
start-up that the commands show.
"""

import os
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import wtgpp
from experiments.measuring import run_python, save, table
from experiments.scale import write_families


class Size(NamedTuple):
    objects: int  # in families
    tied: int  # objects whose optima are listed
    points: int
    requests: int


SIZES = Size(30, 12, 30, 200), Size(100_000, 300, 3_000, 1_000_000)
COMMANDS = (
    "--help",
    "solve pairs.tsv -t 50 -o clusters.tsv",
    "solve pairs.tsv -t 50 --method heuristic",
    "solve pairs.tsv -t 50 --certificate proof.json",
    "verify pairs.tsv proof.json",
    "solve pairs.tsv -t 50 --plot table.png",
    "explain pairs.tsv -t 50 {a} {b}",
    "histogram pairs.tsv",
    "sweep pairs.tsv --thresholds 30:50:5",
    "hierarchy pairs.tsv --thresholds 30:50:5 --direction top-down",
    "hierarchy pairs.tsv --thresholds 30:50:5 --direction bottom-up",
    "lemmas pairs.tsv --thresholds 50,40",
    "compare pairs.tsv -t 50 --methods greedy,pivot --no-cache",
    "optima tied.tsv -t 50",
    "medoids distances.csv -k 5",
    "centres features.csv -k 5",
    "usage visits.csv",
    "generate planted --objects {objects} --clusters {families} --strays 1",
)
CALLS = (
    "read('pairs.tsv')",
    "read_gold('clusters.tsv')",
    "read_known('known.tsv')",
    "read_table('features.csv')",
    "read_distances('distances.csv')",
    "read_visits('visits.csv')",
    "as_similarities(frame)",
    "as_similarities(square)",
    "solve(pairs, 50)",
    "write(result, 'result.json')",
    "write(result, 'result.graphml', similarities=pairs)",
    "load('result.json')",
    "to_frame(result)",
    "edits(result, pairs)",
    "verify(pairs, 'proof.json')",
    "explain(pairs, 50, a, b, result=result)",
    "overlap(pairs, result, 50)",
    "f_measure(result, gold)",
    "corrected_rand(result, gold)",
    "sweep(pairs, '30:50:5')",
    "top_down(pairs, '30:50:5')",
    "bottom_up(pairs, '30:50:5')",
    "check_lemmas(pairs, [50, 40])",
    "compare(pairs, 50, methods=['greedy', 'pivot'], cache=False)",
    "all_optima(tied, 50)",
    "medoids(square, 5)",
    "centres(points, 5)",
    "planted_partition(objects, objects // 10, strays=1)",
    "uniform_random(len(points))",
    "torn_object(len(points), 3)",
    "plot_table(result, pairs)",
    "plot_graph(result, pairs)",
    "plot_histogram(pairs)",
    "plot_levels(levels)",
    "plot_dendrogram(levels)",
    "performance_profile(comparison)",
)


def write_inputs(size: Size) -> dict[str, Any]:
    """Fill the current folder, and return the same inputs as objects."""
    import polars as pl

    rng = np.random.default_rng(1)
    write_families(Path("pairs.tsv"), size.objects)
    write_families(Path("tied.tsv"), size.tied)
    points = rng.normal(size=(size.points, 8)) + 3 * rng.integers(0, 3, (size.points, 1))
    square = np.array([np.linalg.norm(points - point, axis=1) for point in points]).round(4)
    np.savetxt("features.csv", points, "%.4f", ",")
    np.savetxt("distances.csv", square, "%.4f", ",")
    visit, page = rng.integers(size.requests // 8, size=size.requests), rng.zipf(1.5, size.requests)
    pl.DataFrame({"visit": visit, "page": page % (size.points // 3)}).write_csv("visits.csv")
    pairs = wtgpp.read("pairs.tsv")
    result = wtgpp.solve(pairs, 50)
    Path("known.tsv").write_text("".join(f"{name}\t0\n" for name in pairs.ids))
    return {
        "objects": size.objects,
        "families": size.objects // 10,
        "pairs": pairs,
        "frame": pl.read_csv("pairs.tsv", separator="\t", has_header=False),
        "tied": wtgpp.read("tied.tsv"),
        "points": points,
        "square": square,
        "result": result,
        "gold": dict(zip(result.ids, result.labels.tolist(), strict=True)),
        "levels": wtgpp.top_down(pairs, [40, 50]),
        "comparison": wtgpp.compare(pairs, 50, methods=["greedy", "pivot"], cache=False),
        "a": result.clusters[0][0],
        "b": result.clusters[0][1],
    }


def measure(size: Size) -> tuple[list[float], list[float]]:
    inputs, tries = write_inputs(size), 2 if size is SIZES[0] else 1
    commands, calls = [], []
    for command in COMMANDS:
        arguments = command.format(**inputs).split()
        commands.append(min(run_python("-m", "wtgpp", *arguments).wall for _ in range(tries)))
        print(command, f"{commands[-1]:.2f}", flush=True)
    for call in CALLS:
        for _ in range(tries):
            began = time.perf_counter()
            eval(f"wtgpp.{call}", {"wtgpp": wtgpp, **inputs})
        calls.append(time.perf_counter() - began)
        print(call, f"{calls[-1]:.3f}", flush=True)
    return commands, calls


def main() -> None:
    os.environ["PYTHONPATH"] = str(Path(wtgpp.__file__).resolve().parent.parent)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        small, large = map(measure, SIZES)
    lines = []
    for title, names, digits, *times in zip(
        ("Command", "Function"), (COMMANDS, CALLS), (2, 3), small, large, strict=True
    ):
        rows = zip(names, *times, strict=True)
        figures = [[f"`{name}`", f"{a:.{digits}f}", f"{b:.2f}"] for name, a, b in rows]
        lines += [*table([title, "Small s", "Large s"], figures), ""]
    save("timings", lines[:-1])


if __name__ == "__main__":
    main()
