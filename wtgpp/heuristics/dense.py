"""The search for dense instances: a small population, bred by recombination and annealing."""

import math
from typing import NamedTuple

import numpy as np

from wtgpp.heuristics.dense_annealing import Annealer
from wtgpp.heuristics.descent import descend
from wtgpp.heuristics.rng import exponentials, seeded, uniform
from wtgpp.jit import fast_kernel
from wtgpp.model.arrays import Floats, Ints
from wtgpp.model.limits import Stop

SWEEPS_PER_EFFORT = 2000
OVERHEAD = 60  # what a trial costs besides its annealing, in sweeps
FOUNDERS = 6  # of the first population; each later one has one more
NICHE = 0.1  # partitions that differ in at most this share of the nodes compete for one place
PATIENCE = 8  # a population ends after this many idle trials for each member
FOUNDING_RATES = ((0.1, 0.005), (0.3, 0.02), (0.3, 0.01))
BREEDING_RATES = ((0.05, 0.003), (0.15, 0.01), (0.15, 0.01), (0.2, 0.02))
COARSE_RATES = (0.4, 0.03)


class Member(NamedTuple):
    cost: float
    labels: Ints


def improve(weights: Floats, labels: Ints, effort: float, seed: int, stop: Stop) -> Ints:
    """A partition no worse than `labels`, for a table such as `descend` takes.

    Time grows linearly with `effort`, until many restarts have ended at the same cost.
    """
    evolution = Evolution(weights, labels, seed)
    evolution.breed(weights, effort * SWEEPS_PER_EFFORT, stop, thorough=True)
    return evolution.best.labels


class Evolution:
    """Populations, one after another. It keeps no table, so thousands can wait their turn."""

    def __init__(self, weights: Floats, labels: Ints, seed: int) -> None:
        self._seed, self._rng = seed, seeded(seed)
        labels = labels.astype(np.int32)
        self.best = Member(descend(weights, labels, self._rng), labels)
        self._untied: Member | None = None
        self._members = [self.best]  # cheapest first
        self._sweeps = 0  # so far
        self._populations = 0  # that have ended
        self._agreeing = 0  # those of them that ended at the best cost
        self._trials = self._idle = 0  # in this population; since its best member last changed

    def finished(self, thorough: bool) -> bool:
        if self.best.cost == 0:
            return True
        if thorough:
            return self._agreeing >= 6 + len(self.best.labels) // 8
        return self._agreeing >= 2 or self._populations >= 4

    def breed(self, weights: Floats, sweeps: float, stop: Stop, thorough: bool) -> None:
        """Go on for about this many sweeps of annealing."""
        if stop.reached() or self.finished(thorough):
            return
        n, goal = len(weights), self._sweeps + sweeps
        noise = exponentials(n, self._seed)
        annealer = Annealer(weights, noise, self._rng)
        while self._sweeps < goal and not self.finished(thorough) and not stop.reached():
            # Runs start short, for an early answer, and lengthen with the work done.
            length = min(30 + self._sweeps // 8, 30 + int(n * math.sqrt(1 + self._populations)))
            if self._trials < FOUNDERS + self._populations:
                labels = (np.argsort(noise[self._below(n) :][:n]) % 5).astype(np.int32)
                rates = FOUNDING_RATES[self._trials % len(FOUNDING_RATES)]
            else:
                labels = self._recombined(weights, noise, stop)
                rates = BREEDING_RATES[self._below(len(BREEDING_RATES))]
                length = length * 2 // 3
            annealer.anneal(labels, length, rates, stop.flag)
            if stop.reached():
                return
            self._sweeps += length + OVERHEAD
            self._admit(Member(descend(weights, labels, self._rng), labels))

    def untie(self, weights: Floats) -> None:
        """Split the best partition's clusters where only ties hold them together."""
        while self.best is not self._untied:
            self._untied, pieces = self.best, _linked(weights, self.best.labels)
            if pieces.max() > self.best.labels.max():
                self.best = Member(descend(weights, pieces, self._rng), pieces)

    def _recombined(self, weights: Floats, noise: Floats, stop: Stop) -> Ints:
        n, count = len(weights), len(self._members)
        first = self._below(count)
        second = (first + 1 + self._below(count - 1)) % count
        mother, father = self._members[first].labels, self._members[second].labels
        if self._below(2):
            # Graft one cluster of the father, or split off a random part if there is no other.
            grafted = father == father[self._below(n)]
            if count == 1:
                grafted &= weights[self._below(n)] <= 0
            return np.where(grafted, min(mother.max() + 1, n - 1), mother).astype(np.int32)
        # Anneal the pieces that both parents keep together, as if they were nodes.
        _, leaders, pieces = np.unique(mother * np.int64(n) + father, True, True)
        coarse = mother[leaders]  # every cluster has a piece, so the labels stay below their count
        table = _contracted(weights, pieces, len(leaders))
        Annealer(table, noise, self._rng).anneal(coarse, 50, COARSE_RATES, stop.flag)
        return coarse[pieces]

    def _admit(self, child: Member) -> None:
        """Give the child a place unless a relative is as good, and restart a stale population."""
        self._trials += 1
        self._idle += 1
        if child.cost < self.best.cost:
            self.best, self._agreeing = child, 0
        reach = NICHE * len(child.labels)
        others = []
        for member in self._members:
            if _distance(member.labels, child.labels) > reach:
                others.append(member)
            elif member.cost < child.cost:
                break
        else:
            if not self._members or child.cost < self._members[0].cost:
                self._idle = 0
            ranked = sorted([child, *others], key=lambda member: member.cost)
            self._members = ranked[: FOUNDERS + self._populations]
        founded = self._trials >= FOUNDERS + self._populations
        if founded and self._idle >= PATIENCE * len(self._members) + self._populations:
            self._agreeing += self._members[0].cost <= self.best.cost * (1 + 1e-12)
            self._populations += 1
            self._members, self._trials = [], 0

    def _below(self, count: int) -> int:
        return int(uniform(self._rng) * count)


@fast_kernel
def _linked(weights: Floats, labels: Ints) -> Ints:
    """The components of the positive pairs inside the clusters."""
    n = len(labels)
    pieces, stack, count = np.zeros(n, np.int32), np.empty(n, np.int32), 0
    reached = np.zeros(n, np.bool_)
    for first in range(n):
        stack[0], height = first, 1 - reached[first]
        count += height
        reached[first] = True
        while height:
            height -= 1
            u = stack[height]
            pieces[u] = count - 1
            for v in range(n):
                if labels[v] == labels[u] and not reached[v] and weights[u, v] > 0:
                    reached[v], stack[height] = True, v
                    height += 1
    return pieces


@fast_kernel
def _contracted(weights: Floats, pieces: Ints, count: int) -> Floats:
    table = np.zeros((count, count))
    sums = np.zeros((count, len(pieces)))
    for node in range(len(pieces)):
        piece = pieces[node]
        for other in range(len(pieces)):
            sums[piece, other] += weights[node, other]
    for piece in range(count):
        for other in range(len(pieces)):
            table[piece, pieces[other]] += sums[piece, other]
        table[piece, piece] = 0.0
    return table


@fast_kernel
def _distance(one: Ints, other: Ints) -> int:
    """About how many nodes must move to turn one partition into the other."""
    n, distance = len(one), 0
    for _ in range(2):
        # A majority vote matches each cluster with one of the other side.
        match, lead, strays = np.zeros(n, np.int32), np.zeros(n, np.int32), 0
        for node in range(n):
            if not lead[one[node]]:
                match[one[node]] = other[node]
            lead[one[node]] += 1 if match[one[node]] == other[node] else -1
        for node in range(n):
            strays += match[one[node]] != other[node]
        one, other, distance = other, one, max(distance, strays)
    return distance
