import io
import math
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import wtgpp
from wtgpp.cli import cli
from wtgpp.plot import canvas, dendrogram, graph, table
from wtgpp.plot.histogram import histogram

pytest.importorskip("matplotlib")

A = r"a$\nonsense$"
PAIRS = [(A, "b", 9), (A, "c", 8), ("b", "c", 4), ("c", "d", 6), ("d", "e", 9), ("f", "g", 7)]
GOLD = {A: 1, "b": 1, "c": 1, "d": 2, "e": 2}


def drawn(figure):
    figure.savefig(io.BytesIO(), format="png", dpi=20)
    return figure.axes[0]


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_the_table_marks_each_edit_in_its_cell():
    axes = drawn(wtgpp.plot_table(wtgpp.solve(PAIRS, 5), PAIRS))
    names = [label.get_text() for label in axes.get_yticklabels()]
    values, added, deleted = (image.get_array() for image in axes.images)
    assert names == [A, *"bcdefg"]
    assert values[0, 2] == values[2, 0] == 8
    assert np.argwhere(added[..., 3]).tolist() == [[1, 2]]
    assert np.argwhere(deleted[..., 3]).tolist() == [[2, 3]]


def test_the_graph_joins_the_objects_that_the_edits_name():
    figure = wtgpp.plot_graph(wtgpp.solve(PAIRS, 5), PAIRS)
    axes = drawn(figure)
    name_at = {tuple(text.xy): text.get_text() for text in axes.texts}
    _, deleted, added = (
        [[name_at[tuple(end)] for end in line] for line in lines.get_segments()]
        for lines in axes.collections[:3]
    )
    assert (deleted, added) == ([["c", "d"]], [["b", "c"]])
    assert legend(figure) == ["4 kept", "1 deleted", "1 added"]


@pytest.mark.parametrize("build", [wtgpp.top_down, wtgpp.bottom_up])
def test_the_dendrogram_merges_at_the_thresholds(build):
    axes = drawn(wtgpp.plot_dendrogram(build(PAIRS, [5, 8.5], gold=GOLD)))
    bars = [(x, y, top) for (x, y), (to, top) in axes.collections[0].get_segments() if x == to]
    assert [label.get_text() for label in axes.get_yticklabels()] == [A, *"bcdefg"]
    assert sorted(bars) == [(5, 0.5, 2), (5, 5, 6), (8.5, 0, 1), (8.5, 3, 4)]


def test_levels_show_counts_scores_and_doubt():
    figure = wtgpp.plot_levels(wtgpp.sweep(PAIRS, [5, 8.5], gold=GOLD, method="pivot"))
    assert drawn(figure).lines[0].get_xydata().tolist()[1] == [8.5, 5]
    assert {"F-measure", "not proven"} <= set(legend(figure))


def test_the_histogram_counts_finite_pairs_by_class():
    edges, counts, summary = histogram(wtgpp.as_similarities([*PAIRS, ("g", "h", math.inf)]), GOLD)
    assert edges.tolist() == [3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5]
    assert counts["pairs"].tolist() == [1, 0, 1, 1, 1, 2]
    assert counts["same_class"].tolist() == [1, 0, 0, 0, 1, 2]
    assert counts["other_class"].tolist() == [0, 0, 1, 0, 0, 0]
    assert summary == "6 pairs of 8 objects, leaving out 21 unlisted and 1 infinite"


@pytest.mark.parametrize("values", [[0.25], [0.25, 0.25], [math.inf, 0.5, -math.inf], [1e-30, 0]])
def test_odd_tables_of_distances_are_drawn(values):
    pairs = [("hub", str(place), value) for place, value in enumerate(values)]
    distances = wtgpp.as_similarities(pairs, distances=True, missing=math.inf)
    result = wtgpp.solve(distances, 0.3)
    assert "threshold 0.3" in drawn(wtgpp.plot_table(result, distances)).get_title()
    assert "threshold 0.3" in drawn(wtgpp.plot_graph(result, distances)).get_title()
    assert drawn(wtgpp.plot_histogram(distances)).get_xlabel() == "Distance"
    assert drawn(wtgpp.plot_dendrogram(wtgpp.top_down(distances, [0.3]))).xaxis_inverted()


def test_a_large_input_shows_its_edited_components_and_says_so(monkeypatch):
    for module in table, graph, dendrogram:
        monkeypatch.setattr(module, "MOST_OBJECTS", 9)
    pairs = [(f"{n}x", f"{n}y", 9) for n in range(50_000)] + PAIRS
    similarities = wtgpp.as_similarities(pairs)
    result = wtgpp.solve(similarities, 5)
    for figure in (
        wtgpp.plot_dendrogram(wtgpp.top_down(similarities, [5])),
        wtgpp.plot_table(result, similarities),
        wtgpp.plot_graph(result, similarities),
    ):
        assert figure.axes[0].get_title().endswith("the first 9 objects")
    assert legend(figure)[1:] == ["1 deleted", "1 added"]


def run(line):
    return CliRunner().invoke(cli, line.split(), catch_exceptions=False)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("".join(f"{a} {b} {value}\n" for a, b, value in PAIRS))
    Path("far.txt").write_text("a b 1\na c 5\nb c 6\n")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve in.txt -t 5 --missing 1", "Similarity"),
        ("solve in.txt -t 5 --plot-kind graph", "4 kept"),
        ("solve in.txt -t 5 --plot-kind histogram", "threshold 5"),
        ("sweep in.txt -t 5,7", "2 levels"),
        ("hierarchy in.txt -t 5,7 --direction bottom-up", "Bottom-up"),
        ("hierarchy in.txt -t 5,7 --direction top-down --plot-kind histogram", "6 pairs"),
        ("medoids far.txt -k 2", "Distance"),
        ("histogram in.txt", "6 pairs"),
    ],
)
def test_commands_draw_and_still_write_their_result(files, line, words):
    assert run(f"{line} --plot out.svg").stdout == run(line.split(" --plot")[0]).stdout != ""
    assert words in Path("out.svg").read_text()


def test_faults_show_before_the_input_is_read(files, monkeypatch):
    assert "must end in" in run("solve absent.txt --plot out.doc").stderr
    assert "needs --plot" in run("solve absent.txt --plot-kind graph").stderr
    monkeypatch.setattr(canvas, "find_spec", lambda _: None)
    assert "pip install 'wtgpp[plot]'" in run("solve absent.txt --plot out.png").stderr
    with pytest.raises(wtgpp.InputError, match="need matplotlib"):
        wtgpp.plot_histogram(PAIRS)
