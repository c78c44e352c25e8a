"""Lechevallier's comparison of web usage measures, on Wikispeedia: the slides' data is not public.

A game is a visit, an article is a page, and the articles' subjects are the expert partition. The
slides' formulas and linkage are not legible, so the measures have their standard definitions, the
linkage is average, and the Rand index is corrected for chance.

    python -m experiments.wikispeedia DATA_FOLDER [--quick]
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wtgpp
from wtgpp.prototypes.choices import MEASURES

RESULTS = Path(__file__).parent / "results"
KS = range(2, 15)
METHODS = ("dynamic", "hierarchical", "transitivity")


class Score(NamedTuple):
    measure: str
    method: str
    k: int
    corrected_rand: float
    threshold: float | None = None


def subjects(data: Path) -> dict[str, str]:
    """The subject of each article that has just one."""
    found = defaultdict(set)
    for line in (data / "wikispeedia" / "categories.tsv").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            article, category = line.split("\t")
            found[article].add(category.split(".")[1])
    return {article: min(names) for article, names in found.items() if len(names) == 1}


def run(data: Path, quick: bool = False) -> list[Score]:
    """Scores on the articles that occur in 50 games or more; in 100 or more if `quick`."""
    gold = subjects(data)
    visits = wtgpp.read_visits(data / "wikispeedia" / "paths_unfinished.tsv", columns=[4])
    visits = visits.frequent(100 if quick else 50)
    visits = visits.only(page for page in visits.pages if page in gold)
    scores = []
    for measure in MEASURES:
        table = visits.dissimilarities(measure)
        for method in METHODS[:2]:
            for k in KS:
                result = wtgpp.medoids(table, k, method=method, restarts=5 if quick else 30)
                scores.append(Score(measure, method, k, wtgpp.corrected_rand(result, gold)))
        scores += transitivity(visits, measure, gold, steps=12 if quick else 60)
    return scores


def transitivity(
    visits: wtgpp.Visits, measure: str, gold: dict[str, str], steps: int
) -> list[Score]:
    """K follows from the threshold. Each K keeps the highest threshold that gave it.

    So few clusters need thresholds below the mean similarity, where no proof is in reach.
    """
    similarities = visits.similarities(measure)
    mean = similarities.values.sum() / (len(similarities.values) + similarities.unlisted_count)
    by_k = {}
    for threshold in (mean * np.geomspace(0.1, 1.5, steps)).round(8).tolist():
        result = wtgpp.solve(similarities, threshold, method="heuristic")
        k, rand = len(result.clusters), wtgpp.corrected_rand(result, gold)
        by_k[k] = Score(measure, "transitivity", k, rand, threshold)
    return [by_k[k] for k in KS if k in by_k]


def draw(scores: list[Score], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = figure.subplots(1, len(METHODS), sharex=True, sharey=True)
    for panel, method in zip(panels, METHODS, strict=True):
        for measure, marker in zip(MEASURES, "os^", strict=True):
            points = [s[2:4] for s in scores if (s.measure, s.method) == (measure, method)]
            panel.plot(*zip(*points, strict=True), marker=marker, markersize=4, label=measure)
        panel.set(title=f"{method.capitalize()} clustering", xlabel="clusters, K", xticks=KS[::2])
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("corrected Rand against the subjects")
    panels[0].legend()
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main(data: Path, quick: bool = False, results: Path = RESULTS) -> None:
    scores = run(data, quick)
    with (results / "wikispeedia.csv").open("w", newline="") as stream:
        rounded = (s._replace(corrected_rand=round(s.corrected_rand, 4)) for s in scores)
        csv.writer(stream, lineterminator="\n").writerows([Score._fields, *rounded])
    draw(scores, results / "wikispeedia.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--quick" in sys.argv)
