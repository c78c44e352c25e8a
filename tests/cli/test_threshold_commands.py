import json

import networkx
import numpy as np
import pytest
from click.testing import CliRunner
from scipy.cluster.hierarchy import is_valid_linkage

from wtgpp.cli import cli

UP = "hierarchy four.txt --thresholds 3,6 --direction bottom-up"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "four.txt").write_text("a b 7\na c 7\na d 0\nb c 6\nb d 8\nc d 0\n")
    (tmp_path / "gold.txt").write_text("a x\nb y\nc x\nd y\n")

    def run(command, status=0):
        result = CliRunner().invoke(cli, command, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


def test_sweep_as_json(run):
    document = json.loads(run("sweep four.txt --thresholds 3:6:3 --gold gold.txt --json").stdout)
    low, high = document["levels"]
    assert (low["threshold"], low["cost"], low["bottom_up_excess"]) == (3, 5, 1)
    assert (high["status"], high["lower_bound"], high["f_measure"]) == ("optimal", 1, 1)
    assert high["clusters"] == [["a", "c"], ["b", "d"]] and high["seconds"] >= 0
    assert document["best_threshold"] == 6
    assert document["crossings"] == [{"loose": 3, "strict": 6, "pair": ["b", "d"]}]


def test_sweep_as_a_table(run):
    result = run("sweep four.txt -t 6 -t 3 --no-hierarchies --upper-bound 7.5")
    assert result.stdout.splitlines() == [
        "threshold\tclusters\tcost\tlower_bound\tstatus",
        "3\t1\t6.0\t6.0\toptimal",
        "6\t2\t1.0\t1.0\toptimal",
    ]
    assert "the levels nest" in result.stderr


def test_hierarchy_levels_come_in_the_order_solved(run):
    first, second = json.loads(run(f"{UP} --json").stdout)["levels"]
    assert (first["threshold"], second["threshold"], second["given_level"]) == (6, 3, 6)
    assert (second["status"], second["clusters"]) == ("optimal", [list("abcd")])
    down = json.loads(run(f"{UP} --json".replace("bottom-up", "top-down")).stdout)
    assert [level["threshold"] for level in down["levels"]] == [3, 6]


def test_hierarchy_formats(run, tmp_path):
    assert run(UP).stdout == "id\t6\t3\na\t0\t0\nb\t1\t0\nc\t0\t0\nd\t1\t0\n"
    assert "each level optimal given the one before" in run(UP).stderr
    assert run(f"{UP} --cut 3 --enforce-mean").stdout == "a\t0\nb\t1\nc\t0\nd\t1\n"
    assert run(f"{UP} --output-format transclust").stdout.startswith("6.0\t-\ta,c;b,d\n")
    for extra in "-o t.nwk", "-o t.graphml", "-o t.csv", "-o t.txt --output-format linkage":
        assert run(f"{UP} {extra}").stdout == ""
    assert (tmp_path / "t.nwk").read_text() == "((a:3,c:3):3,(b:3,d:3):3);\n"
    assert (tmp_path / "t.csv").read_text().startswith("id,6,3\n")
    assert networkx.is_arborescence(networkx.read_graphml("t.graphml"))
    assert is_valid_linkage(np.loadtxt("t.txt"))


def test_lemmas_name_the_witness(run):
    result = run("lemmas four.txt --thresholds 6,3")
    assert len(result.stdout.splitlines()) == 1 + 2 * 9
    assert "3.10 (i) fails at 1 threshold, worst at 3: d in {a, b, c, d}: mean 8/3" in result.stderr
    checks = json.loads(run("lemmas four.txt -t 6,3 --every-optimum --json").stdout)["checks"]
    (failure,) = (c for c in checks if not c["holds"] and c["clause"].startswith("3.10"))
    assert (failure["exact_margin"], failure["witness"]["object"]) == ("-1/3", "d")


def test_lemmas_of_a_given_partition(run):
    document = json.loads(run("lemmas four.txt -t 3 --partition gold.txt --json").stdout)
    assert [check["margin"] for check in document["checks"]] == [4, 4, -0.25]


def test_optima(run):
    document = json.loads(run("optima four.txt -t 7 --json").stdout)
    assert (document["complete"], document["cost"], len(document["optima"])) == (True, 0, 2)
    assert run("optima four.txt -t 3 --merging gold.txt").stdout.startswith("id\toptimum 1\na\t0\n")
    assert "there are more" in run("optima four.txt -t 7 --limit 1").stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sweep four.txt", "--thresholds"),
        ("sweep four.txt -t 1:5", "start:stop:step"),
        ("sweep four.txt -t 1,2 --method guess", "no method is called"),
        ("sweep four.txt -t 1,2 --gold nowhere", "nowhere"),
        ("hierarchy four.txt -t 1,2", "--direction"),
        ("hierarchy four.txt -t 1,2 --direction top-down --enforce-mean", "bottom-up"),
        (f"{UP} --cut 7", "finest level is at 6"),
        (f"{UP} --json --output-format newick", "contradicts"),
        ("lemmas four.txt", "no thresholds"),
        ("lemmas four.txt -t 1 --partition gold.txt --every-optimum", "not both"),
        ("optima four.txt", "threshold"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(run, tmp_path, command, message):
    (tmp_path / "out").write_text("kept")
    result = run(f"{command} -o out", status=2)
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert (tmp_path / "out").read_text() == "kept"
