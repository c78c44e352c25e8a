"""A component too large for dense tables: the sparse heuristic, and a bound from small blocks."""

import math
from dataclasses import replace

import numpy as np

from wtgpp.exact.grid import ALLOWED_GAP, Grid
from wtgpp.exact.ledger import Finding, Ledger
from wtgpp.exact.packing import pack_between
from wtgpp.exact.screen import LARGEST_SCREENED, screen
from wtgpp.exact.search import LARGEST_SEARCHED, search_all
from wtgpp.heuristics import run as run_heuristic
from wtgpp.model.arrays import Ints
from wtgpp.model.instance import Instance
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options
from wtgpp.parallel import run_all

HEURISTIC_SHARE = 0.5  # of the time that is left
BLOCK_NODES = 60  # clusters are grouped up to this size
SEARCH_CYCLES = 4
ROUNDING = 1e-9


def partition_oversize(ledger: Ledger, parts: list[int], options: Options, stop: Stop) -> None:
    counts = ledger.parts.counts[parts]
    for part, seconds in zip(
        parts, HEURISTIC_SHARE * stop.remaining * counts / counts.sum(), strict=True
    ):
        instance, share = (
            ledger.parts.instance(part),
            stop.within(seconds if seconds < math.inf else None),
        )
        labels = run_heuristic("heuristic", instance, share, options.seed, options.thread_count)
        labels = instance.linked(labels)
        ledger.record(part, Finding(labels, instance.cost(labels), 0.0, "local search"))


def bound_oversize(ledger: Ledger, part: int, options: Options, stop: Stop) -> None:
    """Where families are joined only by stray edges, this bound is a proof."""
    if stop.reached():
        return
    instance, labels = ledger.parts.instance(part), ledger.best(part)
    blocks = _blocks(instance, labels)
    ((paid, left),) = run_all(
        lambda _, stop: pack_between(instance, labels, blocks, stop.flag), [0], stop
    )
    ledger.record(part, Finding(labels, math.inf, paid * (1 - ROUNDING), "blocks"))
    if stop.reached():
        return

    rest = replace(instance, weights=left)
    inner = Ledger(rest.conflicts(rest.linked(blocks)), Grid(allowed_gap=ALLOWED_GAP / 2), labels)
    screen(inner, inner.open_up_to(LARGEST_SEARCHED), options, stop, None, proving=False)
    screen(inner, inner.open_up_to(LARGEST_SCREENED), options, stop, None, proving=True)
    within_reach = paid + inner.costs.sum() >= ledger.grid.needed(ledger.costs[part])
    searched = inner.open_up_to(LARGEST_SEARCHED)
    if not within_reach:
        searched = [block for block in searched if inner.parts.counts[block] > LARGEST_SCREENED]
    search_all(inner, searched, options, stop, None, SEARCH_CYCLES)
    bound = (paid + inner.lower_bound()) * (1 - ROUNDING)
    ledger.record(part, Finding(labels, math.inf, bound, "blocks"))


def _blocks(instance: Instance, labels: Ints) -> Ints:
    """Group clusters along their heaviest links, and cut up any that no search could take."""
    sizes = np.bincount(labels)
    ends = labels[instance.first], labels[instance.second]
    crossing = (ends[0] != ends[1]) & (instance.weights > 0)
    keys = np.minimum(*ends)[crossing].astype(np.int64) * len(sizes) + np.maximum(*ends)[crossing]
    keys, link = np.unique(keys, return_inverse=True)
    low, high = np.divmod(keys, len(sizes))
    density = np.bincount(link, instance.weights[crossing], len(keys)) / (sizes[low] * sizes[high])
    order = np.argsort(-density, kind="stable")
    leader, total = list(range(len(sizes))), sizes.tolist()

    def find(cluster: int) -> int:
        while leader[cluster] != cluster:
            leader[cluster] = leader[leader[cluster]]
            cluster = leader[cluster]
        return cluster

    for a, b in zip(map(find, low[order].tolist()), map(find, high[order].tolist()), strict=True):
        # A lone node has no edges of its own to pay with, so it may join a larger block.
        limit = LARGEST_SCREENED if min(total[a], total[b]) == 1 else BLOCK_NODES
        if a != b and total[a] + total[b] <= limit:
            leader[b], total[a] = a, total[a] + total[b]
    blocks = np.array([find(cluster) for cluster in range(len(sizes))], np.int32)[labels]
    for cluster in np.flatnonzero(sizes > LARGEST_SEARCHED):
        nodes = np.flatnonzero(labels == cluster)
        blocks[nodes] = blocks.max() + 1 + np.arange(len(nodes)) // LARGEST_SCREENED
    return blocks
