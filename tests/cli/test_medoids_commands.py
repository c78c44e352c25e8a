import json

import pytest
from click.testing import CliRunner

from tests.support import DATA, needs_data
from wtgpp.cli import cli

FILES = {
    "table.csv": ",a,b,c,d\na,0,1,2,9\nb,1,0,1,8\nc,2,1,0,7\nd,9,8,7,0\n",
    "gold.tsv": "a\tx\nb\tx\nc\tx\nd\ty\n",
    "features.csv": "name,x,y\na,0,0\nb,0,1\nc,0,2\nd,9,9\n",
    "paths.txt": "a;b;c\na;b\nb;c;a\nd\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return lambda *words: CliRunner().invoke(cli, " ".join(words).split())


def test_json_has_the_medoids_and_the_scores(run):
    document = json.loads(
        run("medoids table.csv -k 2 --method exact --gold gold.tsv --json").stdout
    )
    assert (document["status"], document["cost"], document["lower_bound"]) == ("optimal", 2, 2)
    assert (document["medoids"], document["clusters"]) == (["b", "d"], [["a", "b", "c"], ["d"]])
    assert document["corrected_rand"] == document["f_measure"] == 1


@pytest.mark.parametrize(
    "commands",
    [
        ["medoids table.csv -k 2"],
        ["medoids table.csv -k 2 --method adaptive --power 1 --seed 3 --threads 2"],
        ["medoids paths.txt -k 2 --measure cosine --method hierarchical --linkage complete"],
        ["centres features.csv -k 2 --prototype median --method transfer"],
        ["usage paths.txt -o pairs.tsv", "solve pairs.tsv -t 0.5"],
        ["usage paths.txt --distances -o matrix.csv", "medoids matrix.csv -k 2"],
    ],
)
def test_every_route_finds_the_two_groups(run, commands):
    outcomes = list(map(run, commands))
    assert outcomes[-1].stdout == "a\t0\nb\t0\nc\t0\nd\t1\n"


def test_rare_pages_can_be_left_out(run):
    assert run("medoids paths.txt -k 1 --measure jaccard --min-visits 3").stdout == "a\t0\nb\t0\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("medoids table.csv -k 5", "more than the 4 objects"),
        ("medoids table.csv", "number of clusters"),
        ("medoids paths.txt -k 2 --format paths", "--measure"),
        ("medoids table.csv -k 2 --method adaptive-literal", "collapsed"),
        ("medoids features.csv -k 2 --format matrix", "not square"),
    ],
)
def test_bad_input_gets_one_line(run, command, message):
    outcome = run(command)
    assert (outcome.exit_code, outcome.stdout, outcome.stderr.count("\n")) == (2, "", 1)
    assert message in outcome.stderr


@needs_data
def test_a_published_optimum_is_proven():
    arguments = [
        "medoids",
        str(DATA / "pmed" / "pmed7.txt"),
        "--power=1",
        "--method=exact",
        "--json",
    ]
    document = json.loads(CliRunner().invoke(cli, arguments).stdout)
    assert (document["status"], document["cost"], len(document["medoids"])) == ("optimal", 5631, 10)
