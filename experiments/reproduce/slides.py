"""Lechevallier's comparison of web usage measures."""

from experiments import datasets, wikispeedia
from experiments.measuring import table
from experiments.reproduce.report import Finding, Run, Section
from wtgpp.prototypes.choices import MEASURES


def web_usage(run: Run) -> Section:
    scores = wikispeedia.run(datasets.fetch("wikispeedia"), run.quick)
    wikispeedia.draw(scores, run.folder / "wikispeedia.png")

    def best(method: str, measure: str | None = None) -> str:
        among = (s for s in scores if s.method == method and measure in (s.measure, None))
        top = max(among, key=lambda score: score.corrected_rand)
        return f"{top.corrected_rand:.2f} at K = {top.k}"

    finding = Finding(
        "The slides: corrected Rand against an expert's partition",
        "On a site whose data is not public",
        "; ".join(f"{method} {best(method)}" for method in wikispeedia.METHODS),
        "Data not to be had; rerun on Wikispeedia",
    )
    rows = [[method, *(best(method, each) for each in MEASURES)] for method in wikispeedia.METHODS]
    lines = [
        "Wikispeedia's games stand in for the visits, and its articles' subjects for the expert. "
        "The slides' formulas and linkage are not legible, so these are the standard measures and "
        "average linkage. The partitions are heuristic.\n",
        "![Corrected Rand against K](wikispeedia.png)\n",
        *table(["Best corrected Rand", *MEASURES], rows),
    ]
    return Section([finding], lines)
