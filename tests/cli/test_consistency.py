"""What holds for all commands alike."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import wtgpp
from wtgpp.cli import cli

LOADABLE = [
    "solve in.txt -t 3",
    "sweep in.txt -t 3,6",
    "hierarchy in.txt -t 3,6 --direction top-down",
    "medoids in.txt -k 2",
    "centres features.csv -k 2",
]
REPORTS = [
    "lemmas in.txt -t 3,6",
    "optima in.txt -t 3",
    "explain in.txt -t 3 a b",
    "histogram in.txt",
    "compare in.txt -t 3 --method components --no-cache",
    "verify in.txt proof.json",
]


def run(line, status=0):
    done = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("a b 7\na c 7\na d 1\nb c 6\nb d 8\nc d 1\n")
    Path("features.csv").write_text("name,x,y\na,0,0\nb,0,1\nc,0,2\nd,9,9\n")
    Path("gold.txt").write_text("a 1\nb 1\nc 1\nd 2\n")
    run("solve in.txt -t 3 --certificate proof.json")


@pytest.mark.parametrize("line", LOADABLE + REPORTS)
def test_json_states_its_kind(line):
    kind = line.split()[0]
    run(f"{line} -o out.json")
    for text in Path("out.json").read_text(), run(f"{line} --json").stdout:
        assert list(json.loads(text).items())[:2] == [("format_version", 1), ("kind", kind)]
    if line in LOADABLE:
        assert wtgpp.load("out.json").ids == tuple("abcd")
    else:
        with pytest.raises(wtgpp.InputError, match=f"report of the kind '{kind}'"):
            wtgpp.load("out.json")


@pytest.mark.parametrize("line", LOADABLE)
def test_results_take_a_gold_standard_and_a_format(line):
    assert '"f_measure"' in run(f"{line} --gold gold.txt --output-format json").stdout
    other = "table" if "3,6" in line else "csv"
    assert "contradicts" in run(f"{line} --json --output-format {other}", 2).stderr


def test_json_of_the_wrong_kind_is_named():
    run("sweep in.txt -t 3,6 -o sweep.json")
    assert "holds a Sweep" in run("explain in.txt a b --result sweep.json", 2).stderr
    assert "is a certificate" in run("explain in.txt a b --result proof.json", 2).stderr


def test_verify_reads_whatever_solve_read_and_wrote():
    Path("hits.txt").write_text("a b 7\nb a 7\nb c 6\na c 2\nc a 2\n")
    reading = "--directions transclust --missing 1"
    run(f"solve hits.txt -t 3 {reading} --certificate proof.json.gz")
    assert run(f"verify hits.txt proof.json.gz {reading}").stdout.startswith("verified: optimal")
    assert "malformed" in run("verify in.txt gold.txt", 1).stderr


def test_a_cut_is_written_like_any_partition():
    run("hierarchy in.txt -t 3,6.5 --direction top-down --cut 4 -o cut.edits")
    assert Path("cut.edits").read_text().startswith("first\tsecond\tedit")


def test_a_missing_choice_is_one_plain_line():
    assert "from: top-down, bottom-up. See" in run("hierarchy in.txt -t 3", 2).stderr


def test_histogram_reads_as_solve_does():
    Path("hits.txt").write_text("a b 7\nb a 7\nb c 0.5\n")
    bins = json.loads(run("histogram hits.txt --directions transclust --missing 1 --json").stdout)
    assert bins["bins"][0]["from"] <= 0.5


def test_version():
    assert run("--version").stdout == f"wtgpp {wtgpp.__version__}\n"
