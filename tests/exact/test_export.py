import highspy
import numpy as np
import pytest

import wtgpp
from tests.exact.instances import seeded_table
from wtgpp.exact.export import write_ilp
from wtgpp.model.problem import pose


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
def test_the_written_model_has_the_same_optimum(tmp_path, suffix):
    weights = seeded_table(1, 9)
    known = wtgpp.Known(must_link=[(0, 3)], cannot_link=[(1, 2)])
    write_ilp(pose(weights, 0, known=known), path := tmp_path / f"model{suffix}")
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("threads", 1)
    highs.readModel(str(path))
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(wtgpp.solve(weights, 0, known=known).cost)


def test_a_model_too_large_to_write_is_refused(tmp_path):
    with pytest.raises(wtgpp.InputError, match="limit"):
        write_ilp(pose(np.ones((500, 500)), 0), tmp_path / "model.lp")
