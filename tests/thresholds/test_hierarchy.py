import re
from dataclasses import replace

import networkx
import pytest
from hypothesis import given
from scipy.cluster.hierarchy import fcluster, is_monotonic, is_valid_linkage

import wtgpp
from tests.thresholds.examples import LEMMA_3_10, groups, named, shape
from wtgpp import strategies

ODD_IDS = ("it's", "a_b c", "(x:1,y);", "[é]")


@given(strategies.similarities(2, 8), strategies.thresholds(1, 4))
def test_the_linkage_and_the_tree_give_back_every_level(table, thresholds):
    for hierarchy in wtgpp.top_down(table, thresholds), wtgpp.bottom_up(table, thresholds):
        linkage, tree = hierarchy.to_linkage(), hierarchy.to_networkx()
        assert is_valid_linkage(linkage) and is_monotonic(linkage)
        assert linkage[-1, 3] == len(table) and networkx.is_arborescence(tree)
        for level in hierarchy:
            flat = fcluster(linkage, hierarchy.height(level.threshold), "distance")
            assert shape(flat) == shape(level.labels)
            kept = [n for n, at in tree.nodes("threshold", default=99) if at >= level.threshold]
            parts = networkx.weakly_connected_components(tree.subgraph(kept))
            leaves = {frozenset(part & set(table.ids)) for part in parts}
            assert leaves == set(map(frozenset, level.clusters))


def test_a_cut_between_levels_gives_the_stricter():
    hierarchy = wtgpp.bottom_up(LEMMA_3_10, [6, 3])
    assert [hierarchy.cut(t).threshold for t in (-1, 3, 3.5, 6)] == [3, 3, 6, 6]
    with pytest.raises(wtgpp.InputError, match="finest level is at 6"):
        hierarchy.cut(7)
    with pytest.raises(wtgpp.InputError, match="no level has the threshold 4"):
        hierarchy.at(4)


def test_newick():
    assert wtgpp.bottom_up(LEMMA_3_10, [6, 3]).to_newick() == "((a:3,c:3):3,(b:3,d:3):3);\n"
    assert wtgpp.top_down(LEMMA_3_10, [3, 9]).to_newick() == "((a:12,b:12,c:12):6,d:18);\n"
    assert wtgpp.top_down(named("a"), [1]).to_newick() == "a;\n"


def test_odd_ids_survive_newick():
    text = wtgpp.bottom_up(replace(LEMMA_3_10, ids=ODD_IDS), [6, 3]).to_newick()
    label = r"'((?:[^']|'')*)'"
    assert {name.replace("''", "'") for name in re.findall(label, text)} == set(ODD_IDS)
    assert re.sub(label, "x", text) == "((x:3,x:3):3,(x:3,x:3):3);\n"


def test_transclusts_format():
    assert (
        wtgpp.bottom_up(LEMMA_3_10, [6, 3]).to_transclust() == "6.0\t-\ta,c;b,d\n3.0\t-\ta,b,c,d\n"
    )
    assert wtgpp.sweep(LEMMA_3_10, 6, gold=["x", "y"] * 2).to_transclust() == "6.0\t1.0\ta,c;b,d\n"
    with pytest.raises(wtgpp.InputError, match="cannot hold the id"):
        wtgpp.sweep(replace(LEMMA_3_10, ids=ODD_IDS), 6).to_transclust()


def test_ids_stay_text_in_a_notebook():
    levels = wtgpp.sweep(replace(LEMMA_3_10, ids=("a", "<b>", "c", "d")), [3, 6])
    assert "&lt;b&gt;" in levels._repr_html_() and "<b>" not in levels._repr_html_()


def test_distances_keep_their_own_unit_throughout():
    table = replace(LEMMA_3_10, values=LEMMA_3_10.values - 10, distances=True)
    hierarchy = wtgpp.bottom_up(table, [7, 4])
    assert hierarchy.thresholds == (4, 7) and hierarchy[1].given == 4
    assert groups(hierarchy.cut(5)) == {"ac", "bd"}
    assert hierarchy.to_newick() == "((a:3,c:3):3,(b:3,d:3):3);\n"
    assert wtgpp.sweep(table, [4, 7]).crossings == ((7, 4, ("b", "d")),)
    check = wtgpp.check_lemmas(table, [4, 7])["3.10 (i)"]
    assert (check.threshold, str(check.witness)) == (7, "d in {a, b, c, d}: mean 22/3")
    assert not wtgpp.check_lemmas(table, partition=hierarchy).holds
    (optimum,) = wtgpp.all_optima(table, 7)
    assert optimum.threshold == 7 and wtgpp.overlap(table, optimum).extra == (("b", 1, 2),)
