"""How far FORCE, the thesis's heuristic, stays above the optimum."""

from collections.abc import Iterable
from statistics import mean

import wtgpp
from experiments import datasets
from experiments.measuring import instances, table
from experiments.reproduce.report import EXACT, Finding, Run, Section, proven
from experiments.reproduce.sfld import THRESHOLDS

TOLERANCE = 1e-6


def on_generated_instances(run: Run) -> Section:
    seeds = range(3 if run.quick else 100)
    gaps = {
        f"40 objects in 4 groups, noise {noise}": [
            _gap(wtgpp.planted_partition(40, 4, noise, seed=seed)) for seed in seeds
        ]
        for noise in (0.2, 0.4, 0.6)
    }
    gaps["15 objects, uniform"] = [_gap(wtgpp.uniform_random(15, seed=seed)) for seed in seeds]
    text = "Our FORCE is the layout and its cuts alone, without TransClust's later steps.\n"
    return _section("generated instances", "None at hand", gaps, text)


def on_real_data(run: Run) -> Section:
    similarities, step = datasets.sfld()[0], 10 if run.quick else 1
    gaps = {"SFLD, 5 to 150": [_gap(similarities, t) for t in THRESHOLDS[::step]]}
    for name in ("weighted", "pace-exact"):
        cases = list(instances(datasets.fetch(name) / name))[::step]
        gaps[name] = [
            _gap(wtgpp.read(path), optimum=float(row["best_cost"]))
            for row, path in cases
            if row["proven"] == "yes"
        ]
    text = "The two benchmark sets count where their references have a proven optimum.\n"
    reference = "Optimal on 66 of 79 weighted instances, at worst 27% above (TransClust)"
    return _section("real and benchmark data", reference, gaps, text)


def _gap(
    similarities: wtgpp.Similarities, threshold: float | None = None, optimum: float | None = None
) -> float:
    """As a share of the optimum."""
    if optimum is None:
        proven([result := wtgpp.solve(similarities, threshold, **EXACT)])
        optimum = result.cost
    excess = wtgpp.solve(similarities, threshold, method="force", threads=1).cost - optimum
    return excess / optimum if abs(excess) > TOLERANCE else 0


def _summary(gaps: Iterable[float]) -> list[str]:
    gaps = list(gaps)
    return [f"{gaps.count(0)} of {len(gaps)}", f"{mean(gaps):.1%}", f"{max(gaps):.1%}"]


def _section(subject: str, reference: str, gaps: dict[str, list[float]], text: str) -> Section:
    everything = [gap for group in gaps.values() for gap in group]
    outcome = "misses optima" if any(everything) else "finds every optimum"
    finding = Finding(
        f"FORCE's gap on {subject}",
        reference,
        "Optimal on {}; {} above on average, {} at worst".format(*_summary(everything)),
        "Our FORCE, without TransClust's later steps, " + outcome,
    )
    rows = [[name, *_summary(group)] for name, group in gaps.items()]
    return Section([finding], [text, *table(["Instances", "Optimal", "Mean gap", "Worst"], rows)])
