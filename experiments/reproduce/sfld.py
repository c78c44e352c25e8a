"""The sweep and both hierarchies on Brown et al.'s amidohydrolases."""

import wtgpp
from experiments import datasets
from experiments.measuring import table
from experiments.reproduce.report import EXACT, Finding, Run, Section, proven, verdict
from wtgpp.plot.canvas import GREEN, RED, new_figure

THRESHOLDS = range(5, 151, 5)
# F-measures from runs of TransClust 1.0 on the same files and thresholds.
TRANSCLUST_BEST = {"sweep": 0.9859, "top-down": 0.9833, "bottom-up": 0.9859}
TRANSCLUST_SWEEP = (
    *(0.8601, 0.8645, 0.8834, 0.9253, 0.9467, 0.9627, 0.9627, 0.9725, 0.9694, 0.9859),
    *(0.9859, 0.9754, 0.9728, 0.9728, 0.9728, 0.9728, 0.9671, 0.9671, 0.9527, 0.9563),
    *(0.9524, 0.9451, 0.9393, 0.9289, 0.9205, 0.9205, 0.9205, 0.9136, 0.9046, 0.9046),
)


def sweep_and_hierarchies(run: Run) -> Section:
    similarities, gold = datasets.sfld()
    sweep = wtgpp.sweep(similarities, THRESHOLDS, gold=gold, hierarchies=False, **EXACT)
    found = {
        "sweep": sweep,
        "top-down": wtgpp.top_down(similarities, THRESHOLDS, gold=gold, **EXACT),
        "bottom-up": wtgpp.bottom_up(similarities, THRESHOLDS, gold=gold, **EXACT),
    }
    findings, figure = [], new_figure(9, 3.2)
    scores, excess = figure.subplots(1, 2)
    scores.plot(
        THRESHOLDS, TRANSCLUST_SWEEP, "ko", fillstyle="none", zorder=3, label="TransClust's sweep"
    )
    for (name, levels), colour in zip(found.items(), ("#BBD9EC", RED, GREEN), strict=True):
        proven(levels)
        best = levels.best
        assert best and best.f_measure
        findings.append(
            Finding(
                f"SFLD, {name}: the best F-measure",
                f"{TRANSCLUST_BEST[name]} (TransClust)",
                f"{best.f_measure:.4f} at t = {best.threshold:g}, {len(best.clusters)} clusters",
                verdict(round(best.f_measure, 4) == TRANSCLUST_BEST[name]),
            )
        )
        curve = [levels.at(t).f_measure for t in THRESHOLDS]
        scores.plot(THRESHOLDS, curve, c=colour, lw=4 if levels is sweep else 1.2, label=name)
        if levels is not sweep:
            extra = [levels.at(t).cost - sweep.at(t).cost for t in THRESHOLDS]
            excess.plot(THRESHOLDS, extra, c=colour, label=name)
    scores.set(xlabel="threshold", ylabel="F-measure")
    excess.set(xlabel="threshold", ylabel="cost above the optimum")
    scores.legend()
    excess.legend()

    rows, differing = [], []
    for t, theirs in zip(THRESHOLDS, TRANSCLUST_SWEEP, strict=True):
        at_t = [levels.at(t) for levels in found.values()]
        cells = [cell for each in at_t for cell in (f"{each.f_measure:.4f}", f"{each.cost:.2f}")]
        rows.append([t, f"{theirs:.4f}", *cells, len(at_t[0].clusters)])
        if (ours := round(wtgpp.f_measure(at_t[0], gold), 4)) != theirs:
            differing.append(f"the optimum scores {'lower' if ours < theirs else 'higher'} at {t}")
    findings.append(
        Finding(
            "SFLD, sweep: the F-measure at each threshold",
            "TransClust's sweep",
            f"Equal at {len(rows) - len(differing)} of {len(rows)}",
            "; ".join(differing).capitalize() or "Reproduced",
        )
    )
    header = [f"{name} {what}" for name in found for what in ("F", "cost")]
    lines = [
        "232 proteins against their families. Every level is proven; a hierarchy's given the level "
        "before. We had no published figure for this set, so the reference is TransClust.\n",
        run.picture(figure, "sfld", "F-measure and cost against the threshold") + "\n",
        *table(["t", "TransClust F", *header, "sweep clusters"], rows),
    ]
    return Section(findings, lines)
