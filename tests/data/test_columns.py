"""The roles of the columns."""

import pytest

from verify.data.datasets import load
from verify.data.table import Reading

X, KIND, BIT = [0.5, -0.5, 1.5, -2.5] * 3, ["a", "b"] * 6, [1, 0] * 6
FLAG, SEX, COUNT = [0, 0, 1] * 4, ["f", "f", "m"] * 4, list(range(1, 13))
SHUFFLED = [31, 4, 15, 92, 65, 35, 89, 79, 32, 38, 46, 26]


def table(header, *columns):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "content, features",
    [
        (table("", KIND, X), [X]),
        (table("", BIT, X), [X]),
        (table("", FLAG, X, KIND), [FLAG, X]),
        (table("", X, FLAG, BIT), [X, FLAG]),
        (table("Class,x,flag", BIT, X, FLAG), [X, FLAG]),
        (table("age,x,kind", SHUFFLED, X, KIND), [SHUFFLED, X]),
        (table("age,x,", SHUFFLED, X, KIND), [SHUFFLED, X]),
        (table("x,class_id", X, BIT), [X]),
        (table("x,Patient ID,kind", X, SHUFFLED, KIND), [X]),
        (table(",x,kind", SHUFFLED, X, KIND), [X]),
        (table("index,x,kind", COUNT, X, KIND), [X]),
        (table('"x","kind"', [f'"{k}"' for k in SHUFFLED], X, KIND), [X]),
    ],
)
def test_an_ordinary_table_needs_no_option(write, content, features):
    dataset = load(write(content), Reading())
    assert dataset.features.floats.T.tolist() == features
    assert (dataset.labels * dataset.labels[0]).tolist() == [1, -1] * 6


@pytest.mark.parametrize(
    "content, candidates",
    [
        (table("", BIT, X, FLAG), "column 1 or column 3"),
        (table("lived,sex,x", BIT, SEX, X), "column 1 (lived) or column 2 (sex)"),
        (table("x,sex,ill", X, SEX, BIT), "column 2 (sex) or column 3 (ill)"),
        (table("kind,x,sex", KIND, X, SEX), "column 1 (kind) or column 3 (sex)"),
        (table("flag,x,grade", FLAG, X, [1, 2, 3] * 4), "column 1 (flag) or column 3 (grade)"),
        (table("class,x,target", FLAG, X, BIT), "column 1 (class) or column 3 (target)"),
    ],
)
def test_two_columns_that_could_be_the_labels_are_asked_about(write, refusal, content, candidates):
    assert f"could be in {candidates}; say which with --label" in refusal(write(content))


def test_label_settles_it(write, q_of):
    assert q_of(write("1,0.5,0\n1,1.5,1\n0,-1,0\n0,-2,1\n"), "--label", "1") == 4


@pytest.mark.parametrize(
    "content, position",
    [
        (table(",X,x,kind", COUNT, SHUFFLED, X, KIND), 2),
        (table("x,no,kind", X, COUNT[::-1], KIND), 2),
        (table("", [1000 * k for k in SHUFFLED], X, KIND), 1),
        (table("patient,x,kind", sorted(SHUFFLED), X, KIND), 1),
        (table("drain_id,x,kind", X, X, KIND), 1),
        (table("x,site_id,kind", X, FLAG, KIND), 2),
        (table("x,index,kind", X, [1, 2, 3] * 4, KIND), 2),
    ],
)
def test_a_column_that_could_be_ids_is_asked_about(write, refusal, content, position):
    path = write(content)
    assert f"--keep {position} or --drop {position}" in refusal(path)
    assert load(path, Reading(drop=[str(position)])).features.floats.shape == (12, 1)
    assert load(path, Reading(keep=[str(position)])).features.floats.shape == (12, 2)


def test_a_header_that_lacks_one_title_drops_no_feature(write, refusal):
    path = write(table("a,b,c", SHUFFLED, X, X, KIND))
    assert "--keep 1 or --drop 1" in refusal(path)
    assert load(path, Reading(keep=["1"])).features.floats.shape == (12, 3)


def test_a_number_that_is_a_title_and_another_position_is_asked_about(write, refusal):
    path = write(table("0,1,label", X, FLAG, KIND))
    assert "+1 for column 1 (0) or +2 for column 2 (1)" in refusal(path, "--drop", "1")
    for name, kept in [("+1", FLAG), ("+2", X), ("0", FLAG), ("2", X)]:
        assert load(path, Reading(drop=[name])).features.floats.T.tolist() == [kept]
    path = write(table("1,2,label", X, FLAG, KIND))
    assert load(path, Reading(drop=["1"])).features.floats.T.tolist() == [FLAG]


def test_a_name_must_fit_one_column(write, refusal):
    path = write(table("x,x,kind", X, X, KIND))
    assert "no columns are called 'y'" in refusal(path, "--label", "y")
    assert "2 columns are called 'x'" in refusal(path, "--drop", "x")


def test_a_column_of_text_is_refused_with_advice(write, refusal, q_of):
    path = write(table("x,name,kind", X, [f"p{k}" for k in COUNT], KIND))
    assert "--drop 2" in refusal(path)
    assert q_of(path, "--drop", "2") == 4
