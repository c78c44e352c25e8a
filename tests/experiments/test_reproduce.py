"""The quick reproduction, with and without data."""

import re
import shutil

import numpy as np
import pytest

from experiments.reproduce import astral
from experiments.reproduce.__main__ import PARTS, main
from experiments.reproduce.report import Run, Skipped
from tests.support import DATA, needs_data


def reproduced(folder):
    """The page, and the rest of each row of its overview by the first cell."""
    main(["--quick", "-o", str(folder)])
    page = (folder / "reproduction.md").read_text("utf-8")
    rows = [line[2:-2].split(" | ") for line in page.split("\n## ")[0].splitlines() if "|" in line]
    assert re.findall(r"(?m)^## (.*)", page) == list(PARTS)
    assert set(re.findall(r"\]\((.*?)\)", page)) == {path.name for path in folder.glob("*.png")}
    assert "Not reproduced" not in page
    return page, {row[0]: row[1:] for row in rows}


def test_without_data_the_rest_runs_and_gives_the_same_twice(tmp_path):
    page, rows = reproduced(tmp_path / "first")
    assert rows["Lemma 3.10 (i): object mean >= t"][2] == "**False as printed**"
    assert rows["Lemma 3.9 (i): object mean >= t"][2] == "Reproduced"
    assert rows["Figure 3.3: the optima at t = 4 and t = 7"][1] == "uvx / w and uv / wx"
    assert "3 for 1, 6 for 2, 12 for 4" in page
    assert rows["SFLD"][2] == "Not run" and "experiments.datasets FOLDER sfld" in page
    reproduced(tmp_path / "second")
    for path in (tmp_path / "first").iterdir():
        assert path.read_bytes() == (tmp_path / "second" / path.name).read_bytes()


@needs_data
def test_with_data_the_published_values_are_met_or_contradicted(tmp_path, monkeypatch):
    monkeypatch.setenv("WTGPP_DATA", str(DATA))
    page, rows = reproduced(tmp_path)
    assert [name for name, row in rows.items() if row[2] == "Not run"] == ["ASTRAL95_2_161"]
    assert rows["SFLD, sweep: the F-measure at each threshold"][1] == "Equal at 30 of 30"
    assert rows["ASTRAL95_1_161, BeH: F-measure of the 2007 clustering"][:2] == ["0.85", "0.8452"]
    assert rows["ASTRAL95_1_161, SoH: F-measure of the optimum"] == [
        "0.8298 at cost 62,285.7 (the 2007 clustering)",
        "0.8153 at cost 61,800.7",
        "**The optimum scores lower**",
    ]
    assert "gi3122654 has 24.49 at 25" in page


def test_without_blast_the_second_set_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Skipped, match="ncbi-blast"):
        astral.second_set(Run(tmp_path, quick=False))


@pytest.mark.skipif(not shutil.which("blastp"), reason="needs blastp")
def test_blast_finds_the_related_sequences(tmp_path):
    letters = np.random.default_rng(0).choice(list("ACDEFGHIKLMNPQRSTVWY"), (2, 120))
    one, other = map("".join, letters)
    (fasta := tmp_path / "my proteins.fasta").write_text(f">a\n{one}\n>b\n{one[9:]}\n>c\n{other}\n")
    table = astral.blast(fasta).to_numpy()
    assert table[0, 1] > 50 and table[2, :2].max() < 10
