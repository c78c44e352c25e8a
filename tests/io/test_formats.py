import math
import tracemalloc

import numpy as np
import pytest

import wtgpp
from tests.support import DATA, needs_data
from wtgpp import InputError


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("c a path\np cep 4 3\n1 2\nc more\n2 3\n4 3\n", "1234"),
        ("4\r\n1 -1\r\n-1 1 -1 1\r\n", "1234"),
        ("4\n1 2 1\n1 3 -1\n1 4 -1\n2 3 1\n2 4 -1\n3 4 1\n", "1234"),
        ("4\nw\nx\ny\nz\n1\t-1\t-1\n1\t-1\n1\n\n", "wxyz"),
    ],
)
def test_signed_formats_are_recognised_and_need_no_threshold(text, ids, save):
    table = wtgpp.read(save(text))
    assert table.ids == tuple(ids)
    assert table.to_numpy()[np.triu_indices(4, 1)].tolist() == [1, -1, -1, 1, -1, 1]
    assert wtgpp.solve(table).cost == 1


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("pace", "p cep 3 2\n1 2\n", "declares 2 edges"),
        ("pace", "p cep 3 1\n1 4\n", "line 2: objects are numbered 1 to 3"),
        ("weighted", "3\n1 2 5\n\n1 2 6\n", "line 2 and line 4"),
        ("weighted", "3\n1 2 nan\n", "line 2: 'nan'"),
        ("cplib", "3\n1 2\n", "need 3 weights"),
        ("cm", "2\na\na\n1\n", "line 2 and line 3"),
        (None, "3\n1 2 5\n", "--format"),
    ],
)
def test_faults(format, text, message, save):
    with pytest.raises(InputError, match=message):
        wtgpp.read(save(text), format)


@pytest.mark.parametrize("format", ["pace", "cplib", "weighted", "cm", None])
@pytest.mark.parametrize("count", [10**9, 9 * 10**6])
def test_a_huge_header_allocates_nothing(format, count, save):
    path = save(f"p cep {count} 5\n1 2\n" if format == "pace" else f"{count}\n1 2\n")
    tracemalloc.start()
    with pytest.raises(InputError):
        wtgpp.read(path, format)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


HITS = [
    "a b 90.0 50 0 0 1 50 1 50 1e-30 100",
    "a b 80.0 20 0 0 61 80 61 80 1e-10 60",
    "b c 99.0 100 0 0 1 100 1 100 0.0 200",
    "c d 20.0 10 0 0 1 10 1 10 0.5 12",
]
BLAST = "".join(hit.replace(" ", "\t") + "\n" for hit in HITS)
FASTA = "".join(f">{name} protein\n{'M' * 60}\n{'K' * 40}\n" for name in "abcde")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"ab": 30, "bc": 323.306}),
        ({"scoring": "soh"}, {"ab": 40, "bc": 323.306}),
        ({"scoring": "cov-beh", "coverage_factor": 10}, {"ab": 35, "bc": 333.306}),
        ({"scoring": "cov-soh", "coverage_factor": 10}, {"ab": 45, "bc": 333.306}),
        ({"scoring": "score"}, {"ab": 3, "bc": 2}),
        ({"cutoff": 100}, {"ab": 32, "bc": 325.306, "cd": 2 - math.log10(0.5)}),
    ],
)
def test_blast_scorings(options, expected, save, pairs_of):
    table = wtgpp.read(save(BLAST), fasta=save(FASTA, "all.fasta"), **options)
    assert table.ids == tuple("abcde")
    assert pairs_of(table) == pytest.approx(expected, abs=1e-3)


def test_blast_with_its_own_fields(save, pairs_of):
    comments = "# BLASTP 2.12.0+\n# Query: a\n# Fields: query acc.ver, subject acc.ver, evalue\n"
    assert pairs_of(wtgpp.read(save(comments + "a\tb\t1e-20\n# 0 hits found\n"))) == {"ab": 20}
    table = wtgpp.read(save("1e-20\ta\tb\n"), "blast", columns="evalue qseqid sseqid")
    assert pairs_of(table) == {"ab": 20}
    with pytest.raises(InputError, match="--fasta"):
        wtgpp.read(save(BLAST), scoring="cov-beh", coverage_factor=1)


@needs_data
def test_best_hits_agree_with_transclust():
    folder = DATA / "astral" / "derived"
    ours = wtgpp.read(folder / "astral95_1_161.blastp.tsv", cutoff=100)
    theirs = wtgpp.read(folder / "astral95_1_161.transclust_beh.sim")
    assert ours.ids == theirs.ids and len(ours.values) == len(theirs.values)
    np.testing.assert_allclose(ours.to_numpy(), theirs.to_numpy(), atol=1e-9)


@needs_data
@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        ("sfld/*similarities*", 232),
        ("sfld/*.cm", 232),
        ("zachary/*similarities*", 34),
        ("zachary/*cost_matrix*", 34),
        ("bone_marrow/*", 38),
        ("astral/derived/*diamond*", 507),
        ("cplib/ABR/zoo.txt", 101),
    ],
)
def test_real_files_need_no_format(pattern, count):
    assert len(wtgpp.read(next(DATA.glob(pattern)))) == count


@pytest.mark.parametrize(
    "text",
    [
        "a\tred oak\nb\tred oak\nc\telm\n",
        "// made by ClustEval\r\na\tred oak:1.0\r\nb\tred oak:1.0\r\nc\telm:1.0\r\n",
        "Trees;\n;\nName;Family\na;red oak\nb;red oak\nc;elm\n",
        "class,id,seen\nred oak,a,yes\nred oak,b,no\nelm,c,\n",
    ],
)
def test_gold_standards(text, save):
    assert wtgpp.read_gold(save(text)) == {"a": "red oak", "b": "red oak", "c": "elm"}


def test_known_assignments(save):
    assert wtgpp.read_known(save("a\t1\nb\t1\nc\t2\n")).groups == {"a": "1", "b": "1", "c": "2"}
    known = wtgpp.read_known(save("one,other,link\na,b,1\na,c,-1\n"))
    assert (known.must_link, known.cannot_link) == ((("a", "b"),), (("a", "c"),))
    for text in "a b 2\n", "a b NaN\na c 1\n", "a b\na c 1\n", "a 1\na 2\n":
        with pytest.raises(InputError, match="line 1"):
            wtgpp.read_known(save(text))
