"""Heuristics, by name. Each module is imported on first use, since most of them load numba."""

import numpy as np

from wtgpp.model.arrays import Ints
from wtgpp.model.instance import Instance
from wtgpp.model.limits import Stop
from wtgpp.parallel import run_all

NAMES = ("heuristic",)


def run(
    name: str,
    instance: Instance,
    stop: Stop,
    seed: int = 0,
    threads: int = 1,
    start: Ints | None = None,
) -> Ints:
    """A partition of the nodes that breaks no cannot-link."""
    from wtgpp.heuristics.dense import improve
    from wtgpp.heuristics.graph import graph_of, singletons
    from wtgpp.heuristics.multilevel import settle
    from wtgpp.heuristics.rng import seeded

    def work(finite: Instance, stop: Stop) -> Ints:
        labels = singletons(len(finite)) if start is None else start
        labels = settle(graph_of(finite), labels, seeded(seed), stop.flag)
        return improve(finite.dense(), labels, 2, seed, stop) if len(finite) <= 1000 else labels

    if not len(instance):
        return np.zeros(0, np.int32)
    return run_all(work, [instance.finite()], stop)[0]
