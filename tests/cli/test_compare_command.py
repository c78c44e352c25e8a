import csv
import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import wtgpp
from wtgpp.cli import cli


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WTGPP_OPTIMA", str(tmp_path / "optima"))
    for name in "=one", "two":
        Path(f"{name}.tsv").write_text("a\tb\t9\na\tc\t8\nb\tc\t1\n")
        Path(f"{name}.out").write_text("a\t1\nb\t1\nc\t1\n")


def invoke(line):
    return CliRunner().invoke(cli, line.split(), prog_name="wtgpp")


def test_table_json_and_csv_agree():
    line = "compare =one.tsv two.tsv -t 5 --method greedy,Pivot --partition theirs={}.out --seeds 2"
    table = invoke(line)
    assert table.stdout.splitlines()[-1].split()[:4] == ["theirs", "2", "0.0%", "33.333%"]
    assert "2 instances, 2 proven" in table.stderr
    runs = json.loads(invoke(line + " --json").stdout)["runs"]
    invoke(line + " -o runs.csv")
    rows = list(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    assert [float(row["cost"]) for row in rows] == [run["cost"] for run in runs]
    assert len(rows) == 10
    assert rows[0]["instance"] == "'=one.tsv"


def test_a_function_from_a_module_and_a_plot(monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.syspath_prepend("elsewhere")  # has the path restored afterwards
    Path("my_heuristic.py").write_text("def alone(trial):\n    return range(len(trial.ids))\n")
    result = invoke(
        "compare two.tsv -t 5 --method my_heuristic:alone --plot profile.svg --no-cache"
    )
    assert "133.333%" in result.stdout
    assert "<svg" in Path("profile.svg").read_text()
    assert not Path("optima").exists()


def test_medoid_methods():
    document = json.loads(invoke("compare two.tsv -k 2 --json").stdout)
    assert {run["reference"] for run in document["runs"]} == {1}
    assert document["methods"][0]["method"] == "swap"


def test_a_pmed_file_states_its_own_k():
    pairs = combinations(enumerate([0, 1, 2, 10, 11, 13], 1), 2)
    edges = "".join(f"{u} {v} {far - near}\n" for (u, near), (v, far) in pairs)
    Path("pmed0.txt").write_text("6 15 2\n" + edges)
    runs = json.loads(invoke("compare pmed0.txt --power 1 --json").stdout)["runs"]
    assert {run["reference"] for run in runs} == {5}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare two.tsv", "two.tsv: these similarities need a threshold"),
        ("compare two.tsv -t 5 --method nowhere:f", "cannot be loaded"),
        ("compare two.tsv =one.tsv -t 5 --partition two.out", "a file for each instance"),
        ("compare two.tsv -t 5 --partition two.out -o two.out", "would lose"),
        ("compare two.tsv -t 5 --plot profile.doc", "must end in"),
        ("compare two.tsv -t 5 --power 1", "need -k"),
        ("generate uniform -n 0", "whole number from 1"),
    ],
)
def test_bad_requests(line, message):
    result = invoke(line)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("line", "make"),
    [
        ("planted -n 9 -k 7 --strays 1", lambda: wtgpp.planted_partition(9, 7, strays=1)),
        ("uniform -n 3 --seed 2", lambda: wtgpp.uniform_random(3, seed=2)),
        ("torn -u 3 -w 1", lambda: wtgpp.torn_object(3, 1)),
    ],
)
@pytest.mark.parametrize("name", ["made.tsv", "made.csv"])
def test_generated_files_read_back(line, make, name):
    assert invoke(f"generate {line} -o {name}").exit_code == 0
    assert np.array_equal(wtgpp.read(name).to_numpy(), make().to_numpy())
