import numpy as np
import pytest

import wtgpp
from wtgpp import InputError

NAMED = "a,1,.5,.25\nb,.5,1,2\nc,.25,2,1\n"
BARE = "1,.5,.25\n.5,1,2\n.25,2,1\n"


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (",a,b,c\n" + NAMED, "abc"),
        ("a,b,c\n" + NAMED, "abc"),
        ("gene,A,B,C\n" + NAMED, "abc"),
        ("Table 2,,,\n\n,a,b,c\n" + NAMED, "abc"),
        ((",a,b,c\n" + NAMED).replace("\n", ",\n"), "abc"),
        ((",a,b,c\n" + NAMED).replace(",", ";").replace(".", "0,"), "abc"),
        ("  a b c\n" + NAMED.replace(",", " "), "abc"),
        (NAMED, "abc"),
        ("3\n" + NAMED.replace(",", "  "), "abc"),
        ("a,b,c\n" + BARE, "abc"),
        (",c,a,b\na,.25,1,.5\nb,2,.5,1\nc,1,.25,2\n", "abc"),
        (",a,b,c\na,1,,\nb,.5,1,\nc,.25,2,1\n", "abc"),
        (",a,b,c\na,,,\nb,.5,,\nc,.25,2,\n", "abc"),
        (",7,8,9\n7,,,\n8,.5,,\n9,.25,2,\n", "789"),
        (",a,b,c\na,,.5,.25\nb,,,2\nc,,,\n", "abc"),
        ("3\na\nb .5\nc .25 2\n", "abc"),
        (",a,b,c\na,1\nb,.5,1\nc,.25,2,1\n", "abc"),
        (",a,b,c\na,0,.5,.25\nb,0,0,2\nc,0,0,0\n", "abc"),
        (",a,b,c\na,NA,NA,NA\nb,.5,NA,NA\nc,.25,2,NA\n", "abc"),
        (",0,1,2\n0,1,.5,.25\n1,.5,1,2\n2,.25,2,1\n", "012"),
        ("7,8,9\n7,1,.5,.25\n8,.5,1,2\n9,.25,2,1\n", "789"),
        ("0,1,2\n" + BARE, "012"),
        (BARE, "123"),
        (BARE.replace("\n", ",\n"), "123"),
        (BARE.replace("1", "nan"), "123"),
        (BARE.replace("1", ""), "123"),
    ],
)
def test_every_layout_gives_the_same_table(text, ids, save):
    table = wtgpp.read(save(text))
    assert table.ids == tuple(ids)
    assert table.values.tolist() == [0.5, 0.25, 2]


def test_summary_counts_gaps_and_asymmetry(save, pairs_of):
    table = wtgpp.read(save("a\tb\tc\na\t1\t4\tNA\nb\t3\t1\t2\nc\tNA\t5\t1\n"))
    assert pairs_of(table) == {"ab": 3, "bc": 2}
    assert "2 empty or NA cells" in table.notes[0] and "2 asymmetric pairs" in table.notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,.5,.25\n.5,1,2\n", "not square"),
        (",a,b,c\na,1,.5,.25\nb,.5,1,2\n", "not square"),
        (",a,b,c\na,1,.5,.25\nb,.5,1\nc,.25,2,1\n", "line 3: expected 3 values"),
        ("1 .5 .2 .1\n.5 1 .3\n.2 .3 1 .4\n.1 .2 .4 1\n", "line 2: expected 4 values"),
        (",a,b,x\n" + NAMED, "'c' has no column"),
        (",a,b,c\n" + NAMED.replace("1,2", "1,two"), "line 3: 'two'"),
        ("0 1 2\n1 0 3\n2 3 0\n", "--format"),
    ],
)
def test_faults(text, message, save):
    with pytest.raises(InputError, match=message):
        wtgpp.read(save(text))


def test_a_table_of_features_is_left_as_it_is(save):
    path = save("name,height,kind,age\nash,1.5,tree,\nfern,0.5,herb,2\n")
    table = wtgpp.read_table(path, columns="age,height")
    assert (table.rows, table.columns) == (("ash", "fern"), ("age", "height"))
    np.testing.assert_array_equal(table.values, [[np.nan, 1.5], [2, 0.5]])
