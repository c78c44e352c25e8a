"""Files as each released format version wrote them. They must open for good: never regenerate."""

import wtgpp
from tests.support import ROOT

STORED = ROOT / "tests" / "stored"


def test_a_version_1_certificate_verifies():
    women = wtgpp.read(ROOT / "examples" / "southern_women.tsv")
    verdict = wtgpp.verify(women, STORED / "certificate_v1.json")
    assert verdict.optimal and verdict.cost == verdict.lower_bound == 5.5


def test_a_version_1_result_opens():
    result = wtgpp.load(STORED / "result_v1.json")
    assert (result.status, result.cost, result.threshold) == ("optimal", 5.5, 2.5)
    assert [len(cluster) for cluster in result.clusters] == [8, 6, 1, 1, 1, 1]


def test_a_version_1_sweep_opens():
    sweep = wtgpp.load(STORED / "sweep_v1.json")
    assert [level.threshold for level in sweep.levels] == [2, 3]
    assert len(sweep.hierarchies) == 2
