"""Tables in text, as people save them."""

from fractions import Fraction

import pytest

from verify.data.datasets import load
from verify.data.table import Reading

# The nearest points to the boundary are ±(0.1, 0), so with a linear kernel q is exactly 100.
PLAIN = "0.1,0,yes\n-0.1,0,no\n0.3,1.5,yes\n-0.25,2,no\n"
TITLED = "a,b,kind\n" + PLAIN
NUMERIC = PLAIN.replace("yes", "1").replace("no", "0")
SPACED = PLAIN.replace(",", "   ")

HABITS = {
    "plain": PLAIN,
    "header": TITLED,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": TITLED.replace(",", " | "),
    "semicolons and CRLF": PLAIN.replace(",", ";").replace("\n", "\r\n"),
    "old Macintosh": PLAIN.replace("\n", "\r"),
    "aligned": "# a b kind\n  " + SPACED,
    "comments": "# drawn with seed 42\n# again\n" + SPACED + "# the end\n",
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": SPACED.replace(".", ","),
    "titles and empty rows": "Data\nRows,4\n,,\n\n" + TITLED + ",,,\nEnd of file\n",
    "a title and no header": "My points\n" + PLAIN,
    "group titles": "size,,\n" + TITLED,
    "empty columns": "a,,b,kind,notes\n"
    + PLAIN.replace(",0,", ",,0,").replace("3,", "3,,").replace("5,2", "5,,2"),
    "one word, two spellings": PLAIN.replace("no", "no\u0301", 1).replace("no\n", "n\xf3\n"),
    "letter case": PLAIN.replace("yes", "YES", 1).replace("no", " No", 1),
    "labels 1 and +1.0": PLAIN.replace("yes", "+1.0", 1).replace("yes", "1").replace("no", "-1"),
    "a label called none": TITLED.replace("no", "None"),
    "quotes, and a comma after the header": '"a","b","kind",\n' + PLAIN.replace("yes", '"yes"'),
    "exponents and true minus signs": PLAIN.replace("0.1", "1E-1").replace("\n-", "\n−"),
    "titles that are numbers": "0,1,label\n" + NUMERIC,
    "a title that is also a label": "a,b,yes\n" + PLAIN,
    "pandas' numbered titles": "0,1,2\n" + NUMERIC,
    "pandas' numbered titles over words": "0,1,2\n" + PLAIN,
    "aligned with tabs": PLAIN.replace(",", "\t").replace("\t0\t", "\t\t0\t", 1),
    "spaces round quotes": '"a" , "b" , "kind"\n' + PLAIN,
    "wavelengths": "400,417.5,class\n" + PLAIN,
    "a title that starts as a zip file does": "PK_dose,b,kind\n" + PLAIN,
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_file_as_people_save_it(write, q_of, habit):
    path = write(HABITS[habit])
    assert load(path, Reading()).features.floats.tolist() == [
        [0.1, 0],
        [-0.1, 0],
        [0.3, 1.5],
        [-0.25, 2],
    ]
    assert q_of(path) == 100


@pytest.mark.parametrize(
    "content, message",
    [
        (
            PLAIN.replace("1.5", "?"),
            "row 3, column 2 has no value; mend it, or say --skip-incomplete",
        ),
        (TITLED.replace("1.5", "NaN"), "row 4, column 2 (b)"),
        (PLAIN.replace("1.5", "inf"), "row 3, column 2"),
        (PLAIN.replace("1.5", "1e999"), "row 3, column 2"),
        (PLAIN.replace("0.3", "tall"), "row 3, column 1 is 'tall'"),
        (PLAIN.replace("2,no", "2,maybe"), "maybe is first in row 4"),
        (PLAIN.replace("no", "yes"), "labels found are: yes"),
        (PLAIN.replace("2,no", "2,"), "row 4 has no label"),
        ("id,a,kind\n#1,0,no\n#2,3,yes\n#3,1,\n#4,4,yes\n", "row 4 has no label"),
        ("id,a,kind\n# 1,0,no\n# 2,3,yes\n# 3,1\n# 4,4,yes\n", "row 4 has no label"),
        ("id,a,kind\np1,0\np2,3,yes\np3,1,no\np4,4,yes\n", "row 2 has no label"),
        ("yes,1,2.5\nno,2,1.5\nno,4,0.5\nyes,,\n", "row 4, column 2 has no value"),
        (PLAIN.replace("2,no", "2,no,7"), "row 4 has 4 columns"),
        (PLAIN.replace("0,no", '0,"no'), "row 2 cannot be read"),
        (PLAIN.replace("1.5", '"1\n5"'), "not a finite number"),
        ("1\t\t5\ta\n\t2\t6\tb\n3\t4\t\ta\n", "row 1, column 2 has no value"),
        ("a,b,kind\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_mistake_is_named(write, refusal, content, message):
    assert message in refusal(write(content))


def test_incomplete_rows_can_be_skipped(write, q_of):
    path = write(PLAIN.replace("1.5", "?") + "7,7,\n")
    assert load(path, Reading(skip_incomplete=True)).rows == [1, 2, 4]
    assert q_of(path, "--skip-incomplete") == 100


@pytest.mark.parametrize("first", ["0,1,2,0", "400,410,420,1", "3,1,2,odd", "tall,1,2,0"])
def test_a_first_row_that_could_go_either_way_is_asked_about(write, refusal, first):
    path = write(first + "\n0.5,1.5,0.2,0\n3.1,4.2,2.2,1\n1.1,0.4,0.3,0\n4,4.4,3,1\n")
    assert "--header or --no-header" in refusal(path)
    assert load(path, Reading(header=True)).rows == [2, 3, 4, 5]


def test_no_header_keeps_the_first_row(write, q_of):
    assert q_of(write("0,1,2,0\n0,-1,-2,1\n0,3,7,0\n"), "--no-header", "--label", "4") == Fraction(
        1, 5
    )


def test_a_first_row_that_counts_is_told_by_its_label(write, q_of):
    rest = "1,0,3,b\n2,2,0,a\n5,1,1,b\n"
    assert q_of(write("0,1,2,a\n" + rest)) == Fraction(97, 50)
    assert load(write("400,410,420,variety\n" + rest), Reading()).rows == [2, 3, 4]


def test_an_option_settles_the_decimal_mark(write, q_of, refusal):
    path = write("x;kind\n1,250;a\n-1,250;b\n")
    assert "--decimal comma or --decimal point" in refusal(path)
    assert q_of(path, "--decimal", "comma") == Fraction(16, 25)
    assert load(path, Reading(decimal="point")).features.floats.tolist() == [[1250], [-1250]]
    path = write("x;kind\n1.250,5;a\n-0,5;b\n")
    assert "--decimal" in refusal(path)
    assert load(path, Reading(decimal="comma")).features.floats.tolist() == [[1250.5], [-0.5]]


def test_true_and_false_are_features(write, q_of):
    assert q_of(write("on,off,kind\nTrue,FALSE,a\nfalse,True,b\nTrue,False,a\n")) == 2
