import io

import pytest

import wtgpp
from wtgpp.plot.profile import performance_profile

pytest.importorskip("matplotlib")


def test_curves_count_runs_and_names_stay_text():
    triangle, clique = [[0, 9, 8], [9, 0, 1], [8, 1, 0]], [[0, 9], [9, 0]]
    methods = {r"_$\nonsense$": "components", "alone": lambda trial: range(len(trial.ids))}
    figure = performance_profile(wtgpp.compare([triangle, clique], 5, methods=methods, cache=False))
    figure.savefig(io.BytesIO(), format="png")
    components, alone = figure.axes[0].lines
    assert components.get_xydata()[[0, -2]].ravel() == pytest.approx([0, 0.5, 100 / 3, 1])
    assert alone.get_ydata()[-1] == 0.5  # an infinite gap is never reached
    assert [text.get_text() for text in figure.legends[0].get_texts()] == list(methods)
