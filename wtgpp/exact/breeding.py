"""The best heuristic as a task beside a long search: a better partition prunes more."""

from wtgpp.exact.dive import Component
from wtgpp.heuristics.dense import Evolution
from wtgpp.model.arrays import Ints
from wtgpp.model.limits import Stop

VISITS_PER_TURN = 4_000_000  # of nodes by the annealer: about as long as a dive


class Breeding:
    def __init__(self, component: Component, labels: Ints, cost: float) -> None:
        self.component, self.labels, self.cost = component, labels, cost
        self.is_over = False
        self._evolution: Evolution | None = None

    def run(self, stop: Stop) -> None:
        weights = self.component.weights
        evolution = self._evolution or Evolution(weights, self.labels, self.component.seed)
        if self.cost < evolution.best.cost:
            evolution.offer(weights, self.labels)
        evolution.breed(weights, VISITS_PER_TURN / len(weights), stop, thorough=True)
        self._evolution, self.is_over = evolution, evolution.finished(thorough=True)
        self.cost, self.labels = evolution.best
