"""Many small components in one kernel call. Where all descents end alike, no search is needed."""

from itertools import pairwise

import numpy as np

from wtgpp.heuristics.descent import descend
from wtgpp.heuristics.rng import seeded, uniform
from wtgpp.heuristics.tables import Packed, linked, packed, part_table
from wtgpp.jit import kernel
from wtgpp.model.arrays import Bools, Floats, Ints
from wtgpp.model.instance import Parts
from wtgpp.model.limits import Stop
from wtgpp.parallel import run_all

LARGEST = 200  # nodes
DESCENTS, MORE = 8, 150  # a part of n nodes gets MORE / n further ones, which cost little
PARTS_PER_CALL = 200


def settle_easy(parts: Parts, labels: Ints, stop: Stop, seed: int, threads: int) -> Bools:
    """Mark the easy parts, and improve their `labels`, which lie below the size of each part."""
    easy = np.zeros(len(parts), bool)
    barriers = 2 * np.add.reduceat(np.maximum(parts.weights, 0), parts.pair_start[:-1])

    def work(span: tuple[int, int], stop: Stop) -> None:
        _descend_all(packed(parts), *span, barriers, labels, easy, seeded(seed), stop.flag)

    edges = [*range(int((parts.counts > LARGEST).sum()), len(parts), PARTS_PER_CALL), len(parts)]
    run_all(work, list(pairwise(edges)), stop, threads)
    return easy


@kernel
def _descend_all(
    parts: Packed,
    begin: int,
    end: int,
    barriers: Floats,
    labels: Ints,
    easy: Bools,
    rng: Ints,
    flag: Ints,
) -> None:
    """The first descent starts from `labels`, the others from 1, 2, 3, ... random clusters."""
    for part in range(begin, end):
        if flag[0]:
            return
        weights = part_table(parts, part, barriers[part])
        given = labels[parts[0][part] : parts[0][part + 1]]
        n, found = len(given), given.copy()
        descend(weights, found, rng)
        trial, alike = linked(weights, found), True  # it differs if a tie joins clusters
        last = DESCENTS + MORE // n
        for turn in range(last + 1):
            for node in range(n):
                alike &= trial[node] == found[node]
                trial[node] = int(uniform(rng) * (1 + turn % n))
            if not alike or turn == last:
                break
            descend(weights, trial, rng)
        easy[part] = alike
        for node in range(n):
            given[node] = found[node]
