"""The thesis's two small examples of optima that do not nest."""

from fractions import Fraction
from math import isclose

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

import wtgpp
from experiments.reproduce.report import EXACT, Finding, Run, Section, proven, verdict
from wtgpp.plot.canvas import BLUE, GREEN, GREY, RED, new_figure

PHASES = {"W": "#BBD9EC", "U": "#F3C9A8", "all": GREEN, "tie": GREY}
LEGEND = ("x joins W", "x joins U", "one cluster", "a tie")
SIZES_OF_W = (1, 2, 4)
FIGURE_3_3 = {"uv": 10, "ux": 8, "vx": 8, "wx": 10, "uw": 0, "vw": 0}
PLACES = {"u": (0, 1), "v": (0, -1), "x": (1.5, 0), "w": (3, 0)}


def homes_of_x(u: int, w: int, t: Fraction) -> set[str]:
    """Those of the three candidate partitions that cost what the proven optimum does."""
    optimum = wtgpp.solve(wtgpp.torn_object(u, w), float(t), **EXACT)
    proven([optimum])
    to_u, to_w = u * (Fraction(1, 2) - t), w * (1 - t)
    leave_u, join_u = max(to_u, Fraction(0)), max(-to_u, Fraction(0))
    costs = {"W": leave_u, "U": join_u + to_w, "all": join_u + t * u * w}
    return {home for home, cost in costs.items() if isclose(cost, optimum.cost, abs_tol=1e-9)}


def example_3_8(run: Run) -> Section:
    sizes, steps = (range(1, 14), 20) if run.quick else (range(1, 31), 100)
    thresholds = [Fraction(step, steps) for step in range(1, steps * 11 // 20 + 1)]
    homes = {(u, w, t): homes_of_x(u, w, t) for w in SIZES_OF_W for u in sizes for t in thresholds}
    agreeing = sum(
        ("U" if w * (1 - t) <= u * (Fraction(1, 2) - t) else "W") in found
        for (u, w, t), found in homes.items()
    )
    if not all(homes.values()):
        raise RuntimeError("an optimum is none of the three candidates")

    figure = new_figure(10, 3.6)
    curve = np.linspace(0, 0.49, 100)
    for panel, w in zip(figure.subplots(1, len(SIZES_OF_W), sharey=True), SIZES_OF_W, strict=True):
        cells = [[_phase(homes[u, w, t]) for t in thresholds] for u in sizes]
        colours = ListedColormap(list(PHASES.values()))
        panel.pcolormesh(np.array(thresholds, float), sizes, cells, cmap=colours, vmin=0, vmax=3)
        (line,) = panel.plot(curve, w * (1 - curve) / (0.5 - curve), "k", linewidth=1)
        panel.set(title=f"|W| = {w}", xlabel="threshold", ylim=(0.5, sizes[-1] + 0.5))
    figure.axes[0].set_ylabel("|U|")
    handles = [*(Patch(color=colour) for colour in PHASES.values()), line]
    figure.legend(handles, [*LEGEND, "the thesis's boundary"], loc="outside lower center", ncols=5)

    switches = [min(u for u in sizes if "U" in homes[u, w, Fraction(1, 4)]) for w in SIZES_OF_W]
    findings = [
        Finding(
            "Example 3.8: the size of U from which x joins it, at t = 0.25",
            "3 times the size of W",
            ", ".join(f"{u} for {w}" for u, w in zip(switches, SIZES_OF_W, strict=True)),
            verdict(switches == [3 * w for w in SIZES_OF_W]),
        ),
        Finding(
            "Example 3.8: its inequality, at any threshold",
            "x joins U or W",
            f"Optimal in {agreeing:,} of {len(homes):,} cases",
            "Reproduced" + ", except where one cluster costs less" * (agreeing < len(homes)),
        ),
    ]
    text = (
        "Similarity is 1 inside U and inside W, and 0 between them; x has 0.5 to U and 1 to W. "
        "Each cell is a proven optimum. The thesis has x join U above the curve.\n"
    )
    return Section(findings, [text, run.picture(figure, "example_3_8", "Where x goes")])


def _phase(homes: set[str]) -> int:
    return list(PHASES).index("tie" if len(homes) > 1 else min(homes))


def _spelled(result: wtgpp.Result) -> str:
    return " / ".join("".join(map(str, cluster)) for cluster in result.clusters)


def figure_3_3(run: Run) -> Section:
    pairs = [(pair[0], pair[1], value) for pair, value in FIGURE_3_3.items()]
    (low,), (high,) = wtgpp.all_optima(pairs, 4), wtgpp.all_optima(pairs, 7)
    nests = all(any(set(fine) <= set(coarse) for coarse in low.clusters) for fine in high.clusters)

    figure = new_figure(7, 2.6)
    for panel, optimum in zip(figure.subplots(1, 2), (low, high), strict=True):
        cluster = dict(zip(optimum.ids, optimum.labels.tolist(), strict=True))
        for first, second, value in pairs:
            if value > optimum.threshold:
                ends = np.array([PLACES[first], PLACES[second]])
                panel.plot(*ends.T, "-" if cluster[first] == cluster[second] else ":", color="k")
                panel.text(*ends.mean(0), value, ha="center", va="center", backgroundcolor="w")
        for name, place in PLACES.items():
            disc = {"boxstyle": "circle,pad=0.5", "color": (BLUE, RED)[cluster[name]]}
            panel.text(*place, name, ha="center", va="center", color="w", bbox=disc)
        panel.set(title=f"t = {optimum.threshold:g}, cost {optimum.cost:g}")
        panel.set(xlim=(-0.6, 3.6), ylim=(-1.4, 1.4))
        panel.set_axis_off()

    finding = Finding(
        "Figure 3.3: the optima at t = 4 and t = 7",
        "Do not nest",
        " and ".join(map(_spelled, (low, high))),
        verdict(not nests) + ", on weights of our own",
    )
    text = (
        "The figure's weights are not in the text that we had, so these are constructed to fit its "
        "description. Other pairs have 0, dotted edges are deleted, and each optimum is unique.\n"
    )
    return Section([finding], [text, run.picture(figure, "figure_3_3", "Optima that do not nest")])
